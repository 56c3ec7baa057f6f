# What `cmake --install` and CPack put in place. Nothing installed holds the prefix, so the tree can
# be installed anywhere and moved afterwards.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sitb)
set_target_properties(sitb_shared PROPERTIES EXPORT_NAME sitb)
set_target_properties(sitb_static PROPERTIES EXPORT_NAME static)
foreach(kind shared static)
  install(TARGETS sitb_${kind} EXPORT sitb-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT sitb-${kind} NAMESPACE sitb:: DESTINATION ${package_dir})
endforeach()
install(FILES probe/sitb.h TYPE INCLUDE)

write_basic_package_version_file(sitb-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/sitb-config.cmake ${PROJECT_BINARY_DIR}/sitb-config-version.cmake
        DESTINATION ${package_dir})

foreach(dir PREFIX FULL_INCLUDEDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_${dir} BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
             OUTPUT_VARIABLE ${dir}_FROM_LIBDIR)
endforeach()
configure_file(cmake/sitb.pc.in sitb.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sitb.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(SITB_TOOLS)
  find_program(SCDOC scdoc REQUIRED)
  add_custom_command(OUTPUT sitb.1 DEPENDS docs/sitb.1.scd VERBATIM
                     COMMAND ${SCDOC} < ${PROJECT_SOURCE_DIR}/docs/sitb.1.scd > sitb.1)
  add_custom_target(man_page ALL DEPENDS sitb.1)
  install(TARGETS sitb)
  install(FILES tools/serve/page/lit-html.LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
  install(FILES ${PROJECT_BINARY_DIR}/sitb.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY tools/workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/sitb
          PATTERN __pycache__ EXCLUDE)
  install(FILES tools/cli/completion.bash RENAME sitb
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The sitb project")
set(CPACK_PACKAGE_DESCRIPTION "The sitb command generates and probes tables, and libsitb probes them.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libzstd-dev, libxxhash-dev, pkg-config")
include(CPack)
