sit_add_test(audit TABLES SOURCES audit.c find.c page.c)
