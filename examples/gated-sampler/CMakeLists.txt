cmake_minimum_required(VERSION 3.21)
project(sampler C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The same bits on every CPU, and a speed that does not depend on where the linker puts things.
add_compile_options(-ffp-contract=off -fno-math-errno -falign-functions=64)

# Static, so that two builds of the plug-in can be loaded side by side.
add_library(sampler STATIC sampler.c)
target_link_libraries(sampler PUBLIC m)

find_package(graze REQUIRED)
add_library(mine MODULE plugin.c)
set_target_properties(mine PROPERTIES PREFIX "")
target_link_libraries(mine PRIVATE sampler graze::plugin)
