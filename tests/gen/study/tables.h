/* Tables and threads for the tests of this folder. */
#ifndef SIT_TESTS_GEN_STUDY_TABLES_H
#define SIT_TESTS_GEN_STUDY_TABLES_H

#include "gen/study/scan.h"
#include "tests/support/scene.h"
#include "tools/cli/rule_file.h"

static inline sit_material material_of(const char *name) {
    sit_material material;
    cr_assert_eq(sit_material_parse(name, &material, NULL), SIT_OK);
    return material;
}

static inline sit_pool *pool_of(int threads) {
    sit_pool *pool = NULL;
    cr_assert_eq(sit_pool_new(threads, NULL, &pool, NULL), SIT_OK);
    return pool;
}

/* `rules` is a built-in name, or the text of a rule file, under which `material` is made. */
static inline sit_set *set_of(const char *rules, const char *material) {
    scene at = {test_tables_dir(), rules};
    if (!sit_rules_builtin(rules)) {
        at = scene_new(rules);
        scene_make(at, material);
    }
    sit_rules loaded;
    sit_set *set = NULL;
    cr_assert_eq(rule_set_load(at.rules, &loaded, NULL), SIT_OK);
    cr_assert_eq(sit_set_open(at.dir, &loaded, 0, &set, NULL), SIT_OK);
    return set;
}

#endif
