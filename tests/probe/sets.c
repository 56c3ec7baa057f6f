#include "tests/probe/sets.h"

#include "core/fen.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sitb_set *open_set(const char *dir, const char *rules, size_t cache_bytes) {
    sitb_set *set = NULL;
    sitb_options options = {.path = dir, .rules_name = rules, .cache_bytes = cache_bytes};
    ASSERT_OK(sitb_open(&options, &set, &error));
    return set;
}

sitb_set *open_full_set(const char *rules, size_t cache_bytes) {
    return open_set(test_tables_dir(), rules, cache_bytes);
}

partial_set partial_set_make(const char *rules) {
    partial_set partial = {.dir = test_format("%s/a စစ်တုရင် set", test_temp_dir()), .rules = rules};
    cr_assert_eq(mkdir(partial.dir, 0700), 0);
    cr_assert_eq(mkdir(test_format("%s/%s", partial.dir, rules), 0700), 0);
    return partial;
}

void partial_set_link(const partial_set *partial, const char *pattern) {
    const char *dir = test_keep(realpath(test_tables_dir(), NULL));
    glob_t found;
    cr_assert_eq(glob(test_format("%s/%s/%s", dir, partial->rules, pattern), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *file = found.gl_pathv[i];
        cr_assert_eq(symlink(file, test_format("%s%s", partial->dir, file + strlen(dir))), 0);
    }
    globfree(&found);
}

const char *partial_set_copy(const partial_set *partial, const char *source, const char *name) {
    size_t size = 0;
    const char *bytes = test_read_file(test_format("%s/%s", test_tables_dir(), source), &size);
    const char *path = test_format("%s/%s/%s", partial->dir, partial->rules, name);
    /* Writing through a link would change the shared tables. */
    unlink(path);
    test_write_file(path, bytes, size);
    return path;
}

sitb_set *partial_set_open(const partial_set *partial) {
    return open_set(partial->dir, partial->rules, 0);
}

sitb_position position_of(const sitb_set *set, const char *fen) {
    sitb_position position;
    ASSERT_OK(sitb_parse_fen(set, fen, &position, &error));
    return position;
}

const char *fen_of(const sitb_position *position) {
    static char fen[SITB_FEN_BYTES];
    ASSERT_OK(sitb_write_fen(position, fen, &error));
    return fen;
}

sitb_position random_position_of(const sitb_set *set, const char *material, uint64_t *seed) {
    sit_position position = test_random_position(seed, test_material(material));
    if (test_random(seed, 2))
        position = sit_position_color_swapped(&position);
    char fen[SIT_FEN_BYTES];
    return position_of(set, sit_fen_write_position(&position, fen));
}

sitb_result result_of(sitb_set *set, const sitb_position *position) {
    sitb_result result = SITB_UNKNOWN;
    ASSERT_OK(sitb_probe_result(set, position, &result, &error));
    return result;
}

sitb_answer answer_of(sitb_set *set, const sitb_position *position) {
    sitb_answer answer;
    ASSERT_OK(sitb_probe_distances(set, position, &answer, &error));
    return answer;
}

sitb_position position_after(const sitb_set *set, sitb_position position, sitb_move move) {
    ASSERT_OK(sitb_play(set, &position, move, &error));
    return position;
}
