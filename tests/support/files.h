/* Files for tests. Any failure fails the test. Criterion runs each test in a process of its own,
 * and what these return lasts until that ends. */
#ifndef SIT_TESTS_SUPPORT_FILES_H
#define SIT_TESTS_SUPPORT_FILES_H

#include <stddef.h>

/* Frees a block from malloc() when the test ends, and returns it. */
void *test_keep(void *block);
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A new, empty directory, removed with its content when the test ends. */
const char *test_temp_dir(void);

/* The content, with a terminator after it. `size` may be NULL. */
char *test_read_file(const char *path, size_t *size);
void test_write_file(const char *path, const void *bytes, size_t size);

/* Every table of three and four men under each built-in rule set, to be read only:
 * $SITB_TEST_TABLES, or else those that ctest makes for suites marked TABLES. */
const char *test_tables_dir(void);

#endif
