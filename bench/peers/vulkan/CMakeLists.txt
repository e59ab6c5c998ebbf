pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
add_library(graze_vulkan OBJECT calls.c commands.c device.c drawing.c entries.c formats.c
                                mip_blits.c pipelines.c resources.c)
set_target_properties(graze_vulkan PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(graze_vulkan PUBLIC ${PROJECT_SOURCE_DIR}/include ../..)
target_include_directories(graze_vulkan SYSTEM PUBLIC ${GRAZE_VULKAN_DIR}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(graze_vulkan PUBLIC PkgConfig::GLIB ${CMAKE_DL_LIBS} m)

foreach(shader triangles.vert sampling.frag query.frag)
  string(REPLACE . _ array ${shader})
  string(TOUPPER ${array} array)
  add_custom_command(OUTPUT ${shader}.h DEPENDS ${shader} COMMAND ${GRAZE_GLSLANG} --quiet -V
                     --vn ${array} -o ${shader}.h ${CMAKE_CURRENT_SOURCE_DIR}/${shader} VERBATIM)
  target_sources(graze_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.h)
endforeach()
