# Joins the library's sources into OUTPUT. dropin.cmake gives ROOT, FILES, XXHASH_HEADER
# and VERSION.
#
# Each header goes in where it is first included, and what it declares becomes static, so that only
# the public names are exported. Private enums become integers, which is how C treats them and C++
# would not.
cmake_minimum_required(VERSION 3.20)

function(read_file path result)
  get_property(done GLOBAL PROPERTY "read ${path}")
  if(done)
    set(${result} "" PARENT_SCOPE)
    return()
  endif()
  set_property(GLOBAL PROPERTY "read ${path}" ON)
  file(READ "${ROOT}/${path}" text)
  string(REGEX REPLACE "#include (<xxhash.h>|<stdatomic.h>|\"probe/sitb.h\")\n" "" text "${text}")
  string(REGEX REPLACE "typedef enum ({[^}]*= -[^}]*}) ([a-z_0-9]+);" "enum \\1;\ntypedef int \\2;"
         text "${text}")
  string(REGEX REPLACE "typedef enum ({[^}]*}) ([a-z_0-9]+);" "enum \\1;\ntypedef unsigned \\2;"
         text "${text}")

  if(path MATCHES "\\.h$")
    string(REGEX REPLACE "\n([a-z_0-9]+) SIT_BUILT\\(([a-z_]+)\\)" "\n\\1 sit_\\2" text "${text}")
    set(marks "(SIT_[A-Z_]+(\\([^)]*\\))? )?")
    string(REGEX REPLACE "\n(${marks}(const )?(struct )?[a-z_0-9]+ \\**sit_[a-z_0-9]+\\()" "\nstatic \\1"
           text "${text}")
  else()
    string(REGEX REPLACE "\nconst ([a-z_0-9]+ sit_[a-z_0-9]+\\[)" "\nstatic const \\1" text "${text}")
    string(REGEX MATCHALL "\n#define [A-Za-z_0-9]+" macros "${text}")
    foreach(macro IN LISTS macros)
      string(REPLACE "\n#define" "#undef" line "${macro}")
      string(APPEND text "${line}\n")
    endforeach()
  endif()

  # C++ cannot declare static data ahead, so a module's tables go where its header declares them.
  string(FIND "${text}" "\nextern const " at)
  if(at GREATER -1)
    string(REGEX REPLACE "h$" "c" source "${path}")
    string(SUBSTRING "${text}" 0 ${at} before)
    string(SUBSTRING "${text}" ${at} -1 after)
    string(REGEX REPLACE "\nextern const [^;]*;" "" after "${after}")
    set(text "${before}\n#include \"${source}\"\n${after}")
  endif()

  set(joined "\n/* ======== ${path} ======== */\n")
  while(text MATCHES "#include \"([a-z_0-9/]+\\.[ch])\"\n")
    string(FIND "${text}" "${CMAKE_MATCH_0}" at)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    read_file("${CMAKE_MATCH_1}" included)
    string(SUBSTRING "${text}" 0 ${at} before)
    math(EXPR at "${at} + ${length}")
    string(SUBSTRING "${text}" ${at} -1 text)
    string(APPEND joined "${before}${included}")
  endwhile()
  set(${result} "${joined}${text}" PARENT_SCOPE)
endfunction()

# The system's headers define many plain words, so the files that include them come last.
set(system_files ${FILES})
list(FILTER system_files INCLUDE REGEX "^tables/os/")
list(REMOVE_ITEM FILES ${system_files})
foreach(path IN ITEMS core/board.h ${FILES} ${system_files})
  read_file(${path} text)
  string(APPEND SOURCES "${text}")
endforeach()

file(READ "${XXHASH_HEADER}" XXHASH)
file(READ "${ROOT}/LICENSE" LICENSE)
string(REGEX REPLACE "([^\n]*)\n" " * \\1\n" LICENSE "${LICENSE}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/dropin.c.in" template)
string(CONFIGURE "${template}" whole @ONLY)
file(WRITE "${OUTPUT}" "${whole}")
