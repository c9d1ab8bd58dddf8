# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(core sightline_core)
if(BUILD_SHARED_LIBS)
  set(core sightline_core_shared)
endif()
set_target_properties(${core} PROPERTIES EXPORT_NAME sightline)
install(TARGETS ${core} EXPORT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/include/sightline TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sightline)
write_basic_package_version_file(sightline-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT library NAMESPACE sightline:: FILE sightline-config.cmake
        DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sightline-config-version.cmake
        DESTINATION ${package_folder})

# The .pc file finds the rest from its own place, so `cmake --install --prefix` can move it.
file(RELATIVE_PATH headers_from_library
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(sightline.pc.in sightline.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sightline.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(SIGHTLINE_DAEMON)
  set_target_properties(sightline_embed PROPERTIES EXPORT_NAME engine)
  install(TARGETS sightline_embed EXPORT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/server/embed/include/sightline TYPE INCLUDE)
  configure_file(sightline-engine.pc.in sightline-engine.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sightline-engine.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

  install(TARGETS sightline)
  install(FILES ${PROJECT_SOURCE_DIR}/docs/sightline.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ../sightline.service DESTINATION lib/systemd/system)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sightline authors")
set(CPACK_PACKAGE_DESCRIPTION
    "An HTTP daemon that answers exact 2D collision and visibility queries,
the same engine as a shared library, and libsightline, the C library inside both.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
include(CPack)
