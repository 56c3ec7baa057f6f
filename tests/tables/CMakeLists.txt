sit_add_test(format SOURCES codec.c layout.c steps.c)
