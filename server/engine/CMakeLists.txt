# The engine: a request in, a reply out. It cannot include the daemon's headers, which are not on
# its path, and check_isolation.cmake fails the build if it calls the system or keeps global state.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(sightline_engine STATIC ${sources})
set_target_properties(sightline_engine PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
target_include_directories(sightline_engine PUBLIC .)
target_compile_definitions(sightline_engine PUBLIC _GNU_SOURCE)
target_link_libraries(sightline_engine PUBLIC sightline_core PkgConfig::JANSSON PkgConfig::EXPAT
                      PkgConfig::ZLIB PkgConfig::ZSTD Threads::Threads)

# Sanitizers and fuzzers add globals and calls of their own.
if(NOT SIGHTLINE_SANITIZE AND NOT SIGHTLINE_FUZZ)
  add_custom_command(TARGET sightline_engine POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
            "-DARCHIVES=$<TARGET_FILE:sightline_engine>;$<TARGET_FILE:sightline_core>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/check_isolation.cmake)
endif()
