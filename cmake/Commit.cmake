# Writes build_commit.h into the working folder, touching it only when the commit has changed.
cmake_minimum_required(VERSION 3.21)
execute_process(COMMAND git --no-optional-locks -C ${SOURCE} rev-parse --short=12 HEAD
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git --no-optional-locks -C ${SOURCE} status --porcelain -- include src bench
                OUTPUT_VARIABLE changes ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
elseif(changes)
  string(APPEND commit -dirty)
endif()
file(CONFIGURE OUTPUT build_commit.h CONTENT "#define BUILD_COMMIT \"${commit}\"\n")
