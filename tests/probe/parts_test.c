/* A set answers from files of parts, and follows them as they grow. */
#include "tests/probe/sets.h"
#include "tests/support/parts.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { WDL = 1 << SIT_WDL, DTM = 1 << SIT_DTM, DTZ = 1 << SIT_DTZ };

/* `left` has a bit for the side to move whose distances are not to be stored, if any. */
static void add_true_part(const char *dir, const char *rules, const char *fen, unsigned left) {
    test_part_files *opened =
        test_open_part_files((sit_generate_options){.dir = dir, .rules = sit_rules_builtin(rules)});
    sit_part part = test_part_of(fen);
    sit_metric first = opened->options.rules->move_rule_plies ? SIT_DTZ : SIT_DTM;
    for (sit_metric metric = first; metric > SIT_WDL; metric--) {
        sit_solved_part solved = test_true_part(test_tables_dir(), opened->options.rules, &part,
                                                metric, 1U << metric | (metric == first ? WDL : 0));
        for (int side = 0; side < 2; side++)
            solved.leaves[side] = left >> side & 1;
        test_add_parts(opened, metric, &solved, 1);
        test_free_part(&solved);
    }
    test_close_part_files(opened);
}

static sitb_set *open_dirs(const char *path, const char *rules, uint64_t flags) {
    sitb_set *set = NULL;
    ASSERT_OK(sitb_open(&(sitb_options){.path = path, .rules_name = rules, .flags = flags}, &set,
                        &error));
    return set;
}

static sitb_status status_of(sitb_set *set, const char *fen) {
    sitb_position position = position_of(set, fen);
    sitb_result result;
    return sitb_probe_result(set, &position, &result, NULL);
}

static void expect_same_answer(const sitb_answer *got, const sitb_answer *wanted, const char *fen) {
    cr_assert(got->result == wanted->result && got->dtm_plies == wanted->dtm_plies &&
                  got->dtz_plies == wanted->dtz_plies &&
                  got->dtm_at_clocks_plies == wanted->dtm_at_clocks_plies &&
                  got->drawn_by == wanted->drawn_by,
              "%s", fen);
}

static void expect_same_play(sitb_set *const sets[2], const sitb_position *position) {
    enum { PLIES = 12 };
    sitb_root roots[2];
    sitb_move lines[2][PLIES];
    size_t plies[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sitb_probe_root(sets[i], position, NULL, 0, &roots[i], &error));
        ASSERT_OK(sitb_probe_line(sets[i], position, NULL, 0, lines[i], PLIES, &plies[i], &error));
    }
    expect_same_answer(&roots[0].answer, &roots[1].answer, fen_of(position));
    for (int i = 0; i < roots[1].move_count; i++)
        expect_same_answer(&roots[0].moves[i].after, &roots[1].moves[i].after, fen_of(position));
    cr_assert(plies[0] == plies[1] && !memcmp(lines[0], lines[1], plies[0] * sizeof **lines), "%s",
              fen_of(position));
    sitb_result cached = SITB_UNKNOWN;
    ASSERT_OK(sitb_probe_result_cached(sets[0], position, &cached, &error));
    cr_assert_eq(cached, roots[1].answer.result);
}

/* A pawn on its last rank never leaves its part but to be taken or promoted. */
static void compare_with_whole(const char *rules, unsigned left_before, unsigned left_last) {
    partial_set partial = partial_set_make(rules);
    partial_set_link(&partial, "K?vK.*");
    partial_set_link(&partial, "KRvKF.*");
    add_true_part(partial.dir, rules, "4k3/8/8/8/8/8/1p6/R3K3 w", left_before);
    add_true_part(partial.dir, rules, "4k3/8/8/8/8/8/8/Rp2K3 w", left_last);
    sitb_set *sets[] = {partial_set_open(&partial), open_full_set(rules, 0)};
    const uint64_t squares = 0x4242000000004242;
    uint64_t seed = 3;
    for (int compared = 0; compared < 200;) {
        sitb_position position = random_position_of(sets[1], "KRvKP", &seed);
        if (!(position.pawns & squares))
            continue;
        position.halfmove_clock = (int[]){0, 85, 0, 96}[compared++ % 4];
        expect_same_play(sets, &position);
    }
    sitb_close(sets[0]);
    sitb_close(sets[1]);
}

