# libsightline-engine.so: <sightline/engine.h> for native programs.
file(GLOB sources CONFIGURE_DEPENDS *.c native/*.c)
add_library(sightline_embed SHARED ${sources})
set_target_properties(sightline_embed PROPERTIES
  OUTPUT_NAME sightline-engine VERSION 1.0.0 SOVERSION 1 C_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(sightline_embed
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_compile_definitions(sightline_embed PRIVATE SIGHTLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sightline_embed PRIVATE sightline_engine)

# The core's own functions stay inside, so a program may also link another release of the core.
target_link_options(sightline_embed PRIVATE "LINKER:--exclude-libs,ALL")
# A sanitizer's functions come from the program that loads the library.
if(NOT SIGHTLINE_SANITIZE AND NOT SIGHTLINE_FUZZ)
  target_link_options(sightline_embed PRIVATE "LINKER:--no-undefined")
endif()
