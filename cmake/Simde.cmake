# Finds SIMDe, which is only headers, so the host's copy serves a cross build too.
find_path(GRAZE_SIMDE_DIR simde/simde-common.h PATHS /usr/include /usr/local/include /opt/homebrew/include
          NO_CMAKE_FIND_ROOT_PATH DOC "The folder that holds simde/")
if(NOT EXISTS "${GRAZE_SIMDE_DIR}/simde/simde-common.h")
  message(FATAL_ERROR "graze needs the headers of SIMDe 0.7.2 or later. Get them with one of\n"
    "  apt-get install libsimde-dev\n  dnf install simde-devel\n  pacman -S simde\n"
    "  brew install simde\n  vcpkg install simde\n"
    "  git clone https://github.com/simd-everywhere/simde\n"
    "and, if they are still not found, set GRAZE_SIMDE_DIR to the folder that holds simde/. "
    "It is now '${GRAZE_SIMDE_DIR}'.")
endif()
# Its parent may hold the host's other headers, so it is copied. On Windows, a link needs a privilege.
file(REAL_PATH ${GRAZE_SIMDE_DIR}/simde source)
set(copy ${CMAKE_CURRENT_BINARY_DIR}/external/simde)
if(IS_SYMLINK ${copy})
  file(REMOVE ${copy})
endif()
file(COPY ${source}/ DESTINATION ${copy} NO_SOURCE_PERMISSIONS)
include_directories(SYSTEM ${CMAKE_CURRENT_BINARY_DIR}/external)