Test(parts, answer_as_the_whole_table_does) {
    compare_with_whole("classic", 0, 0);
    compare_with_whole("fairy", 0, 0);
}

/* Black's pawn steps from a side that is stored or left, to one that is stored or left. */
Test(parts, that_store_one_side_do_so_too) {
    enum { WHITE = 1 << SIT_WHITE, BLACK = 1 << SIT_BLACK };
    compare_with_whole("classic", WHITE, WHITE);
    compare_with_whole("fairy", BLACK, WHITE);
    compare_with_whole("federation", WHITE, BLACK);
}

/* Whoever has the king on the lower square mates, in as many moves as his pawns' squares say. */
static sit_score made_up_score(void *context, const sit_position *position) {
    int moves = (int)(position->by_piece[SIT_PAWN] % 23) + *(const int *)context;
    bool wins = sit_king_square(position, position->to_move) <
                sit_king_square(position, sit_opponent(position->to_move));
    return (sit_score)(wins ? sit_win_in(2 * moves - 1) : sit_loss_in(2 * moves));
}

static void add_made_up_part(const char *dir, const char *fen, int least_moves) {
    test_part_files *opened = test_open_part_files(
        (sit_generate_options){.dir = dir, .rules = sit_rules_builtin("classic")});
    sit_part part = test_part_of(fen);
    sit_solved_part solved = test_score_part(&part, WDL | DTM, made_up_score, &least_moves);
    test_add_parts(opened, SIT_DTM, &solved, 1);
    test_free_part(&solved);
    test_close_part_files(opened);
}

static int dtm_of(sitb_set *set, const char *fen) {
    sitb_position position = position_of(set, fen);
    return answer_of(set, &position).dtm_plies;
}

#define ONE "4k3/8/pppp4/8/8/PPPPP3/8/F3K3 w"
#define ONE_TURNED "3k3f/8/3ppppp/8/8/4PPPP/8/3K4 b"
#define OTHER "4k3/8/pppp4/8/P7/1PPPP3/8/F3K3 w"
#define FILES "%s/classic/KFPPPPPvKPPPP"

Test(parts, twelve_men_are_found_either_way_round_and_are_no_table) {
    const char *dir = test_temp_dir();
    add_made_up_part(dir, ONE, 1);
    add_made_up_part(dir, "4k3/8/p7/8/8/P7/8/4K3 w", 1);
    sitb_set *set = open_dirs(dir, "classic", 0);
    cr_expect_gt(dtm_of(set, ONE), 0);
    cr_expect_eq(dtm_of(set, ONE_TURNED), dtm_of(set, ONE));
    sitb_position other = position_of(set, OTHER);
    sitb_result result;
    sitb_error why;
    cr_expect_eq(sitb_probe_result(set, &other, &result, &why), SITB_MISSING);
    cr_expect(strstr(why.message, "KFPPPPPvKPPPP.wdl has parts of its ending"), "%s", why.message);
    size_t tables = 1;
    ASSERT_OK(sitb_list_tables(set, NULL, 0, &tables, &error));
    cr_expect_eq(tables, 0);
    cr_expect_eq(sitb_most_men(set), 0);
    cr_expect_eq(sitb_most_men_with_parts(set), 12);
    sitb_close(set);
}

