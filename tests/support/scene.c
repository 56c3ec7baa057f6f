#include "tests/support/scene.h"

#include "tables/file/paths.h"
#include "tools/cli/rule_file.h"

scene scene_new(const char *rules) {
    scene made = {test_temp_dir(), rules};
    if (strchr(rules, '=')) {
        made.rules = test_format("%s/own.ini", made.dir);
        test_write_file(made.rules, rules, strlen(rules));
    }
    return made;
}

const char *scene_file(scene at, const char *name) {
    sit_rules rules;
    cr_assert_eq(rule_set_load(at.rules, &rules, NULL), SIT_OK);
    char folder[SIT_FOLDER_BYTES];
    return test_format("%s/%s/%s", at.dir, sit_rules_folder(&rules, folder), name);
}
