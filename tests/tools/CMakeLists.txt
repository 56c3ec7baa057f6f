sit_add_test(command SOURCES cli/options.c cli/progress.c cli/rule_file.c)
sit_add_test(probe_command TABLES LIBRARIES sit_test_sets SOURCES cli/probe.c)

add_subdirectory(audit)
add_subdirectory(bench)
add_subdirectory(review)
add_subdirectory(serve)
add_subdirectory(uci)
add_subdirectory(workflow)
