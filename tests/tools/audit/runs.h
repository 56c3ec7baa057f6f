/* Running `sitb audit` and `sitb find`, for the tests of this folder. */
#ifndef SIT_TESTS_TOOLS_AUDIT_RUNS_H
#define SIT_TESTS_TOOLS_AUDIT_RUNS_H

#include "tests/support/scene.h"

#include <jansson.h>

static inline scene shared(const char *rules) { return (scene){test_tables_dir(), rules}; }

/* What an audit has to make goes into a new directory, in front of the shared tables. */
static inline scene beside_shared(const char *rules) {
    scene at = scene_new(rules);
    at.dir = test_format("%s:%s", at.dir, test_tables_dir());
    return at;
}

static inline char *output(run_result run) {
    cr_assert_eq(run.status, 0, "%s", run.err);
    return run.out;
}

static inline json_t *parse(run_result run) {
    json_t *report = json_loads(output(run), 0, NULL);
    cr_assert(report, "%s", run.out);
    return report;
}

#define find(rules, ...) output(scene_run(shared(rules), "find", __VA_ARGS__))

/* Not by strstr(), which a sanitizer makes read the whole text each time. */
static inline int times(const char *text, const char *part) {
    int count = 0;
    for (; *text; text++)
        count += *text == *part && strncmp(text, part, strlen(part)) == 0;
    return count;
}

#endif
