file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

add_library(sightline_core STATIC ${sources})
set_target_properties(sightline_core PROPERTIES OUTPUT_NAME sightline POSITION_INDEPENDENT_CODE ON)
target_include_directories(sightline_core
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sightline_core PUBLIC m)