Test(parts, that_come_later_are_found_and_the_cache_stays) {
    for (uint64_t flags = 0; flags <= SITB_REMEMBER_MISSES; flags++) {
        const char *dirs[] = {test_temp_dir(), test_temp_dir()};
        sitb_set *set = open_dirs(test_format("%s:%s", dirs[0], dirs[1]), "classic", flags);
        cr_expect_eq(status_of(set, ONE), SITB_MISSING);
        const char *const fens[] = {ONE, OTHER, "4k3/8/pppp4/P7/8/1PPPP3/8/F3K3 w"};
        for (int i = 0; i < 3; i++) {
            cr_expect_eq(status_of(set, fens[i]), SITB_MISSING);
            add_made_up_part(dirs[i < 2], fens[i], 1);
            cr_expect_eq(status_of(set, fens[i]), flags ? SITB_MISSING : SITB_OK);
            if (flags)
                ASSERT_OK(sitb_look_again(set, &error));
            cr_expect_eq(status_of(set, fens[i]), SITB_OK);
            sitb_position first = position_of(set, ONE);
            sitb_result result;
            cr_expect_eq(sitb_probe_result_cached(set, &first, &result, NULL), SITB_OK);
        }
        sitb_close(set);
    }
}

static void damage_last_block(const char *path) {
    size_t size = 0;
    char *bytes = test_read_file(path, &size);
    bytes[size - 5] ^= 1;
    test_write_file(path, bytes, size);
}

Test(parts, damage_is_named_and_a_later_entry_mends_it) {
    const char *dir = test_temp_dir();
    const char *fen = "7k/8/pppp4/8/8/PPPPP3/8/4K2F b";
    const char *last = "4k2F/8/pppp4/8/8/PPPPP3/8/4K3 b";
    add_made_up_part(dir, fen, 1);
    add_made_up_part(dir, last, 1);
    damage_last_block(test_format(FILES ".wdl", dir));
    sitb_set *set = open_dirs(dir, "classic", SITB_REMEMBER_MISSES);
    cr_expect_eq(status_of(set, fen), SITB_OK);
    sitb_position position = position_of(set, last);
    sitb_result result;
    sitb_error why;
    cr_expect_eq(sitb_probe_result(set, &position, &result, &why), SITB_CORRUPT);
    cr_expect(strstr(why.message, "KFPPPPPvKPPPP.wdl: in the part KFPPPPPvKPPPP with Pa3, Pb3"),
              "%s", why.message);
    add_made_up_part(dir, last, 1);
    cr_expect_eq(status_of(set, last), SITB_OK);
    sitb_close(set);
}

Test(parts, a_file_that_is_made_anew_or_removed_is_followed) {
    const char *dir = test_temp_dir();
    add_made_up_part(dir, ONE, 1);
    sitb_set *set = open_dirs(dir, "classic", SITB_REMEMBER_MISSES);
    int dtm = dtm_of(set, ONE);
    cr_assert_eq(unlink(test_format(FILES ".wdl", dir)) + unlink(test_format(FILES ".dtm", dir)),
                 0);
    add_made_up_part(dir, OTHER, 1);
    add_made_up_part(dir, ONE, 2);
    cr_expect_eq(status_of(set, "4k2F/8/pppp4/8/8/PPPPP3/8/4K3 b"), SITB_OK);
    ASSERT_OK(sitb_look_again(set, &error));
    cr_expect_eq(dtm_of(set, ONE), dtm + 2);
    cr_assert_eq(unlink(test_format(FILES ".wdl", dir)), 0);
    cr_expect_eq(status_of(set, OTHER), SITB_MISSING);
    sitb_close(set);
}

static int count_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

Test(parts, a_file_that_is_kept_open_gives_way_to_a_copy_that_has_grown) {
    const char *dir = test_temp_dir();
    const char *path = test_format(FILES ".wdl", dir);
    add_made_up_part(dir, ONE, 1);
    sitb_set *set = open_dirs(dir, "classic", 0);
    int descriptors = count_descriptors();
    cr_expect_eq(status_of(set, ONE), SITB_OK);
    cr_expect_eq(count_descriptors(), descriptors + 1);
    size_t size = 0;
    const char *bytes = test_read_file(path, &size);
    test_write_file(test_format("%s.copy", path), bytes, size);
    cr_assert_eq(rename(test_format("%s.copy", path), path), 0);
    add_made_up_part(dir, OTHER, 1);
    cr_expect_eq(status_of(set, OTHER), SITB_OK);
    cr_expect_eq(status_of(set, "4k3/8/pppp4/8/8/PPPPP3/8/F3K3 b"), SITB_OK);
    ASSERT_OK(sitb_look_again(set, &error));
    cr_expect_eq(count_descriptors(), descriptors);
    sitb_close(set);
}

