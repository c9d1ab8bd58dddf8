# Cross-compiles to WebAssembly with clang, lld and wasi-libc. The Node client's build uses this.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang CACHE FILEPATH "A clang that has wasi-libc")
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# Node 18, Chrome 91, Firefox 89 and Safari 16.4 have all of these, and string.c's bulk memory.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mnontrapping-fptoint -msign-ext")
