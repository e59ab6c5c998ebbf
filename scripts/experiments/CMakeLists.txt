foreach(program backend_speed layer_speed)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE graze_static $<$<NOT:$<PLATFORM_ID:Windows>>:m>)
endforeach()
if(NOT GRAZE_BUILD_BENCH)
  return()
endif()

# The static library comes first, so that fit_graze.c's own copy of the constants replaces its one.
add_executable(fit_graze fit_graze.c fit_search.c fit_views.c)
target_include_directories(fit_graze PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fit_graze PRIVATE -Wl,--undefined=graze_sample_frame,--undefined=graze_count_work graze_static graze_harness)
