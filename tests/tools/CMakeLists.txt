sit_add_test(command SOURCES machine.c options.c plan.c progress.c rule_file.c)
