# Compiles the playground and the OpenAPI document into the daemon.
set(web ${CMAKE_CURRENT_LIST_DIR})
set(generated ${CMAKE_CURRENT_BINARY_DIR}/web)

include(${web}/openapi/join.cmake)
join_openapi(${web}/openapi ${generated}/openapi.json)

file(GLOB pages CONFIGURE_DEPENDS ${web}/index.html ${web}/playground/*.css ${web}/playground/*.js
     ${web}/playground/*.svg)
list(APPEND pages ${generated}/openapi.json)
add_custom_command(
  OUTPUT ${generated}/files.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${pages}" -DSOURCE_DIR=${web} -DBINARY_DIR=${generated}
          -DOUTPUT=${generated}/files.c -P ${web}/embed.cmake
  DEPENDS ${pages} ${web}/embed.cmake
  VERBATIM)
target_sources(sightline_daemon PRIVATE ${generated}/files.c)