Test(parts, a_whole_table_wins_wherever_it_is_and_may_take_their_place) {
    const char *fen = "4k3/8/p7/8/8/P7/8/4K3 w";
    const char *dir = test_temp_dir();
    add_made_up_part(dir, fen, 1);
    sitb_set *set = open_dirs(test_format("%s:%s", dir, test_tables_dir()), "classic", 0);
    sitb_position position = position_of(set, fen);
    cr_expect_eq(result_of(set, &position), SITB_DRAW);
    sitb_close(set);

    set = open_dirs(dir, "classic", SITB_REMEMBER_MISSES);
    cr_expect_neq(result_of(set, &position), SITB_DRAW);
    const char *path = test_format("%s/classic/KPvKP.wdl", dir);
    cr_assert_eq(unlink(path), 0);
    cr_assert_eq(symlink(test_format("%s/classic/KPvKP.wdl", test_tables_dir()), path), 0);
    position.side_to_move = SITB_BLACK;
    ASSERT_OK(sitb_look_again(set, &error));
    cr_expect_eq(result_of(set, &position), SITB_DRAW);
    sitb_close(set);
}

typedef struct {
    sitb_set *set;
    sitb_position positions[8];
    atomic_int added;
    atomic_int faults;
} growth;

static void *probe_while_growing(void *context) {
    growth *shared = context;
    for (int round = 0, added = 0; added < 8; round++) {
        added = shared->added;
        sitb_answer answer;
        sitb_status status =
            sitb_probe_distances(shared->set, &shared->positions[round % 8], &answer, NULL);
        shared->faults += round % 8 < added ? status != SITB_OK || answer.dtm_plies <= 0
                                            : status != SITB_OK && status != SITB_MISSING;
    }
    return NULL;
}

Test(parts, threads_read_a_file_while_it_grows) {
    const char *dir = test_temp_dir();
    static const char *const ranks[] = {"P7", "1P6", "2P5", "3P4", "4P3", "5P2", "6P1", "7P"};
    growth shared = {.set = open_dirs(dir, "classic", 0)};
    const char *fens[8];
    for (int i = 0; i < 8; i++) {
        fens[i] = test_format("4k3/8/pppp4/8/%s/PPPP4/8/4K3 w", ranks[i]);
        shared.positions[i] = position_of(shared.set, fens[i]);
    }
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, probe_while_growing, &shared), 0);
    for (; shared.added < 8; shared.added++)
        add_made_up_part(dir, fens[shared.added], 1);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    cr_expect_eq(shared.faults, 0);
    sitb_close(shared.set);
}

Test(parts, the_quick_way_to_a_canonical_part_agrees_with_the_plain_one) {
    const char *const endings[] = {"KFPvKFP", "KFvKF", "KPPvKPP", "KRFPvKP", "KRvKR", "KNFPPvKFP"};
    uint64_t seed = 9;
    for (size_t i = 0; i < 6000; i++) {
        sit_material material = test_material(endings[i % COUNT_OF(endings)]);
        bool swapped = test_random(&seed, 2) && !sit_sides_are_alike(material);
        sit_position position =
            test_random_position(&seed, swapped ? sit_material_swapped(material) : material);
        sit_part plain = sit_part_of(&position);
        sit_part canonical = sit_part_canonical(&plain);
        sit_part quick;
        int turn = sit_canonical_part_of(&position, &material, swapped, &quick);
        cr_assert(turn == sit_part_canonical_turn(&plain) && sit_part_equal(&quick, &canonical));
    }
}
