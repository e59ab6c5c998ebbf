find_path(GRAZE_SIMDE_DIR simde/simde-common.h REQUIRED NO_CMAKE_FIND_ROOT_PATH)
# Only SIMDe's own folder is exposed: its parent may hold the host's headers in a cross build.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/external)
file(CREATE_LINK ${GRAZE_SIMDE_DIR}/simde ${CMAKE_CURRENT_BINARY_DIR}/external/simde SYMBOLIC)

set(CMAKE_C_VISIBILITY_PRESET hidden)
include_directories(${PROJECT_SOURCE_DIR}/include .)
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR}/external)
add_compile_options(-Wpedantic -Wconversion -Wno-psabi)
# Keeps an edit to one function from moving the loops of others, and so their times by up to 4%.
add_compile_options(-falign-functions=64)
# Lets the gate vary the order of functions, and not only of files.
add_compile_options(-ffunction-sections)
# With no build type, as under FetchContent, the kernels would be slow both to compile and to run.
add_compile_options($<$<CONFIG:>:-O2>)
set(GRAZE_KERNEL_OPTIONS "" CACHE STRING "More compiler options, for golden and the kernels alone")
if(GRAZE_EMULATE_AVX512)
  add_compile_definitions(GRAZE_EMULATE_AVX512 GRAZE_PLAIN_AVX512)
elseif(GRAZE_PLAIN_AVX512)
  add_compile_definitions(GRAZE_PLAIN_AVX512)
endif()

file(GLOB driver_sources CONFIGURE_DEPENDS */*.c)
# Their loops are so short that, rolled up, their speed depends on where they lie.
set_source_files_properties(build/alpha_coverage.c build/alpha_codes.c PROPERTIES COMPILE_OPTIONS -funroll-loops)
file(GLOB golden_sources CONFIGURE_DEPENDS */golden/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS */kernels/*.c)

function(graze_add_isa isa)
  cmake_parse_arguments(PARSE_ARGV 1 isa "" HEADER SOURCES)
  if(NOT isa_HEADER)
    set(isa_HEADER ${isa})
    set(isa_SOURCES ${kernel_sources})
  endif()
  add_library(graze_${isa} OBJECT ${isa_SOURCES})
  target_compile_definitions(graze_${isa} PRIVATE GRAZE_ISA=${isa} GRAZE_ISA_HEADER="simd/${isa_HEADER}.h")
  target_compile_options(graze_${isa} PRIVATE ${isa_UNPARSED_ARGUMENTS} ${GRAZE_KERNEL_OPTIONS})
  set(objects ${objects} $<TARGET_OBJECTS:graze_${isa}> PARENT_SCOPE)
endfunction()

add_library(graze_golden OBJECT ${golden_sources})
# Golden is every speed-up's yardstick, and an ill-placed loop costs it 4%.
target_compile_options(graze_golden PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize -falign-loops=32
  ${GRAZE_KERNEL_OPTIONS})
set(objects $<TARGET_OBJECTS:graze_golden>)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  graze_add_isa(sse4 -msse4.1)
  graze_add_isa(avx2 -mavx2 -mf16c)
  # The wider back ends give a few pixels to four lanes. SSE's own encoding would cost more copies,
  # and a penalty after a caller's AVX.
  file(GLOB sampling_kernels CONFIGURE_DEPENDS sample/kernels/*.c)
  set(quad_kernels ${sampling_kernels})
  list(FILTER quad_kernels EXCLUDE REGEX "/cells\\.c$")
  graze_add_isa(avx2x4 -mavx2 -mf16c -DPLANS_GRIDS_ONLY HEADER sse4 SOURCES ${quad_kernels})
  if(GRAZE_EMULATE_AVX512)
    # Only its results count, and one file takes minutes to optimise fully.
    graze_add_isa(avx512 -msse4.1 -O1)
  else()
    set(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    graze_add_isa(avx512 ${avx512})
    if(NOT GRAZE_PLAIN_AVX512)
      graze_add_isa(avx512vbmi ${avx512} -mavx512vbmi -mavx512vnni HEADER avx512 SOURCES ${sampling_kernels})
    endif()
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  graze_add_isa(neon)
endif()

# The static library keeps every symbol hidden, so that two plug-ins can each hold their own copy.
add_library(graze_static STATIC ${driver_sources} ${objects})
add_library(graze SHARED ${driver_sources} ${objects})
target_compile_definitions(graze PRIVATE GRAZE_BUILDING_SHARED)
set_target_properties(graze PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(graze_static PROPERTIES OUTPUT_NAME graze)
foreach(library graze graze_static)
  add_library(graze::${library} ALIAS ${library})
  target_link_libraries(${library} PRIVATE OpenMP::OpenMP_C m)
endforeach()

# A plug-in needs the headers, and must not link the shared library.
add_library(graze_plugin INTERFACE)
add_library(graze::plugin ALIAS graze_plugin)
set_target_properties(graze_plugin PROPERTIES EXPORT_NAME plugin)
foreach(library graze graze_static graze_plugin)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
