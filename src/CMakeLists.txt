set(CMAKE_C_VISIBILITY_PRESET hidden)
include_directories(${PROJECT_SOURCE_DIR}/include .)
add_compile_options(-Wpedantic -Wconversion -Wno-psabi $<$<NOT:$<C_COMPILER_ID:GNU>>:-Wno-enum-float-conversion>)
# A renderer that names both its formats and its back ends wants a small library.
if(NOT GRAZE_FORMATS STREQUAL "all" AND NOT GRAZE_BACKENDS MATCHES "auto|golden")
  set(wants_small ON)
  add_compile_definitions(GRAZE_SMALL)
  add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-align-jumps>)
else()
  set(wants_small OFF)
  # Keeps an edit to one function from moving the loops of others, and so their times by up to 4%.
  graze_add_options(-falign-functions=64)
endif()
# GCC clears and copies structs of 100 bytes with string instructions, which take longer to start than
# a quad takes to sample.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND GRAZE_CPU STREQUAL "x86_64")
  foreach(function memset memcpy)
    add_compile_options(-m${function}-strategy=vector_loop:512:noalign,libcall:-1:noalign)
  endforeach()
endif()
# Lets the gate vary the order of functions, and not only of files.
graze_add_options(-ffunction-sections)
# Unoptimised, the kernels run 10 to 15 times slower and outgrow their bounds on the stack. Whoever
# debugs a program that has fetched graze wants neither.
if(NOT PROJECT_IS_TOP_LEVEL)
  graze_spell(optimise -O3)
  add_compile_options($<$<OR:$<CONFIG:>,$<CONFIG:Debug>>:${optimise}>)
endif()
set(GRAZE_KERNEL_OPTIONS "" CACHE STRING "More compiler options, for golden and the kernels alone")

file(GLOB driver_sources CONFIGURE_DEPENDS */*.c)
# Their loops are so short that, rolled up, their speed depends on where they lie.
graze_spell(unroll -funroll-loops)
set_source_files_properties(build/alpha_coverage.c build/alpha_codes.c PROPERTIES COMPILE_OPTIONS ${unroll})

# These run once a call or a band. Unrolled and vectorised, their loops would only take room.
graze_spell(plainly -O2)
if(wants_small)
  graze_spell(plainly -Os)
endif()
set_source_files_properties(build/build.c build/calls.c build/cube_edges.c build/plan.c build/region.c
  build/weights.c build/undershoot.c sample/checks.c sample/sampling.c sample/seams.c texture/checks.c texture/cube_aprons.c
  texture/layout.c texture/texture.c texture/update.c
  PROPERTIES COMPILE_OPTIONS $<$<OR:$<CONFIG:>,$<CONFIG:Release>>:${plainly}>)

include(${PROJECT_SOURCE_DIR}/cmake/Formats.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Backends.cmake)

# The static library keeps every symbol hidden, so that two plug-ins can each hold their own copy.
add_library(graze_static STATIC ${driver_sources} ${backend_objects})
set(compiled graze_static)
# There, graze.lib is the DLL's.
if(NOT CMAKE_STATIC_LIBRARY_SUFFIX STREQUAL CMAKE_IMPORT_LIBRARY_SUFFIX)
  set_target_properties(graze_static PROPERTIES OUTPUT_NAME graze)
endif()
if(GRAZE_CPU STREQUAL "wasm")
  add_library(graze INTERFACE)
  target_link_libraries(graze INTERFACE graze_static)
else()
  add_library(graze SHARED ${driver_sources} ${backend_objects})
  target_compile_definitions(graze PRIVATE GRAZE_BUILDING_SHARED)
  set_target_properties(graze PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 WINDOWS_EXPORT_ALL_SYMBOLS OFF)
  list(APPEND compiled graze)
endif()
foreach(library ${compiled})
  target_compile_options(${library} PRIVATE ${backend_definitions})
  if(GRAZE_HAS_OPENMP)
    target_compile_definitions(${library} PRIVATE GRAZE_WITH_OPENMP)
    target_link_libraries(${library} PRIVATE OpenMP::OpenMP_C)
  endif()
  if(NOT WIN32)
    target_link_libraries(${library} PRIVATE m)
  endif()
endforeach()
add_library(graze::graze ALIAS graze)
add_library(graze::graze_static ALIAS graze_static)

# A plug-in needs the headers, and must not link the shared library.
add_library(graze_plugin INTERFACE)
add_library(graze::plugin ALIAS graze_plugin)
set_target_properties(graze_plugin PROPERTIES EXPORT_NAME plugin)
foreach(library graze graze_static graze_plugin)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
