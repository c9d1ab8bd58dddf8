file(GLOB support_sources CONFIGURE_DEPENDS *.c)
add_library(server_test_support STATIC ${support_sources})
target_include_directories(server_test_support PUBLIC ..)
target_link_libraries(server_test_support PUBLIC sightline_daemon)
# oracle.c can then stand in for the request reader.
target_link_options(server_test_support PUBLIC
  "LINKER:--wrap=reader_read,--wrap=reader_read_item,--undefined=oracle_read")

# Makes a test program of each test_*.c in the calling folder.
function(add_server_tests)
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
  foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE server_test_support PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endfunction()
