/* Whatever happens to a file, before it is opened or after, a probe is right or fails. */
#include "core/fen.h"
#include "tables/file/paths.h"
#include "tests/robust/harm.h"
#include "tests/robust/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Between them: each metric and block method, both layouts, like men, and files of one side. */
static const char *const names[] = {"KRvK.wdl",  "KRvK.dtm",  "KSvK.wdl",  "KSvK.dtm",
                                    "KFvK.wdl",  "KPvK.wdl",  "KRRvK.wdl", "KRRvK.dtm",
                                    "KRvKR.wdl", "KRvKR.dtm", "KRvKR.dtz"};

enum { FILES = COUNT_OF(names), ROUNDS = THOROUGH ? 72 : 2, AIMED_PROBES = 8, RANDOM_PROBES = 4 };

typedef struct {
    sitb_position position; /* no men if the block has no legal position */
    sitb_answer answer;
} question;

typedef struct {
    const char *path;
    table_anatomy file, other_rules;
    question *questions; /* by block */
} victim;

typedef struct {
    size_t right, refused;
} outcomes;

static sitb_set *open_site(site at) {
    sitb_set *set = NULL;
    sitb_options options = {.path = at.dir, .rules_name = at.rules, .cache_bytes = 4 << 20};
    ASSERT_OK(sitb_open(&options, &set, &error));
    return set;
}

/* A position of the block, and a decisive one if a few tries find it, since only those read DTZ. */
static question find_question(sitb_set *set, const sit_header *header, uint32_t block,
                              uint64_t *seed) {
    sit_color side = block >= sit_header_blocks_before(header, SIT_BLACK);
    const sit_coding *coding = &header->coding[side];
    block -= sit_header_blocks_before(header, (int)side);
    int king[2];
    sit_chunk_kings(&coding->layout, block / sit_chunk_blocks(coding), king);
    size_t first = (size_t)(block % sit_chunk_blocks(coding)) << coding->block_bits;
    question found = {0};
    for (int tries = 0; tries < 16 && found.answer.result == SITB_DRAW; tries++) {
        size_t index = first + test_random(seed, 1U << coding->block_bits);
        sit_position position = sit_position_at(&coding->layout, king, index, side);
        char fen[SIT_FEN_BYTES];
        if (sit_position_check(&position, NULL) != SIT_OK ||
            !sit_material_equal(sit_position_material(&position), header->material))
            continue;
        cr_assert(
            !sitb_parse_fen(set, sit_fen_write_position(&position, fen), &found.position, NULL) &&
            !sitb_probe_distances(set, &found.position, &found.answer, NULL));
    }
    return found;
}

static victim victim_new(site at, const char *name, uint64_t *seed) {
    victim made = {.path = site_file(at, name)};
    cr_assert(anatomy_read(made.path, &made.file));
    /* Only `fairy` has DTZ. */
    const char *stand_in = made.file.header.metric == SIT_DTZ ? "KRvKR.dtm" : name;
    cr_assert(
        anatomy_read(test_format("%s/classic/%s", test_tables_dir(), stand_in), &made.other_rules));
    made.questions = test_keep(calloc(made.file.blocks, sizeof(question)));
    sitb_set *set = open_site(at);
    for (uint32_t block = 0; block < made.file.blocks; block++)
        made.questions[block] = find_question(set, &made.file.header, block, seed);
    sitb_close(set);
    return made;
}

static void victim_free(victim *done) {
    anatomy_release(&done->file);
    anatomy_release(&done->other_rules);
}

static bool same_answer(const sitb_answer *a, const sitb_answer *b) {
    return a->result == b->result && a->fresh_result == b->fresh_result &&
           a->dtm_plies == b->dtm_plies && a->dtz_plies == b->dtz_plies &&
           a->drawn_by == b->drawn_by;
}

