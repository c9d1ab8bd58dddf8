pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(GNUTLS REQUIRED IMPORTED_TARGET gnutls)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

# Everything but main is a library, so that tests and fuzzers can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/daemon/main.c)
add_library(sightline_server STATIC ${sources})
target_include_directories(sightline_server PUBLIC engine daemon)
target_compile_definitions(sightline_server
  PUBLIC _GNU_SOURCE SIGHTLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sightline_server
  PUBLIC sightline_core PkgConfig::MICROHTTPD PkgConfig::GNUTLS PkgConfig::JANSSON PkgConfig::ZLIB
         PkgConfig::EXPAT PkgConfig::ZSTD Threads::Threads)

include(daemon/web/web.cmake)

add_executable(sightline daemon/main.c)
target_link_libraries(sightline PRIVATE sightline_server)
set_target_properties(sightline PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
