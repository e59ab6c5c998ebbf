# For constants alone: the tests call the library as its users do.
include_directories(${PROJECT_SOURCE_DIR}/src)

add_executable(equivalence library/equivalence.c)
if(GRAZE_EMULATE_AVX512)
  # It then tells the library which CPU to emulate, through a symbol that the shared one hides.
  target_compile_definitions(equivalence PRIVATE GRAZE_EMULATE_AVX512)
  target_link_libraries(equivalence PRIVATE graze_static)
else()
  target_link_libraries(equivalence PRIVATE graze)
endif()
# What x86-64 Linux gives. After a deliberate change, put in what `equivalence 1000` prints.
add_test(NAME same_bits COMMAND equivalence 1000)
set_tests_properties(same_bits PROPERTIES PASS_REGULAR_EXPRESSION
                     "builds 40205ef5ddfe75cb[\r\n]+frames c39e2c02dc9cf5a9[\r\n]+dense eb4803531f014315[\r\n]+extras 2833afc679bc9ea4")
# The rest need cmocka and Linux. The checksums tie other builds to one that has passed them.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
add_test(NAME equivalence COMMAND equivalence 2000 1001)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_library(graze_fixtures STATIC)
target_link_libraries(graze_fixtures PUBLIC graze PkgConfig::CMOCKA Threads::Threads m)

function(graze_add_test_program folder name)
  add_executable(test_${name} ${folder}/${name}.c)
  target_link_libraries(test_${name} PRIVATE graze_fixtures ${ARGN})
  # Some tests hold the manual to what they find.
  target_compile_definitions(test_${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

function(graze_add_test folder name)
  graze_add_test_program(${ARGV})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# In library/, a file with a header of its name serves the tests, and any other is a test.
file(GLOB library_sources CONFIGURE_DEPENDS library/*.c)
foreach(source ${library_sources})
  get_filename_component(name ${source} NAME_WE)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/library/${name}.h)
    target_sources(graze_fixtures PRIVATE ${source})
  elseif(NOT name STREQUAL "equivalence")
    graze_add_test(library ${name})
  endif()
endforeach()
# Otherwise each symbol's first use would count the dynamic linker's stack.
set_tests_properties(stack PROPERTIES ENVIRONMENT LD_BIND_NOW=1)

add_subdirectory(../examples/rasterizer rasterizer)
graze_add_test(examples fill_rule)
target_sources(test_fill_rule PRIVATE ../examples/rasterizer/raster.c)
if(NOT GRAZE_BUILD_BENCH)
  return()
endif()
# A peer whose library is missing is not built, which must not pass unseen.
foreach(peer llvmpipe swiftshader gpu libyuv oiio)
  if(NOT TARGET plugin_${peer})
    add_test(NAME peer_${peer} COMMAND ${CMAKE_COMMAND} -E echo
             "SKIPPED the plug-in was not built, as its library's headers were not found")
    set_tests_properties(peer_${peer} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  endif()
endforeach()
if(TARGET plugin_llvmpipe)
  pkg_check_modules(HEADLESS_GL REQUIRED IMPORTED_TARGET egl opengl)
  add_library(graze_lookups STATIC opengl/lookups.c opengl/table.c ../bench/peers/egl.c)
  target_include_directories(graze_lookups PRIVATE ../bench)
  target_link_libraries(graze_lookups PUBLIC graze_fixtures PkgConfig::HEADLESS_GL)
  graze_add_test_program(opengl native_states graze_lookups)
  # An old Mesa cannot judge anisotropy, so a run that may skip nothing takes a new one.
  add_test(NAME native_states COMMAND sh -c [[test "$GRAZE_NO_SKIPS" = 1 || shift; exec "$@"]] sh
           ${PROJECT_SOURCE_DIR}/scripts/with-new-mesa $<TARGET_FILE:test_native_states>)
endif()
graze_add_test(harness quality graze_harness)
graze_add_test(harness cgroups graze_harness)
graze_add_test(harness traffic graze_harness)
file(GLOB fuzzers CONFIGURE_DEPENDS harness/fuzz*.c harness/mutated*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  graze_add_test(harness ${name} graze_harness)
endforeach()
add_library(graze_stages STATIC harness/stage.c harness/brute_force.c)
target_link_libraries(graze_stages PUBLIC graze_fixtures graze_harness)
graze_add_test(harness truth graze_stages)
graze_add_test(harness truth_cache graze_stages)
graze_add_test(harness cube_truth graze_stages)

# The tests compile these themselves, with their own flags; here they get warnings and lint.
file(GLOB compiled_by_tests CONFIGURE_DEPENDS plugins/*.c release/*/*.c ../examples/gated-sampler/*.c)
add_library(graze_test_plugins OBJECT ${compiled_by_tests})
target_link_libraries(graze_test_plugins PRIVATE graze OpenMP::OpenMP_C)

find_package(Python3 REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS cli/test_*.py)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m pytest -q -rfEs -p no:cacheprovider ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "GRAZE_BUILD_DIR=${PROJECT_BINARY_DIR};GRAZE_PYTHON=${Python3_EXECUTABLE}")
endforeach()
# ctest starts the costliest first, and a new build has no record of which those are.
set_tests_properties(cli_gate cli_library_builds cli_example cli_stopping cli_long_runs cli_figures
                     cli_run cli_formats cli_report cli_output cli_summary cli_surfaces
                     PROPERTIES COST 60)
