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
     ${core}/base/*.c ${core}/index/*.c ${core}/sight/*.c ${engine}/json/*.c ${engine}/base/number.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${core}/*_portable.c)
set(targets TARGET_DIRECTORY sightline_core sightline_wasm)
set_source_files_properties(${balanced} ${targets} PROPERTIES COMPILE_OPTIONS -Os)
set_source_files_properties(${kernels} ${targets} PROPERTIES COMPILE_OPTIONS -O2)

set(exports malloc free number_format sl_engine_version sl_engine_create sl_engine_request
    sl_reply_status sl_reply_body sl_reply_length sl_reply_free)
list(TRANSFORM exports PREPEND "LINKER:--export=")
# With the stack first in memory, an overflow traps and cannot overwrite data. At any other
# level than -O0, clang would run whatever wasm-opt it finds, which fails on a stripped module.
target_link_options(sightline_wasm PRIVATE -O0 -nostartfiles ${exports}
  "LINKER:--no-entry,--lto-O2,--strip-all,--compress-relocations,--stack-first,-z,stack-size=1048576")
