add_library(sit_crosscheck STATIC compare.c plain_solver.c random_rules.c truth.c)
target_link_libraries(sit_crosscheck PUBLIC sit_test_support)

sit_add_test(five_men SLOW SOURCES five_men.c LIBRARIES sit_crosscheck)
sit_add_test(crosscheck TABLES SOURCES up_to_four_men.c LIBRARIES sit_crosscheck)
sit_add_test(clocks SOURCES clocks.c LIBRARIES sit_crosscheck)
sit_add_test(may_attack SOURCES may_attack.c LIBRARIES sit_crosscheck)
sit_add_test(many_clocks TABLES SLOW SOURCES many_clocks.c LIBRARIES sit_crosscheck)
