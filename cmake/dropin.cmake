# The target `dropin`: the library as dropin/sitb.c and dropin/sitb.h, for an engine's own Makefile.
get_target_property(sources sitb_static SOURCES)
# These read whole chunks, which no public call does.
list(FILTER sources EXCLUDE REGEX "/(rearrange|expand)\\.c$")
set(files "")
foreach(source IN LISTS sources)
  file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
  list(APPEND files ${relative})
endforeach()
file(GLOB headers core/*.h tables/*/*.h probe/*.h)
find_file(SITB_XXHASH_HEADER xxhash.h HINTS ${XXHASH_INCLUDE_DIRS} ${XXHASH_INCLUDEDIR} REQUIRED)

set(folder ${PROJECT_BINARY_DIR}/dropin)
add_custom_command(
  OUTPUT ${folder}/sitb.c ${folder}/sitb.h
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}"
          -DXXHASH_HEADER=${SITB_XXHASH_HEADER} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${folder}/sitb.c -P ${CMAKE_CURRENT_LIST_DIR}/make-dropin.cmake
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/probe/sitb.h ${folder}/sitb.h
  DEPENDS ${sources} ${headers} ${CMAKE_CURRENT_LIST_DIR}/make-dropin.cmake
          ${CMAKE_CURRENT_LIST_DIR}/dropin.c.in
  VERBATIM)
add_custom_target(dropin ALL DEPENDS ${folder}/sitb.c ${folder}/sitb.h)
