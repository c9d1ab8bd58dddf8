# sightline.wasm: <sightline/engine.h> for JavaScript, from the same sources as the daemon.
set(engine ${PROJECT_SOURCE_DIR}/server/engine)
file(GLOB sources CONFIGURE_DEPENDS *.c ../*.c ${engine}/*/*.c)

# Of the level readers, only grids and the recognition of formats are kept.
list(FILTER sources EXCLUDE REGEX "/engine/levels/[^/]*$")
foreach(name cells encoding lines outlines reader recognise sort stagger top_edges wall_options
        walls)
  list(APPEND sources ${engine}/levels/${name}.c)
endforeach()

add_executable(sightline_wasm ${sources})
set_target_properties(sightline_wasm PROPERTIES
  OUTPUT_NAME sightline SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  C_VISIBILITY_PRESET hidden)
target_include_directories(sightline_wasm PRIVATE include .. ../include ${engine})
target_compile_definitions(sightline_wasm
  PRIVATE _GNU_SOURCE SIGHTLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sightline_wasm PRIVATE sightline_core)

# Players download this file, so only the vector kernels are built for speed. The loops over edges
# and over text strike a balance, and everything else is built for size.
target_compile_options(sightline_wasm PRIVATE -Oz -flto)
target_compile_options(sightline_core PRIVATE -Oz -flto)
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB balanced CONFIGURE_DEPENDS
     ${core}/base/*.c ${core}/index/*.c ${core}/sight/*.c ${engine}/json/*.c
     ${engine}/base/number.c ${engine}/base/buffer.c ${engine}/base/spelling.c ${engine}/routes/call.c
     ${engine}/routes/routes.c ${engine}/schema/decoder.c ${engine}/schema/primitives.c ${engine}/queries/query.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${core}/*_portable.c)
set(targets TARGET_DIRECTORY sightline_core sightline_wasm)
set_source_files_properties(${balanced} ${targets} PROPERTIES COMPILE_OPTIONS -Os)
set_source_files_properties(${kernels} ${targets} PROPERTIES COMPILE_OPTIONS -O2)
# Link-time optimisation would spread this file's instructions to the others.
set_source_files_properties(string.c PROPERTIES COMPILE_OPTIONS "-Os;-fno-lto;-fno-builtin;-mbulk-memory")

set(exports malloc free typed_call sl_engine_version sl_engine_create sl_engine_request
    sl_reply_status sl_reply_body sl_reply_length sl_reply_free)
list(TRANSFORM exports PREPEND "LINKER:--export=")
# With the stack first in memory, an overflow traps and cannot overwrite data. Below 1 MiB, the
# data's addresses are a byte shorter. At any other level than -O0, clang would run wasm-opt itself.
target_link_options(sightline_wasm PRIVATE -O0 -mexec-model=reactor ${exports}
  "LINKER:--lto-O2,--strip-debug,--compress-relocations,--stack-first,-z,stack-size=983040")
# Strength reduction gives each loop more locals, and the browser's compiler does it again anyway.
target_link_options(sightline_wasm PRIVATE "LINKER:-mllvm,-disable-lsr")

# Binaryen takes off a few percent more. Inlining into a sole caller would compress worse.
find_program(WASM_OPT wasm-opt)
if(WASM_OPT)
  add_custom_command(TARGET sightline_wasm POST_BUILD VERBATIM
    COMMAND ${WASM_OPT} --low-memory-unused --zero-filled-memory -Oz
            --one-caller-inline-max-function-size 20 --strip-producers --strip-target-features
            $<TARGET_FILE:sightline_wasm> -o $<TARGET_FILE:sightline_wasm>)
endif()