static void ask(sitb_set *set, const victim *target, uint32_t block, outcomes *seen) {
    const question *asked = &target->questions[block];
    if (!asked->position.kings)
        return;
    sitb_answer answer = {.dtm_plies = 12345};
    sitb_error error;
    sitb_status status = sitb_probe_distances(set, &asked->position, &answer, &error);
    bool named = status != SITB_OK && strstr(error.message, target->path);
    bool explained =
        named && (status == SITB_SYSTEM ? access(target->path, F_OK) != 0
                                        : status == SITB_CORRUPT || status == SITB_WRONG_RULES);
    if (status == SITB_OK ? !same_answer(&answer, &asked->answer)
                          : !explained || answer.dtm_plies != 12345)
        cr_assert_fail("%s, %s: %s", target->path, fen_of(&asked->position),
                       status ? error.message : "a wrong answer");
    ++*(status == SITB_OK ? &seen->right : &seen->refused);
}

static bool differs(const table_anatomy *file, const sit_buffer *now, size_t first, size_t end) {
    return end > now->size || memcmp(file->bytes + first, now->data + first, end - first) != 0;
}

/* Asks where the bytes have changed, and elsewhere at random. */
static void ask_around(sitb_set *set, const victim *target, const sit_buffer *now, uint64_t *seed,
                       outcomes *seen) {
    const table_anatomy *file = &target->file;
    uint32_t start = test_random(seed, file->blocks);
    for (uint32_t i = 0, aimed = 0; i < file->blocks && aimed < AIMED_PROBES; i++) {
        uint32_t block = (start + i) % file->blocks;
        size_t entry = file->index_offset + block * file->header.index_width;
        if (differs(file, now, entry, entry + 2 * file->header.index_width) ||
            differs(file, now, anatomy_block_offset(file, block),
                    anatomy_block_offset(file, block + 1))) {
            ask(set, target, block, seen);
            aimed++;
        }
    }
    for (int i = 0; i < RANDOM_PROBES; i++)
        ask(set, target, test_random(seed, file->blocks), seen);
}

/* A set that has the file open. */
static sitb_set *open_and_use(site at, const victim *target) {
    sitb_set *set = open_site(at);
    outcomes seen = {0};
    uint32_t block = 0;
    while (block + 1 < target->file.blocks && target->questions[block].answer.result == SITB_DRAW)
        block++;
    ask(set, target, block, &seen);
    cr_assert(seen.right && !seen.refused);
    return set;
}

static void try_damage(site at, const victim *target, const sit_buffer *damaged, uint64_t *seed,
                       outcomes *seen) {
    sitb_set *earlier = open_and_use(at, target);
    test_write_file(target->path, damaged->size ? damaged->data : (const void *)"", damaged->size);
    sitb_set *later = open_site(at);
    ask_around(earlier, target, damaged, seed, seen);
    ask_around(later, target, damaged, seed, seen);
    sitb_close(earlier);
    sitb_close(later);
    run_result verdict = assert_status(site_run(at, "verify", "--quick", "--threads", "1"), 1);
    assert_has(verdict.err, target->path);
    assert_has(verdict.out, " 1 damaged");
    test_write_file(target->path, target->file.bytes, target->file.size);
}

static site site_with_victims(void) {
    site at = site_new("fairy");
    site_copy(at, "K{R,S,F,P,RR}vK.*");
    site_copy(at, "KRvKR.*");
    return at;
}

Test(damage, no_harm_to_a_file_gives_a_wrong_answer_or_escapes_verify,
     .timeout = THOROUGH ? 3600 : 600) {
    site at = site_with_victims();
    uint64_t seed = 7;
    victim victims[FILES];
    for (size_t i = 0; i < FILES; i++)
        victims[i] = victim_new(at, names[i], &seed);
    sit_buffer damaged = {0};
    outcomes all = {0};
    for (harm kind = 0; kind < HARMS; kind++) {
        outcomes seen = {0};
        for (size_t i = 0; i < (size_t)ROUNDS * FILES; i++) {
            const victim *target = &victims[i % FILES];
            const victim *other = &victims[(i + 1 + test_random(&seed, FILES - 1)) % FILES];
            harm_apply(kind, (harm_target){&target->file, &other->file, &target->other_rules},
                       &seed, &damaged);
            try_damage(at, target, &damaged, &seed, &seen);
        }
        cr_assert_geq(seen.refused, (size_t)ROUNDS * FILES, "harm %d was hardly met", kind);
        all = (outcomes){all.right + seen.right, all.refused + seen.refused};
    }
    assert_status(site_run(at, "verify", "--quick"), 0);
    printf("%d damages: %zu right answers, %zu errors\n", HARMS * ROUNDS * FILES, all.right,
           all.refused);
    free(damaged.data);
    for (size_t i = 0; i < FILES; i++)
        victim_free(&victims[i]);
}

