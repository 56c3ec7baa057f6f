sit_add_test(study TABLES SOURCES census.c quiet.c search.c)
