# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(sightline_core PROPERTIES EXPORT_NAME sightline)
install(TARGETS sightline_core EXPORT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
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
  install(TARGETS sightline)
  install(FILES ${PROJECT_SOURCE_DIR}/docs/sightline.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ../sightline.service DESTINATION lib/systemd/system)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sightline authors")
set(CPACK_PACKAGE_DESCRIPTION
    "An HTTP daemon that answers exact 2D collision and visibility queries,
and libsightline, the C library inside it.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
