# Sets GRAZE_HAS_OPENMP from GRAZE_OPENMP.
set(GRAZE_HAS_OPENMP OFF)
if(GRAZE_OPENMP AND NOT GRAZE_CPU STREQUAL "wasm")
  find_package(OpenMP QUIET COMPONENTS C)
  if(OpenMP_C_FOUND)
    set(GRAZE_HAS_OPENMP ON)
  endif()
endif()

string(TOUPPER "${GRAZE_OPENMP}" wanted)
if(GRAZE_HAS_OPENMP)
  message(STATUS "graze's threads: OpenMP, or the caller's pool")
elseif(GRAZE_BUILD_BENCH)
  message(FATAL_ERROR "bench needs OpenMP (for Clang, libomp-dev). "
    "For the library alone, configure with -DGRAZE_BUILD_BENCH=OFF.")
elseif(GRAZE_OPENMP AND NOT wanted STREQUAL "AUTO")
  message(FATAL_ERROR "GRAZE_OPENMP is ${GRAZE_OPENMP}, and this compiler has no OpenMP. "
    "Install libomp, or configure with -DGRAZE_OPENMP=OFF and give graze a thread pool.")
else()
  message(STATUS "graze's threads: only the caller's pool, as OpenMP is off or was not found")
endif()
