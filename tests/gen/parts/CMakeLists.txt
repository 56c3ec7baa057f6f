add_library(sit_test_made STATIC made.c)
target_link_libraries(sit_test_made PUBLIC sit_test_support)

sit_add_test(parts TABLES SOURCES answers.c bytes.c counts.c narrow.c scores.c seven_men.c sides.c
             LIBRARIES sit_test_made sit_test_sets)
sit_add_test(many_parts TABLES SLOW SOURCES answers.c seven_men.c sides.c LIBRARIES sit_test_made)
target_compile_definitions(test_many_parts PRIVATE THOROUGH=1)
sit_add_test(parts_as_table TABLES SOURCES as_table.c LIBRARIES sit_test_made)
