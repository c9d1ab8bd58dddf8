add_server_tests()
target_link_options(test_disk_faults PRIVATE
  "LINKER:--wrap=openat,--wrap=write,--wrap=close,--wrap=fsync"
  "LINKER:--wrap=fstatat,--wrap=linkat,--wrap=renameat,--wrap=unlinkat")
