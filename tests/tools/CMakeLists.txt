sit_add_test(command SOURCES options.c rule_file.c)
