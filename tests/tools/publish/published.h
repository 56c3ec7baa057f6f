/* Sets that have been published. */
#ifndef SIT_TESTS_TOOLS_PUBLISH_PUBLISHED_H
#define SIT_TESTS_TOOLS_PUBLISH_PUBLISHED_H

#include "tests/support/scene.h"

static inline run_result publish(scene at) {
    run_result run = scene_run(at, "publish");
    cr_assert_eq(run.status, 0, "%s", run.err);
    return run;
}

static inline scene published_three_men(const char *rules) {
    scene at = scene_new(rules);
    scene_make(at, "--men", "3");
    publish(at);
    return at;
}

/* `share` is of the parts of KFPvK, such as "1/2". */
static inline void add_parts(scene at, const char *share) {
    scene_make(at, "--whole-men=3", "--share", share, "KFPvK");
}

/* Runs a script in the rule set's folder. */
static inline run_result in_folder(scene at, const char *script) {
    return run_program(NULL, (const char *[]){"sh", "-c", test_format("cd \"$0\" && %s", script),
                                              scene_file(at, ""), NULL});
}

#endif
