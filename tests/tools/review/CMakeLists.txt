sit_add_test(review TABLES LIBRARIES sit_test_sets SOURCES command.c samples.c uses.c)

add_executable(make_games make_games.c)
target_link_libraries(make_games PRIVATE sitb_static)
set_target_properties(make_games PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(test_review make_games)

add_test(NAME review_dialects COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/dialects.js
         $<TARGET_FILE:sitb> ${PROJECT_BINARY_DIR}/test-tables)
set_tests_properties(review_dialects PROPERTIES FIXTURES_REQUIRED "tables;npm" TIMEOUT 600)
