# Only the generator writes tables, so engines need not carry that half. The bindings leave out the
# same files, so their list names them.
set(binding_list ${PROJECT_SOURCE_DIR}/tools/binding/sources.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${binding_list})
file(STRINGS ${binding_list} patterns REGEX "^-tables/")
list(TRANSFORM patterns REPLACE "^-tables/" "")
file(GLOB writing CONFIGURE_DEPENDS ${patterns})
file(GLOB reading CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM reading ${writing})
sit_library_sources(${reading})

if(SITB_TOOLS)
  add_library(sit_table_writing STATIC ${writing})
  target_link_libraries(sit_table_writing PUBLIC sitb_static)
endif()
