/* A directory and a rule set, to run commands in. */
#ifndef SIT_TESTS_SUPPORT_SCENE_H
#define SIT_TESTS_SUPPORT_SCENE_H

#include "tests/support/files.h"
#include "tests/support/run.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    const char *dir;
    const char *rules;
} scene;

/* `rules` is a built-in name, or the text of a rule file. */
scene scene_new(const char *rules);
/* The path of "KRvK.wdl", say. */
const char *scene_file(scene at, const char *name);

#define scene_run(at, ...) run_sitb(__VA_ARGS__, "--dir", (at).dir, "--rules", (at).rules)
#define scene_make(at, ...) cr_assert_eq(scene_run(at, "generate", __VA_ARGS__).status, 0)

#define expect_status(run, wanted)                                                                 \
    cr_expect_eq((run).status, wanted, "status %d:\n%s%s", (run).status, (run).out, (run).err)
#define expect_text(text, part) cr_expect(strstr(text, part), "no '%s' in:\n%s", part, text)

#endif
