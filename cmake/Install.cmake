include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/graze)

install(TARGETS graze graze_static graze_plugin EXPORT graze-targets)
install(DIRECTORY include/graze TYPE INCLUDE)
install(EXPORT graze-targets NAMESPACE graze:: DESTINATION ${package_dir})
write_basic_package_version_file(graze-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/graze-config.cmake.in graze-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/graze-config.cmake ${PROJECT_BINARY_DIR}/graze-config-version.cmake
        DESTINATION ${package_dir})

# Relative to the file itself, so that `cmake --install --prefix` and moved trees work.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(GRAZE_HAS_OPENMP)
  set(pc_openmp "${OpenMP_C_FLAGS} ")
endif()
configure_file(cmake/graze.pc.in graze.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/graze.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(GRAZE_BUILD_BENCH)
  include(cmake/InstallHarness.cmake)
endif()
