# Debian keeps it with the games, off root's PATH.
find_program(FAIRY_STOCKFISH fairy-stockfish PATHS /usr/games)

sit_add_test(uci TABLES LIBRARIES sit_test_sets
             SOURCES alone_test.c process_test.c relay_test.c stall_test.c tables_test.c talk.c)
target_compile_definitions(test_uci PRIVATE TEST_FAIRY_STOCKFISH="${FAIRY_STOCKFISH}")
add_dependencies(test_uci sitb example_engine)

add_test(NAME xboard COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/xboard.sh $<TARGET_FILE:sitb>
         ${PROJECT_BINARY_DIR}/test-tables)
set_tests_properties(xboard PROPERTIES FIXTURES_REQUIRED tables LABELS slow TIMEOUT 1800)
