# The daemon: the engine with HTTP, threads, a disk and web pages.
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)
pkg_check_modules(GNUTLS REQUIRED IMPORTED_TARGET GLOBAL gnutls)

# Everything but main is a library, so that tests and fuzzers can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(sightline_daemon STATIC ${sources})
target_include_directories(sightline_daemon PUBLIC .)
target_compile_definitions(sightline_daemon PUBLIC SIGHTLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sightline_daemon
  PUBLIC sightline_engine PkgConfig::MICROHTTPD PkgConfig::GNUTLS rt)

include(web/web.cmake)

add_executable(sightline main.c)
target_link_libraries(sightline PRIVATE sightline_daemon)
set_target_properties(sightline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
