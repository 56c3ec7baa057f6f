sit_add_test(verify SOURCES clocks.c files.c plant.c values.c)
sit_add_test(listed_hashes TABLES SOURCES listed.c)
sit_add_test(verify_four_men TABLES SLOW SOURCES four_men.c plant.c promotions.c)
sit_add_test(verify_parts SOURCES parts.c LIBRARIES sit_test_made)
