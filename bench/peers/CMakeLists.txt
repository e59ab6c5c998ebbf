set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

macro(graze_add_plugin name)
  cmake_parse_arguments(plugin "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_library(plugin_${name} MODULE ${plugin_SOURCES})
  target_include_directories(plugin_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(plugin_${name} PRIVATE ${plugin_LIBRARIES})
  set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/graze)
  list(APPEND plugins plugin_${name})
endmacro()

graze_add_plugin(self SOURCES self.c LIBRARIES graze_static)
graze_add_plugin(example SOURCES ${PROJECT_SOURCE_DIR}/examples/plugin.c LIBRARIES m)

pkg_check_modules(HEADLESS_GL QUIET IMPORTED_TARGET egl opengl)
find_path(GRAZE_GL_DIR GL/glcorearb.h)
if(HEADLESS_GL_FOUND AND GRAZE_GL_DIR)
  graze_add_plugin(llvmpipe SOURCES llvmpipe.c egl.c LIBRARIES PkgConfig::HEADLESS_GL m)
endif()

# Only the headers: each plug-in opens its driver, or the loader, when it is loaded.
find_path(GRAZE_VULKAN_DIR vulkan/vulkan_core.h)
find_program(GRAZE_GLSLANG glslangValidator)
if(GRAZE_VULKAN_DIR AND GRAZE_GLSLANG)
  add_subdirectory(vulkan)
  graze_add_plugin(swiftshader SOURCES swiftshader.c swiftshader_threads.c LIBRARIES graze_vulkan)
  graze_add_plugin(gpu SOURCES gpu.c LIBRARIES graze_vulkan)
endif()

find_library(GRAZE_YUV_LIBRARY yuv)
find_path(GRAZE_YUV_DIR libyuv/scale_argb.h)
if(GRAZE_YUV_LIBRARY AND GRAZE_YUV_DIR)
  graze_add_plugin(libyuv SOURCES libyuv.c LIBRARIES ${GRAZE_YUV_LIBRARY} OpenMP::OpenMP_C)
  target_include_directories(plugin_libyuv SYSTEM PRIVATE ${GRAZE_YUV_DIR})
endif()

pkg_check_modules(OIIO QUIET IMPORTED_TARGET OpenImageIO)
if(OIIO_FOUND)
  graze_add_plugin(oiio SOURCES oiio.cc LIBRARIES PkgConfig::OIIO)
endif()

string(REPLACE "plugin_" "" names "${plugins}")
message(STATUS "Plug-ins: ${names}")
set(GRAZE_PLUGINS ${plugins} CACHE INTERNAL "The plug-ins' targets")
