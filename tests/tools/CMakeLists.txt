sit_add_test(command SOURCES machine.c options.c plan.c rule_file.c)
