sit_add_test(generate SOURCES command.c journal.c operator.c resume.c squeeze.c tiles.c)
