cmake_minimum_required(VERSION 3.21)
project(sampler C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The same bits on every CPU.
add_compile_options(-ffp-contract=off -fno-math-errno)
# An edit to one function moves no other's loops, and the gate can put functions in any order.
add_compile_options(-falign-functions=64 -ffunction-sections)

# Not a shared library, so that two builds of the plug-in can be loaded side by side.
add_library(sampler OBJECT sampler.c)
target_link_libraries(sampler PUBLIC m)

find_package(graze REQUIRED)
add_library(mine MODULE plugin.c)
target_link_libraries(mine PRIVATE sampler graze::plugin)
# The same code as mine.a, which the gate links afresh for each timed round.
add_library(mine_archive STATIC plugin.c)
target_link_libraries(mine_archive PRIVATE sampler graze::plugin)
set_target_properties(mine mine_archive PROPERTIES PREFIX "" OUTPUT_NAME mine)
