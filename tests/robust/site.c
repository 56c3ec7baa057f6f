#include "tests/robust/site.h"

#include "tables/file/paths.h"
#include "tools/cli/rule_file.h"

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

site site_new(const char *rules) {
    site at = {.dir = test_format("%s/Nu's စစ်တုရင် $HOME", test_temp_dir()), .rules = rules};
    cr_assert_eq(mkdir(at.dir, 0700), 0);
    if (strchr(rules, '=')) {
        at.rules = test_format("%s/ကိုယ်ပိုင် rules.ini", at.dir);
        test_write_file(at.rules, rules, strlen(rules));
    }
    sit_rules loaded;
    char folder[SIT_FOLDER_BYTES];
    cr_assert_eq(rule_set_load(at.rules, &loaded, NULL), SIT_OK);
    at.folder = test_format("%s/%s", at.dir, sit_rules_folder(&loaded, folder));
    cr_assert_eq(mkdir(at.folder, 0700), 0);
    return at;
}

const char *site_file(site at, const char *name) { return test_format("%s/%s", at.folder, name); }

static glob_t find(const char *pattern) {
    glob_t found = {0};
    int outcome = glob(pattern, GLOB_BRACE, NULL, &found);
    cr_assert(outcome == 0 || outcome == GLOB_NOMATCH);
    return found;
}

void site_copy(site at, const char *pattern) {
    glob_t found = find(test_format("%s/%s/%s", test_tables_dir(), at.rules, pattern));
    cr_assert_gt(found.gl_pathc, 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        const char *bytes = test_read_file(found.gl_pathv[i], &size);
        test_write_file(site_file(at, basename(found.gl_pathv[i])), bytes, size);
    }
    globfree(&found);
}

void site_clear(site at) {
    glob_t found = find(site_file(at, "*"));
    for (size_t i = 0; i < found.gl_pathc; i++)
        cr_assert_eq(remove(found.gl_pathv[i]), 0);
    globfree(&found);
}

void site_flip(site at, const char *name, size_t offset) {
    size_t size = 0;
    char *bytes = test_read_file(site_file(at, name), &size);
    cr_assert_lt(offset, size);
    bytes[offset] ^= 2;
    test_write_file(site_file(at, name), bytes, size);
}

const char *site_listing(site at) {
    glob_t found = find(site_file(at, "*"));
    const char *listing = "";
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        const char *bytes = test_read_file(found.gl_pathv[i], &size);
        listing = test_format("%s%s %016" PRIx64 "\n", listing, basename(found.gl_pathv[i]),
                              XXH3_64bits(bytes, size));
    }
    globfree(&found);
    return listing;
}

bool listing_is_within(const char *part, const char *whole) {
    for (size_t length = 0; *part; part += length) {
        length = strcspn(part, "\n") + 1;
        if (!memmem(whole, strlen(whole), part, length))
            return false;
    }
    return true;
}

void run_printed(const char *command) {
    const char *script = test_format("PATH=$0:$PATH; %.*s", (int)strcspn(command, "\n"), command);
    assert_status(run_program(NULL, (const char *[]){"sh", "-c", script, TEST_BUILD_DIR, NULL}), 0);
}

run_result assert_status(run_result run, int status) {
    cr_assert_eq(run.status, status, "status %d, not %d:\n%.999s%s", run.status, status, run.out,
                 run.err);
    return run;
}

void assert_has(const char *text, const char *part) {
    cr_assert(strstr(text, part), "no '%s' in:\n%s", part, text);
}
