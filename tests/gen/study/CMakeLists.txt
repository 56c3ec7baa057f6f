sit_add_test(study TABLES SOURCES census.c label.c quiet.c search.c)
