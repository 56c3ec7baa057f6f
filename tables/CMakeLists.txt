# Only the generator writes tables, so engines need not carry that half, which writing.txt lists.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS writing.txt)
file(STRINGS writing.txt patterns)
file(GLOB writing CONFIGURE_DEPENDS ${patterns})
file(GLOB reading CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM reading ${writing})
sit_library_sources(${reading})

if(SITB_TOOLS)
  add_library(sit_table_writing STATIC ${writing})
  target_link_libraries(sit_table_writing PUBLIC sitb_static)
endif()
