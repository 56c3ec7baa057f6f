# cmake -DOUTPUT=web_files.c -DFILES="a.js;b.css" -P embed.cmake
# Writes the C source behind web_files.h.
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
file(WRITE "${OUTPUT}" "#include \"tools/serve/web_files.h\"\n${arrays}"
                       "const web_file web_files[] = {\n${entries}    {0}};\n")
