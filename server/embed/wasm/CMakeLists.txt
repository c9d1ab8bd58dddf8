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
# The core's objects go in the order of their folders, so that similar code compresses together.
target_link_libraries(sightline_wasm PRIVATE $<TARGET_OBJECTS:sightline_core> sightline_core)

# Players download this file, so it is built for size. Automatic vectorisation is off, because clang
# before 16 can compile its broadcasts wrongly: see opaque_count in core/base/simd.h.
set(small -Oz -flto -fno-vectorize -fno-slp-vectorize)
target_compile_options(sightline_wasm PRIVATE ${small})
target_compile_options(sightline_core PRIVATE ${small})
target_link_options(sightline_wasm PRIVATE
  "LINKER:-mllvm,-slp-threshold=100000" "LINKER:-mllvm,-force-vector-width=1")

# The kernels of sight, and what every small call runs through, strike a balance with speed.
set(core ${PROJECT_SOURCE_DIR}/core)
set(balanced base/buffer base/number json/reader json/scalar json/writer queries/query routes/call
    routes/routes schema/decoder schema/primitives)
list(TRANSFORM balanced REPLACE .+ ${engine}/\\0.c)
set_source_files_properties(${balanced} ${core}/sight/occlusion_portable.c
  TARGET_DIRECTORY sightline_core sightline_wasm
  PROPERTIES COMPILE_OPTIONS "-Os;-fno-vectorize;-fno-slp-vectorize")

# Without inlining, geometry is smaller but takes about half as long again. That suits the work
# which players' machines seldom do.
file(GLOB compact CONFIGURE_DEPENDS ${core}/navigation/*.c ${core}/world/cull/*.c)
foreach(name geometry/inset geometry/interior geometry/min_translation geometry/polygon_validate
        geometry/width motion/autopilot motion/clearance motion/depenetrate motion/free_place
        motion/fuse motion/guidance motion/overlaps motion/scene_airspace motion/wedge query/acquire
        query/home query/seek)
  list(APPEND compact ${core}/${name}.c)
endforeach()
set_source_files_properties(${compact} TARGET_DIRECTORY sightline_core
  PROPERTIES COMPILE_OPTIONS -fno-inline-functions)

# Link-time optimisation would spread this file's instructions to the others.
set_source_files_properties(string.c PROPERTIES
  COMPILE_OPTIONS "-fno-lto;-fno-builtin;-mbulk-memory;-Os")

set(exports malloc free typed_call sl_engine_version sl_engine_create sl_engine_request
    sl_reply_status sl_reply_body sl_reply_length sl_reply_free)
list(TRANSFORM exports PREPEND "LINKER:--export=")
# With the stack first in memory, an overflow traps and cannot overwrite data. Below 1 MiB, the
# data's addresses are a byte shorter. At any other level than -O0, clang would run wasm-opt itself.
target_link_options(sightline_wasm PRIVATE -O0 -mexec-model=reactor ${exports}
  "LINKER:--lto-O2,--strip-debug,--compress-relocations,--stack-first,-z,stack-size=983040")
# Strength reduction gives each loop more locals, and the browser's compiler does it again anyway.
target_link_options(sightline_wasm PRIVATE "LINKER:-mllvm,-disable-lsr")

# Binaryen takes off several percent more. Browsers ignore hints of alignment, and code compresses
# better without them.
find_program(WASM_OPT wasm-opt)
if(WASM_OPT)
  add_custom_command(TARGET sightline_wasm POST_BUILD VERBATIM
    COMMAND ${WASM_OPT} --low-memory-unused --zero-filled-memory
            --one-caller-inline-max-function-size 20 -Oz --flatten --rereloop -Oz -Oz --dealign
            --strip-producers --strip-target-features
            $<TARGET_FILE:sightline_wasm> -o $<TARGET_FILE:sightline_wasm>)
endif()
