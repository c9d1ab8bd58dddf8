# Joins the parts of the OpenAPI document into one. Each part is a JSON object, in which
#   "$include FILE": null   stands for that file's members,
#   "$each FILE": null      for those members once for every query, with its @names@ filled in, and
#   "$ref": "Name"          for a reference to that schema.
set(openapi_queries
    "visible|Visible|Line of sight"
    "reflect|Reflect|Bounce a ball"
    "nearest|Nearest|Nearest point or things"
    "overlap|Overlap|Overlap and push-out"
    "home|Home|Fly a homing missile"
    "cast|Cast|Cast a ray or a shape"
    "move|Move|Move and slide"
    "view|View|The region in sight"
    "fog|Fog|Fog of war"
    "path|Path|Shortest path, or hearing")

function(read_members file result)
  file(READ ${file} text)
  string(REGEX REPLACE "^{\n(.*)\n}\n$" "\\1" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(repeat_for_queries template result)
  set(separator "")
  foreach(row IN LISTS openapi_queries)
    string(REPLACE "|" ";" row "${row}")
    list(POP_FRONT row query Query summary)
    string(CONFIGURE "${template}" members @ONLY)
    string(APPEND all "${separator}${members}")
    set(separator ",\n")
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

function(join_openapi folder output)
  file(GLOB parts ${folder}/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
  file(READ ${folder}/document.json document)
  while(document MATCHES " *\"\\$(include|each) ([a-z.-]+)\": null")
    set(marker "${CMAKE_MATCH_0}")
    set(kind ${CMAKE_MATCH_1})
    read_members(${folder}/${CMAKE_MATCH_2} members)
    if(kind STREQUAL "each")
      repeat_for_queries("${members}" members)
    endif()
    string(REPLACE "${marker}" "${members}" document "${document}")
  endwhile()
  string(REGEX REPLACE "(\"\\$ref\": \")([A-Z])" "\\1#/components/schemas/\\2" document
                       "${document}")
  file(WRITE ${output}.in "${document}")
  configure_file(${output}.in ${output} @ONLY)
endfunction()
