include(CMakeFindDependencyMacro)
# The static library's OpenMP target exists only where C is enabled.
enable_language(C)
find_dependency(OpenMP COMPONENTS C)
include("${CMAKE_CURRENT_LIST_DIR}/graze-targets.cmake")
