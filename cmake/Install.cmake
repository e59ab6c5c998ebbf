include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/graze)

install(TARGETS graze graze_static graze_plugin EXPORT graze-targets)
install(DIRECTORY include/graze TYPE INCLUDE)
install(EXPORT graze-targets NAMESPACE graze:: DESTINATION ${package_dir})
write_basic_package_version_file(graze-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/graze-config.cmake ${PROJECT_BINARY_DIR}/graze-config-version.cmake
        DESTINATION ${package_dir})

# Relative to the file itself, so that `cmake --install --prefix` and moved trees work.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/graze.pc.in graze.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/graze.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(GRAZE_BUILD_BENCH)
  set(tools_dir ${CMAKE_INSTALL_DATADIR}/graze)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(bench PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS bench)
  install(TARGETS ${GRAZE_PLUGINS} DESTINATION lib/graze)
  install(DIRECTORY scripts/ DESTINATION ${tools_dir} USE_SOURCE_PERMISSIONS
          REGEX "/(bench|test|lint|install|with-new-mesa|__pycache__|experiments)$" EXCLUDE)
  file(RELATIVE_PATH bin_to_tools ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/graze)
  foreach(tool plot compare gate merge history each-commit)
    file(CREATE_LINK ${bin_to_tools}/${tool} ${PROJECT_BINARY_DIR}/graze-${tool} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/graze-${tool} TYPE BIN)
  endforeach()
endif()
