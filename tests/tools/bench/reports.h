/* What the tests of `sitb bench` and `sitb-compare` share. */
#ifndef SIT_TESTS_TOOLS_BENCH_REPORTS_H
#define SIT_TESTS_TOOLS_BENCH_REPORTS_H

#include "tests/support/files.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <unistd.h>

#define QUICKLY "--positions", "2000", "--milliseconds", "1"

static inline double number_in(const json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no number %s", key);
    return json_number_value(json_object_get(object, key));
}

static inline size_t table_bytes(const char *ending, const char *metric) {
    const char *dir = test_temp_dir();
    cr_assert_eq(run_sitb("generate", "--dir", dir, "--rules", "fairy", ending).status, 0);
    size_t size = 0;
    test_read_file(test_format("%s/fairy/%s.%s", dir, ending, metric), &size);
    return size;
}

static inline void expect_empty(const char *parent) {
    cr_expect_eq(rmdir(parent), 0, "something is left in %s", parent);
}

#endif
