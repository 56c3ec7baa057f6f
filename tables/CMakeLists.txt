# Only the generator writes tables, so engines need not carry that half.
file(GLOB writing CONFIGURE_DEPENDS codec/*encoder*.c file/writer.c os/disk.c)
file(GLOB reading CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM reading ${writing})
sit_library_sources(${reading})

if(SITB_TOOLS)
  add_library(sit_table_writing STATIC ${writing})
  target_link_libraries(sit_table_writing PUBLIC sitb_static)
endif()
