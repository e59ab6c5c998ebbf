# What the compiler targets, and the options that all of graze is compiled with.
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  message(FATAL_ERROR "graze needs the vector extensions of GCC or Clang, which cl.exe lacks. "
    "Visual Studio comes with clang-cl: configure with -T ClangCL, or with -DCMAKE_C_COMPILER=clang-cl.")
endif()

# Sets a variable to GCC's options, as this compiler takes them.
function(graze_spell result)
  if(MSVC)
    list(TRANSFORM ARGN PREPEND /clang: REGEX "^-[^D]")
  endif()
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

function(graze_add_options)
  graze_spell(options ${ARGN})
  add_compile_options(${options})
endfunction()

# CMAKE_SYSTEM_PROCESSOR often names the host: under -m32, -arch, -A ARM64 and Emscripten.
list(LENGTH CMAKE_OSX_ARCHITECTURES slice_count)
if(APPLE AND slice_count GREATER 1)
  set(GRAZE_CPU universal)
else()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/target_cpu.c.in probe/target_cpu.c COPYONLY)
  try_compile(GRAZE_CPU_PROBE ${PROJECT_BINARY_DIR}/probe ${PROJECT_BINARY_DIR}/probe/target_cpu.c
              OUTPUT_VARIABLE complaint)
  unset(GRAZE_CPU_PROBE CACHE)
  if(NOT complaint MATCHES "target_cpu=([a-z0-9_]+)")
    message(FATAL_ERROR "The compiler would not say what it targets:\n${complaint}")
  endif()
  set(GRAZE_CPU ${CMAKE_MATCH_1})
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
# Each file's static names are its own.
set(CMAKE_UNITY_BUILD OFF)
if(NOT GRAZE_CPU STREQUAL "wasm")
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
add_compile_definitions(_GNU_SOURCE)

# Fused, reordered or wider arithmetic would give different bits on different CPUs.
graze_add_options(-fno-fast-math -ffp-contract=off -fno-math-errno)
if(GRAZE_CPU STREQUAL "x86")
  graze_add_options(-msse2 -mfpmath=sse)
elseif(GRAZE_CPU MATCHES "armv7|scalar" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # GCC 12's vectoriser makes an unaligned memcpy fault on ARMv7, and gets SIMDe's loops wrong on
  # RISC-V. The kernels' own vectors do not need it.
  graze_add_options(-fno-tree-vectorize)
endif()

# To clang-cl, -Wall means every warning that there is.
add_compile_options($<IF:$<BOOL:${MSVC}>,/W3,-Wall> -Wextra -Wshadow $<$<BOOL:${GRAZE_WERROR}>:-Werror>)

# For graze's own programs, whose textures outgrow the default 16 MiB.
if(EMSCRIPTEN)
  add_link_options(-sALLOW_MEMORY_GROWTH)
endif()
