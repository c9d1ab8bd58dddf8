pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# This one knows only the installed header and the shared library.
add_executable(test_embedded_threads test_embedded_threads.c)
target_link_libraries(test_embedded_threads
  PRIVATE sightline_embed PkgConfig::CMOCKA Threads::Threads m)
add_test(NAME test_embedded_threads COMMAND test_embedded_threads)

# This one links the same code statically, so that it can stand in for malloc.
add_executable(test_embedded_memory test_embedded_memory.c $<TARGET_OBJECTS:sightline_embed>)
target_include_directories(test_embedded_memory PRIVATE ${PROJECT_SOURCE_DIR}/server/embed/include)
target_link_libraries(test_embedded_memory PRIVATE sightline_engine PkgConfig::CMOCKA)
target_link_options(test_embedded_memory
  PRIVATE "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free")
add_test(NAME test_embedded_memory COMMAND test_embedded_memory)
