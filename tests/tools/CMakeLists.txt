sit_add_test(command SOURCES cli/options.c cli/progress.c cli/rule_file.c)
sit_add_test(decoder SOURCES text/decoder.c)
sit_add_test(probe_command TABLES LIBRARIES sit_test_sets SOURCES cli/probe.c)
sit_add_test(from TABLES LIBRARIES sit_test_sets SOURCES generate/advice.c generate/command.c)
sit_add_test(pgn SOURCES pgn/forfeit.c pgn/reader.c)

add_subdirectory(audit)
add_subdirectory(bench)
add_subdirectory(publish)
add_subdirectory(review)
add_subdirectory(serve)
add_subdirectory(uci)
add_subdirectory(workflow)

# .ci/run has the packages' other tests.
add_test(NAME free_threaded COMMAND ${PROJECT_SOURCE_DIR}/.ci/bindings free_threaded)
set_tests_properties(free_threaded PROPERTIES FIXTURES_REQUIRED tables LABELS slow TIMEOUT 1800
                     ENVIRONMENT SITB=$<TARGET_FILE:sitb>)
