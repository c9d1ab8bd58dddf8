pkg_check_modules(BOX2D REQUIRED IMPORTED_TARGET box2d)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
find_library(CHIPMUNK_LIBRARY chipmunk REQUIRED)
find_library(EMBREE_LIBRARY embree3 REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

add_compile_definitions(_GNU_SOURCE)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_library(bench_driver OBJECT engines/driver.c)

add_executable(engine_sightline engines/sightline.c)
target_link_libraries(engine_sightline PRIVATE bench_driver sightline_core)

# missiles.py links this against each build that it times. Here it is only checked for warnings.
add_library(missile_driver OBJECT engines/missiles.c)
target_link_libraries(missile_driver PRIVATE sightline_core)

# The code around a peer promises nobody the same bits, so it may use all that this processor has.
function(add_peer name source library jobs)
  add_executable(${name} ${source} ${jobs})
  target_compile_options(${name} PRIVATE -march=native -ffp-contract=fast)
  target_link_libraries(${name} PRIVATE bench_driver ${library} m)
endfunction()

add_peer(engine_embree engines/embree.c ${EMBREE_LIBRARY} engines/peer.c)
add_peer(engine_chipmunk engines/chipmunk.c ${CHIPMUNK_LIBRARY} engines/peer.c)
add_peer(engine_box2d engines/box2d.cpp PkgConfig::BOX2D engines/peer.c)

add_executable(motion_sightline engines/sightline_motion.c)
target_link_libraries(motion_sightline PRIVATE bench_driver sightline_core)
add_peer(motion_chipmunk engines/chipmunk_motion.c ${CHIPMUNK_LIBRARY} engines/peer_motion.c)
add_peer(motion_box2d engines/box2d_motion.cpp PkgConfig::BOX2D engines/peer_motion.c)

add_executable(engine_paths engines/paths.c)
target_link_libraries(engine_paths PRIVATE sightline_core)

add_executable(engine_detour engines/detour.cpp)
target_compile_options(engine_detour PRIVATE -march=native)
target_link_libraries(engine_detour PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})

add_executable(constant_server constant_server.c)
target_link_libraries(constant_server PRIVATE PkgConfig::MICROHTTPD)

add_executable(paced_client paced_client.c)
target_link_libraries(paced_client PRIVATE sightline_daemon)

add_executable(engine_ticks engines/ticks.c)
target_link_libraries(engine_ticks PRIVATE bench_driver sightline_core)

add_custom_target(bench DEPENDS engine_sightline engine_embree engine_chipmunk engine_box2d
                                motion_sightline motion_chipmunk motion_box2d
                                engine_paths engine_detour
                                constant_server paced_client engine_ticks)
