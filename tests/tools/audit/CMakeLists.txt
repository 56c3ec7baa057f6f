sit_add_test(audit TABLES SOURCES advice.c audit.c find.c margins.c page.c sample.c LIBRARIES sit_crosscheck)