static outcomes ask_all(sitb_set *set, const victim *target) {
    outcomes seen = {0};
    for (uint32_t block = 0; block < target->file.blocks; block++)
        ask(set, target, block, &seen);
    return seen;
}

static void rename_over(const victim *target, const table_anatomy *file) {
    const char *path = test_format("%s.new", target->path);
    test_write_file(path, file->bytes, file->size);
    cr_assert_eq(rename(path, target->path), 0);
}

Test(damage, an_open_file_outlives_its_name) {
    site at = site_with_victims();
    victim target = victim_new(at, "KRvK.dtm", &(uint64_t){1});
    sitb_set *set = open_and_use(at, &target);
    rename_over(&target, &target.other_rules);
    cr_assert_eq(ask_all(set, &target).refused, 0);
    sitb_close(set);
    victim_free(&target);
}

Test(damage, an_index_of_results_is_remembered_only_while_it_proves_right) {
    site at = site_with_victims();
    victim target = victim_new(at, "KRvKR.wdl", &(uint64_t){1});
    const table_anatomy *file = &target.file;
    /* Each entry is the next block's, so that only the checksums can tell. */
    uint8_t *shifted = memcpy(test_keep(malloc(file->size)), file->bytes, file->size);
    size_t width = file->header.index_width;
    memmove(shifted + file->index_offset, shifted + file->index_offset + width,
            file->blocks * width);
    sitb_set *set = NULL;
    sitb_options options = {.path = at.dir, .rules_name = at.rules, .cache_bytes = 1};
    ASSERT_OK(sitb_open(&options, &set, &error));
    test_write_file(target.path, shifted, file->size);
    cr_assert_gt(ask_all(set, &target).refused, file->blocks / 2);
    test_write_file(target.path, file->bytes, file->size);
    cr_assert_eq(ask_all(set, &target).refused, 0);
    test_write_file(target.path, shifted, file->size);
    cr_assert_eq(ask_all(set, &target).refused, 0);
    sitb_close(set);
    victim_free(&target);
}

/* Past its share of file descriptors, a set opens a file by name for each block. */
Test(damage, a_file_that_is_not_held_open_may_be_replaced_or_deleted) {
    site at = site_with_victims();
    victim target = victim_new(at, "KRvK.dtm", &(uint64_t){1});
    site_copy(at, "K{NvK,?vKF,NvKN}.wdl");
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_NOFILE, &usual), 0);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, usual.rlim_max}), 0);
    sitb_set *set = open_site(at);
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &usual), 0);
    uint64_t seed = 2;
    const char *const endings[] = {"KSvK",  "KPvK",  "KFvK",  "KNvK",
                                   "KFvKF", "KNvKF", "KNvKN", "KSvKF"};
    for (size_t i = 0; i < 40 * COUNT_OF(endings); i++) {
        sitb_position position = random_position_of(set, endings[i / 40], &seed);
        result_of(set, &position);
    }
    ask(set, &target, target.file.blocks / 3, &(outcomes){0});
    rename_over(&target, &target.other_rules);
    cr_assert_gt(ask_all(set, &target).refused, 0);
    cr_assert_eq(unlink(target.path), 0);
    sitb_position won = position_of(set, "8/8/8/4k3/8/8/1K6/R7 w - 32 1 1");
    sitb_result result = SITB_UNKNOWN;
    cr_assert_eq(sitb_probe_result(set, &won, &result, NULL), SITB_MISSING);
    rename_over(&target, &target.file);
    cr_assert_eq(ask_all(set, &target).refused, 0);
    sitb_close(set);
    victim_free(&target);
}
