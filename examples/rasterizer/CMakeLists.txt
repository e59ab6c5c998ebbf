cmake_minimum_required(VERSION 3.21)
project(rasterizer C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)

# Inside graze's own build, the target is there already.
if(NOT TARGET graze::graze)
  find_package(graze REQUIRED)
endif()
add_executable(rasterizer main.c raster.c sky.c)
target_link_libraries(rasterizer PRIVATE graze::graze $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
