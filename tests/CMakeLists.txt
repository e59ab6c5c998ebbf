# For constants alone: the tests call the library as its users do.
include_directories(${PROJECT_SOURCE_DIR}/src)

add_executable(equivalence library/equivalence.c)
target_link_libraries(equivalence PRIVATE graze)
add_test(NAME equivalence COMMAND equivalence)
# A cross build has no cmocka; its checksums tie it to the build that does.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_library(graze_fixtures STATIC library/fixtures.c)
target_link_libraries(graze_fixtures PUBLIC graze PkgConfig::CMOCKA m)

function(graze_add_test folder name)
  add_executable(test_${name} ${folder}/${name}.c)
  target_link_libraries(test_${name} PRIVATE graze_fixtures ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(name build_values build_formulas sampling_values sampling_formulas graze_filters textures levels)
  graze_add_test(library ${name})
endforeach()
if(NOT GRAZE_BUILD_BENCH)
  return()
endif()
graze_add_test(harness quality graze_harness)
graze_add_test(harness cgroups graze_harness)
add_library(graze_stages STATIC harness/stage.c harness/brute_force.c)
target_link_libraries(graze_stages PUBLIC graze_fixtures graze_harness)
graze_add_test(harness truth graze_stages)
graze_add_test(harness truth_cache graze_stages)

# The tests compile these themselves, with their own flags; here they get warnings and lint.
file(GLOB compiled_by_tests CONFIGURE_DEPENDS plugins/*.c release/*/*.c ../examples/*/*.c)
add_library(graze_test_plugins OBJECT ${compiled_by_tests})
target_link_libraries(graze_test_plugins PRIVATE graze OpenMP::OpenMP_C)

find_package(Python3 REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS cli/test_*.py)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT GRAZE_BUILD_DIR=${PROJECT_BINARY_DIR})
endforeach()
