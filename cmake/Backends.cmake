# Compiles golden, and the kernels once for each ISA. Sets backend_objects, and backend_definitions,
# which tell the drivers what there is.
file(GLOB golden_sources CONFIGURE_DEPENDS */golden/*.c)
file(GLOB kernel_sources CONFIGURE_DEPENDS */kernels/*.c)
file(GLOB sampling_kernels CONFIGURE_DEPENDS sample/kernels/*.c)
set_source_files_properties(build/kernels/color_halves.c PROPERTIES COMPILE_OPTIONS $<TARGET_PROPERTY:GRAZE_SCHEDULING>)

# ---- Which back ends ----

set(x86_64_backends sse4 avx2 avx512)
set(x86_backends sse4)
set(arm64_backends neon)
set(universal_backends ${x86_64_backends} ${arm64_backends})
set(native_backends ${${GRAZE_CPU}_backends})
if(GRAZE_BACKENDS STREQUAL "auto")
  set(wanted ${native_backends})
  # In plain C, the kernels are slower than golden.
  if(NOT wanted AND NOT GRAZE_CPU STREQUAL "scalar")
    set(wanted portable)
  endif()
else()
  set(wanted ${GRAZE_BACKENDS})
endif()
set(backends golden)
foreach(name ${wanted})
  if(name IN_LIST native_backends OR (name STREQUAL "portable" AND NOT GRAZE_CPU STREQUAL "big_endian"))
    list(APPEND backends ${name})
  elseif(name IN_LIST universal_backends OR name STREQUAL "portable")
    message(STATUS "graze leaves out ${name}, which is not for this CPU (${GRAZE_CPU})")
  elseif(NOT name STREQUAL "golden")
    message(FATAL_ERROR "GRAZE_BACKENDS has '${name}'. It takes auto, or a list of golden, sse4, "
      "avx2, avx512, neon and portable, with semicolons between them.")
  endif()
endforeach()
list(JOIN backends ", " names)
message(STATUS "graze's back ends: ${names}")

if(GRAZE_BUILD_BENCH OR NOT (backends STREQUAL "golden" OR GRAZE_CPU STREQUAL "wasm"))
  include(${CMAKE_CURRENT_LIST_DIR}/Simde.cmake)
endif()

# ---- Compiling them ----

add_library(graze_golden OBJECT ${golden_sources})
# Golden is every speed-up's yardstick, and an ill-placed loop costs it 4%.
graze_spell(options -fno-tree-vectorize -fno-tree-slp-vectorize -falign-loops=32)
# In a small library, golden is only the fallback for a CPU that lacks all its back ends.
if(wants_small AND NOT backends STREQUAL "golden")
  graze_spell(options -fno-tree-vectorize -Os -DGRAZE_SMALL_GOLDEN)
endif()
target_compile_options(graze_golden PRIVATE ${options} ${GRAZE_KERNEL_OPTIONS})
set(backend_objects $<TARGET_OBJECTS:graze_golden>)

# A universal build compiles each file for every CPU in one command. These keep an ISA's options,
# and then its code, to the slices that have it.
function(keep_options_to_slices variable cpu)
  set(kept)
  foreach(slice ${CMAKE_OSX_ARCHITECTURES})
    if(slice MATCHES "^${cpu}")
      list(TRANSFORM ${variable} PREPEND "SHELL:-Xarch_${slice} " OUTPUT_VARIABLE prefixed)
      list(APPEND kept ${prefixed})
    endif()
  endforeach()
  set(${variable} ${kept} PARENT_SCOPE)
endfunction()

function(keep_sources_to_slices variable)
  set(guarded)
  foreach(source ${${variable}})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    file(CONFIGURE OUTPUT slices/${name} CONTENT
         "#include <stddef.h>\n#ifdef GRAZE_ISA\n#include \"@source@\"\n#endif\n")
    list(APPEND guarded ${CMAKE_CURRENT_BINARY_DIR}/slices/${name})
  endforeach()
  set(${variable} ${guarded} PARENT_SCOPE)
endfunction()

function(graze_add_isa isa)
  cmake_parse_arguments(PARSE_ARGV 1 isa "" "CPU;HEADER;WITHOUT" "OPTIONS;SOURCES")
  if(NOT isa_SOURCES)
    set(isa_SOURCES ${kernel_sources})
  endif()
  # These would be empty, and the vector headers alone take a quarter of a second to parse.
  if(isa_WITHOUT)
    list(FILTER isa_SOURCES EXCLUDE REGEX "/(${isa_WITHOUT})[.]c$")
  endif()
  # These passes copy long loops that are vectors already, and make none of them quicker.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND isa_CPU)
    list(APPEND isa_OPTIONS -fno-unswitch-loops -fno-tree-vectorize)
  endif()
  string(TOUPPER -DGRAZE_WITH_${isa} definition)
  graze_spell(options -DGRAZE_ISA=${isa} ${definition} ${isa_OPTIONS})
  if(GRAZE_CPU STREQUAL "universal" AND isa_CPU)
    keep_options_to_slices(definition ${isa_CPU})
    keep_options_to_slices(options ${isa_CPU})
    keep_sources_to_slices(isa_SOURCES)
  endif()
  add_library(graze_${isa} OBJECT ${isa_SOURCES})
  target_compile_definitions(graze_${isa} PRIVATE GRAZE_ISA_HEADER="simd/${isa_HEADER}.h")
  target_compile_options(graze_${isa} PRIVATE ${options} ${GRAZE_KERNEL_OPTIONS})
  # From version 12, GCC builds AVX's constants from scalar registers, with two instructions for the
  # units that the kernels are bound by. This makes it load them, which is 2 to 3% quicker.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 12 AND options MATCHES "-mavx")
    target_compile_options(graze_${isa} PRIVATE -mtune-ctrl=^inter_unit_moves_to_vec)
    # It also leaves each chain of dependent steps in one piece. Interleaved, sRGB's are 5% quicker.
    set_target_properties(graze_${isa} PROPERTIES GRAZE_SCHEDULING "-fschedule-insns;-fsched-pressure")
  endif()
  set(backend_objects ${backend_objects} $<TARGET_OBJECTS:graze_${isa}> PARENT_SCOPE)
  set(backend_definitions ${backend_definitions} ${definition} PARENT_SCOPE)
endfunction()

# On Windows, GCC spills wide vectors as if the stack were aligned for them (its bug 54412).
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(spills -Wa,-muse-unaligned-vector-move)
endif()
set(avx2 -mavx2 -mf16c ${spills})
set(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl ${spills})

if("sse4" IN_LIST backends)
  graze_add_isa(sse4 CPU x86_64 HEADER sse4 OPTIONS -msse4.1)
endif()
if("avx2" IN_LIST backends)
  graze_add_isa(avx2 CPU x86_64 HEADER avx2 WITHOUT "pixel|quad" OPTIONS ${avx2})
  list(APPEND avx512 -DHALF_WIDTH_ISA=avx2)
endif()
if("avx2" IN_LIST backends OR ("avx512" IN_LIST backends AND NOT GRAZE_EMULATE_AVX512))
  # The wider back ends give a few pixels to four lanes. SSE's own encoding would cost more copies,
  # and a penalty after a caller's AVX.
  graze_add_isa(avx2x4 CPU x86_64 HEADER sse4 WITHOUT "few_grids|graze|grids|routes|wrapped_cells"
                OPTIONS ${avx2} -DSERVES_WIDER_ISA SOURCES ${sampling_kernels})
endif()
if("avx512" IN_LIST backends)
  if(GRAZE_EMULATE_AVX512)
    # Only its results count, and one file takes minutes to optimise fully.
    set(avx512 -msse4.1 -O1 -DGRAZE_EMULATE_AVX512)
    set(vbmi -DGRAZE_EMULATE_VBMI)
    list(APPEND backend_definitions -DGRAZE_EMULATE_AVX512)
  else()
    set(vbmi -mavx512vbmi -mavx512vnni)
  endif()
  if(NOT GRAZE_PLAIN_AVX512)
    graze_add_isa(avx512vbmi CPU x86_64 HEADER avx512 OPTIONS ${avx512} ${vbmi}
                  SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/sample/kernels/sums.c)
    list(APPEND avx512 -DHAS_VBMI_SUMS)
  endif()
  graze_add_isa(avx512 CPU x86_64 HEADER avx512 WITHOUT "pixel|quad" OPTIONS ${avx512})
endif()
if("neon" IN_LIST backends)
  graze_add_isa(neon CPU arm64 HEADER neon)
endif()
if("portable" IN_LIST backends AND GRAZE_CPU STREQUAL "wasm")
  graze_add_isa(portable HEADER wasm OPTIONS -msimd128)
elseif("portable" IN_LIST backends)
  graze_add_isa(portable HEADER portable)
endif()
