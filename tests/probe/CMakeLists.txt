add_library(sit_test_sets STATIC sets.c)
target_link_libraries(sit_test_sets PUBLIC sit_test_support)

sit_add_test(probe TABLES LIBRARIES sit_test_sets
             SOURCES api_test.c cache_test.c finding_test.c fork_test.c missing_test.c
                     parts_test.c
                     structs_test.c play_test.c repetition_test.c replaced_test.c
                     truth_test.c)

add_executable(test_probe_threads threads.c)
target_link_libraries(test_probe_threads PRIVATE sitb_static)
set_target_properties(test_probe_threads PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME probe_threads COMMAND test_probe_threads ${PROJECT_BINARY_DIR}/test-tables)
set_tests_properties(probe_threads PROPERTIES FIXTURES_REQUIRED tables)

add_executable(test_cache_model cache_model.c)
target_link_libraries(test_cache_model PRIVATE sitb_static)
add_test(NAME cache_model COMMAND test_cache_model)
if(NOT SITB_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME cache_mutants COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cache_mutants.sh
           ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER} $<TARGET_FILE:sitb_static>)
endif()

sit_add_test(two_clocks TABLES LIBRARIES sit_test_sets
             SOURCES maybes_test.c outdated_test.c two_clocks_test.c ../gen/verify/plant.c)
