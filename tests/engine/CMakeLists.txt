add_server_tests()
target_link_options(test_request_memory PRIVATE "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc")
