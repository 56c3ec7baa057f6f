add_library(sit_test_sets STATIC sets.c)
target_link_libraries(sit_test_sets PUBLIC sit_test_support)

sit_add_test(probe TABLES LIBRARIES sit_test_sets
             SOURCES api_test.c missing_test.c play_test.c repetition_test.c truth_test.c)
# A suite of its own, so that it alone can be built and run under ThreadSanitizer.
sit_add_test(probe_cache TABLES LIBRARIES sit_test_sets SOURCES cache_test.c)
sit_add_test(probe_command TABLES LIBRARIES sit_test_sets SOURCES command_test.c)
