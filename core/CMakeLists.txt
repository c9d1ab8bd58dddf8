file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

add_library(sightline_core STATIC ${sources})
set_target_properties(sightline_core PROPERTIES
  OUTPUT_NAME sightline POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(sightline_core PRIVATE "SHELL:-include base/exports.h")
target_include_directories(sightline_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sightline_core PUBLIC m)

# Only these files may use AVX2; the library calls them after asking the processor.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS *_avx2.c)
  set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

# An sl_vec is passed in two registers. GCC pairs them up through memory to use one vector
# instruction, and the processor's wait for those stores costs up to a sixth of a move.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  file(GLOB scalar_sources CONFIGURE_DEPENDS geometry/*.c motion/*.c navigation/*.c sight/*.c
    world/cull/*.c)
  list(FILTER scalar_sources EXCLUDE REGEX _avx2)
  set_source_files_properties(${scalar_sources} query/cast.c query/hearing.c query/home.c
    query/move.c query/path.c query/reflect.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

# The structs may grow in any release, so each release has a soname of its own. The engine and the
# tests always link the archive.
if(BUILD_SHARED_LIBS)
  add_library(sightline_core_shared SHARED $<TARGET_OBJECTS:sightline_core>)
  set_target_properties(sightline_core_shared PROPERTIES
    OUTPUT_NAME sightline SOVERSION ${PROJECT_VERSION})
  target_link_libraries(sightline_core_shared PUBLIC m)
endif()
