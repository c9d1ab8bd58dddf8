# Fails if an archive uses files, sockets, clocks, new threads or process-wide state.
# Usage: cmake -DNM=nm -DARCHIVES="a.a;b.a" -P check_isolation.cmake

# Regular expressions for whole names. The C library may add "__" before and "64" or "_chk" after.
set(forbidden
  MHD_.* gnutls_.* socket connect bind listen accept4? send sendto sendmsg recv recvfrom recvmsg
  f?open openat opendir freopen creat p?read p?write [fl]?stat fstatat scandir mmap dlopen
  stdin stdout stderr v?f?printf f?puts putchar fwrite fread perror syscall
  time clock clock_gettime gettimeofday timespec_get u?sleep nanosleep
  pthread_create thrd_create pthread_key_create fork system popen exit atexit
  getenv setenv setlocale signal sysv_signal sigaction s?rand s?random strtok
  json_set_alloc_funcs json_object_seed)
list(JOIN forbidden "|" forbidden)

# This one is thread-local, and is read only during the call that sets it.
set(allowed_variable expat_budget)

execute_process(COMMAND ${NM} --format=sysv ${ARCHIVES} OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" lines "${listing}")
foreach(line IN LISTS lines)
  if(line MATCHES "^Symbols from (.*):")
    cmake_path(GET CMAKE_MATCH_1 FILENAME object)
  elseif(line MATCHES "^((__)?(${forbidden})(64)?(_chk|_2)?) *\\|.*\\*UND\\*$")
    string(APPEND faults "  ${object} uses ${CMAKE_MATCH_1}\n")
  # Names that start with an underscore or "DW." are the compiler's.
  elseif(line MATCHES "^([A-Za-z][^ |]*).*(OBJECT|TLS)\\|.*\\|(\\.t?data|\\.t?bss|\\*COM\\*)")
    set(name ${CMAKE_MATCH_1})
    if(NOT line MATCHES "^DW\\.|\\.data\\.rel\\.ro" AND NOT name STREQUAL allowed_variable)
      string(APPEND faults "  ${object} has the writable global ${name}\n")
    endif()
  endif()
endforeach()
if(faults)
  message(FATAL_ERROR "The engine must get these from its host (see base/host.h):\n${faults}")
endif()
