# cmake -DOUTPUT=files.c -DHEADER=files.h -DFILES="a.js;b.css" [-DLIST=name] -P embed.cmake
# Writes the C source behind HEADER: a string for each file, such as web_a_js, and with LIST an array
# of their names, strings and sizes.
set(arrays "")
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  string(MAKE_C_IDENTIFIER "web_${name}" symbol)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  string(APPEND arrays "const char ${symbol}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", ${symbol}, sizeof ${symbol} - 1},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"\n${arrays}")
if(LIST)
  file(APPEND "${OUTPUT}" "const web_file ${LIST}[] = {\n${entries}    {0}};\n")
endif()
