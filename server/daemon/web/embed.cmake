# Writes the C file that defines the table in files.h. A file's path there is its path in the
# nearer of SOURCE_DIR and BINARY_DIR.
# Usage: cmake -DFILES=... -DSOURCE_DIR=... -DBINARY_DIR=... -DOUTPUT=... -P embed.cmake
cmake_minimum_required(VERSION 3.21)

set(type.css "text/css; charset=utf-8")
set(type.html "text/html; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.json "application/json")
set(type.svg "image/svg+xml")

foreach(file IN LISTS FILES)
  file(RELATIVE_PATH path ${SOURCE_DIR} ${file})
  if(path MATCHES "^\\.\\./")
    file(RELATIVE_PATH path ${BINARY_DIR} ${file})
  endif()
  get_filename_component(extension ${file} LAST_EXT)
  string(MAKE_C_IDENTIFIER ${path} array)

  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {\n${bytes}};\n")
  string(APPEND rows "{\"${path}\", \"${type${extension}}\", ${array}, sizeof ${array}},\n")
endforeach()

list(LENGTH FILES count)
file(WRITE ${OUTPUT} "#include \"web/files.h\"
${arrays}
const web_page web_files[] = {
${rows}};
const size_t web_file_count = ${count};
")
