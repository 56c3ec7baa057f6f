sit_library_sources(bytes.c coding.c damage.c decoder.c disk.c header.c layout.c paths.c rearrange.c slice_sets.c
                    table.c)
sit_library_sources(locator.c packed_block.c)

# Only the generator writes tables, so engines need not carry this half.
if(SITB_TOOLS)
  add_library(sit_table_writing STATIC encoder.c palette_encoder.c prediction_encoder.c writer.c)
  target_link_libraries(sit_table_writing PUBLIC sitb_static)
endif()
