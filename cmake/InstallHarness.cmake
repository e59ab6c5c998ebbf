set(tools_dir ${CMAKE_INSTALL_DATADIR}/graze)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET bench APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS bench)
# Where bench looks for them.
cmake_path(SET plugins_dir NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/graze)
install(TARGETS ${GRAZE_PLUGINS} DESTINATION ${plugins_dir})

set(tools plot compare gate merge history each-commit)
list(TRANSFORM tools PREPEND scripts/ OUTPUT_VARIABLE tool_files)
install(PROGRAMS ${tool_files} DESTINATION ${tools_dir})
install(FILES scripts/setup.sh DESTINATION ${tools_dir})
install(DIRECTORY scripts/grazetools DESTINATION ${tools_dir} PATTERN __pycache__ EXCLUDE)

function(graze_install_command name target)
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/links/graze-${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/links/graze-${name} TYPE BIN)
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
graze_install_command(bench bench)
file(RELATIVE_PATH bin_to_tools ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/graze)
foreach(tool ${tools})
  graze_install_command(${tool} ${bin_to_tools}/${tool})
endforeach()

# The manual keeps the checkout's layout, for its links' sake.
set(manual_dir ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${manual_dir} OPTIONAL)
install(DIRECTORY docs examples DESTINATION ${manual_dir}
        REGEX "/examples/[^/]*/(build[^/]*|gate\\.md|gate\\.sh)$" EXCLUDE)
install(PROGRAMS examples/gated-sampler/gate.sh DESTINATION ${manual_dir}/examples/gated-sampler)
install(DIRECTORY results/reference DESTINATION ${manual_dir}/results FILES_MATCHING
        PATTERN *.png PATTERN results.csv PATTERN run.json PATTERN frames EXCLUDE)
file(RELATIVE_PATH manual_to_include ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH manual_to_tools ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_DATADIR}/graze)
install(CODE "include([[${CMAKE_CURRENT_LIST_DIR}/ManualLinks.cmake]])
  mend_manual_links([[${manual_dir}]] [[${manual_to_include}]] [[${manual_to_tools}]])")

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
endif()
