sit_add_test(format SOURCES codec.c layout.c delays.c)
sit_add_test(part_files TABLES SOURCES part_delays.c part_faults.c parts.c)

file(GLOB frozen_tables CONFIGURE_DEPENDS ../fixtures/v*/*/K*)
# The rest of that folder is there only for these to lead to.
list(FILTER frozen_tables EXCLUDE REGEX "/sides-[0-9a-f]*/(K[FP]*vKF?|KP+vKP)[.]")
add_test(NAME second_reader COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reader/check.py $<TARGET_FILE:sitb>
         ${frozen_tables})
