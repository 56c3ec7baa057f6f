sit_add_test(generate SOURCES command.c operator.c resume.c)
