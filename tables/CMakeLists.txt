sit_library_sources(
  codec/bytes.c
  codec/coding.c
  codec/decoder.c
  codec/packed_block.c
  file/damage.c
  file/header.c
  file/paths.c
  file/table.c
  index/layout.c
  index/locator.c
  index/rearrange.c
  index/slice_sets.c
  os/disk.c
)

# Only the generator writes tables, so engines need not carry this half.
if(SITB_TOOLS)
  add_library(sit_table_writing STATIC
    codec/encoder.c
    codec/palette_encoder.c
    codec/prediction_encoder.c
    file/writer.c
  )
  target_link_libraries(sit_table_writing PUBLIC sitb_static)
endif()
