#include "tests/support/parts.h"

#include "gen/store/work_files.h"
#include "probe/scores.h"
#include "tables/file/part_file.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

#define SUCCEED(call) cr_assert_eq(call, SIT_OK, "%s", error.message)

bool test_is_file_of_parts(const char *path) {
    sit_error error;
    bool of_parts = false;
    SUCCEED(sit_ask_if_of_parts(path, &of_parts, &error));
    return of_parts;
}

test_part_files *test_open_part_files(sit_generate_options options) {
    test_part_files *opened = calloc(1, sizeof *opened);
    sit_error error;
    opened->options = options;
    SUCCEED(sit_kernels_choose(options.isa, &opened->kernels, &error));
    SUCCEED(sit_pool_new(options.threads ? options.threads : 1, NULL, &opened->pool, &error));
    SUCCEED(sit_part_files_open(&opened->options, opened->kernels, opened->pool, &opened->files,
                                &error));
    return opened;
}

void test_close_part_files(test_part_files *opened) {
    sit_part_files_close(opened->files);
    sit_pool_free(opened->pool);
    free(opened);
}

sit_part test_part_of(const char *fen) {
    sit_position position = test_state("classic", fen).position;
    sit_part part = sit_part_of(&position);
    return sit_part_canonical(&part);
}

sit_score_room *test_score_room(void) {
    static sit_score_room room;
    if (!room.pages) {
        const sit_kernels *kernels = NULL;
        sit_error error;
        SUCCEED(sit_kernels_choose(NULL, &kernels, &error));
        sit_score_room_open(&room, kernels, sit_page_store_new(), UINT64_MAX);
    }
    return &room;
}

sit_score test_part_score(const sit_part_scores *scores, const sit_position *position) {
    _Alignas(64) sit_score room[SIT_SLICE_POSITIONS];
    sit_slice_scores kept =
        sit_part_scores_rows(scores, sit_slice_of(&scores->index, position), room);
    int row = sit_king_square(position, SIT_BLACK);
    if (!(kept.rows >> row & 1))
        return SIT_SCORE_DRAW;
    return sit_kept_row(&kept, row)[sit_king_square(position, SIT_WHITE)];
}

static void score_slice(sit_part_scores *scores, uint32_t slice, test_scorer *scorer,
                        void *context) {
    _Alignas(64) sit_score every[SIT_SLICE_POSITIONS] = {0};
    sit_position men;
    uint64_t legal[64];
    if (!sit_slice_men(&scores->index, slice, &men))
        return;
    sit_safe_places(&men, sit_opponent(scores->side), legal);
    men.to_move = scores->side;
    for (int row = 0; row < 64; row++)
        while (legal[row]) {
            int place = sit_pop(&legal[row]);
            sit_position position = men;
            sit_put(&position, SIT_BLACK, SIT_KING, row);
            sit_put(&position, SIT_WHITE, SIT_KING, place);
            every[64 * row + place] = scorer(context, &position);
            if (!sit_part_scores_count(scores, every[64 * row + place], 1,
                                       (uint64_t)slice * SIT_SLICE_POSITIONS + 64 * (uint64_t)row +
                                           (uint64_t)place))
                cr_assert_fail("out of memory");
        }
    sit_error error;
    if (sit_part_scores_set(scores, slice, every, &error) != SIT_OK)
        cr_assert_fail("%s", error.message);
}

sit_solved_part test_score_part(const sit_part *part, unsigned metrics, test_scorer *scorer,
                                void *context) {
    sit_solved_part solved = {.metrics = metrics};
    sit_error error;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        sit_part_scores *scores = &solved.side[side];
        SUCCEED(sit_part_scores_open(scores, test_score_room(), part, side, SIT_DTZ, &error));
        for (uint32_t slice = 0; slice < scores->index.slices; slice++)
            score_slice(scores, slice, scorer, context);
    }
    return solved;
}

typedef struct {
    sit_set *set;
    sit_metric metric;
} truth;

static sit_score true_score(void *context, const sit_position *position) {
    const truth *from = context;
    sit_prober prober;
    sit_prober_init(&prober, from->set, NULL);
    const sit_ending_slot *slot = sit_endings_find(&from->set->endings, position);
    sit_score score = SIT_SCORE_NONE;
    sit_status status = sit_probe_score(&prober, slot, position,
                                        from->metric == SIT_DTM ? SIT_DTM : SIT_WDL, &score);
    if (status == SIT_OK && from->metric == SIT_DTZ && sit_has_plies(score)) {
        int plies = 0;
        status = sit_probe_dtz(&prober, slot, position, score, &plies);
        score = (sit_score)(sit_is_win(score) ? sit_win_in(plies) : sit_loss_in(plies));
    }
    if (status != SIT_OK)
        cr_assert_fail("a whole table does not answer");
    return score;
}

sit_solved_part test_true_part(const char *dir, const sit_rules *rules, const sit_part *part,
                               sit_metric metric, unsigned metrics) {
    truth from = {NULL, metric};
    sit_error error;
    SUCCEED(sit_set_open(dir, rules, 0, &from.set, &error));
    sit_solved_part solved = test_score_part(part, metrics, true_score, &from);
    sit_set_close(from.set);
    return solved;
}

void test_free_part(sit_solved_part *part) {
    sit_part_scores_close(&part->side[SIT_WHITE]);
    sit_part_scores_close(&part->side[SIT_BLACK]);
}

uint64_t test_add_parts(test_part_files *opened, sit_metric solved, const sit_solved_part *parts,
                        size_t count) {
    sit_work work = {opened->options.dir, opened->options.rules, parts->side->index.part.material};
    sit_lock lock;
    bool taken = false;
    uint64_t bytes = 0;
    sit_error error;
    SUCCEED(sit_lock_try(&lock, &work, &taken, &error));
    cr_assert(taken);
    SUCCEED(sit_part_files_begin(opened->files, work.material, &error));
    SUCCEED(sit_part_files_add(opened->files, solved, parts, count, &bytes, &error));
    SUCCEED(sit_part_files_end(opened->files, &error));
    sit_lock_release(&lock);
    return bytes;
}

static void expect_slice(const sit_part_scores *read, const sit_part_scores *written,
                         uint32_t slice, sit_metric metric) {
    _Alignas(64) sit_score room[2][SIT_SLICE_POSITIONS];
    sit_slice_scores got = sit_part_scores_rows(read, slice, room[0]);
    sit_slice_scores wanted = sit_part_scores_rows(written, slice, room[1]);
    bool same = got.rows == wanted.rows;
    for (int i = 0; same && i < 64 * sit_count(wanted.rows); i++) {
        sit_score score = wanted.scores[i];
        if (metric == SIT_WDL && sit_has_plies(score))
            score = sit_is_win(score) ? SIT_SCORE_WIN : SIT_SCORE_LOSS;
        same = got.scores[i] == score;
    }
    if (!same)
        cr_assert_fail("a slice of %s comes back changed", sit_metric_name(metric));
}

void test_expect_part(test_part_files *opened, sit_metric metric, const sit_solved_part *solved) {
    sit_solved_part got = {0};
    sit_error error;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        SUCCEED(sit_part_scores_open(&got.side[side], test_score_room(), &solved->side->index.part,
                                     side, metric, &error));
    SUCCEED(sit_part_files_read(opened->files, metric,
                                (sit_part_scores *[]){&got.side[0], &got.side[1]}, 2, &error));
    for (int side = 0; side < 2; side++)
        for (uint32_t slice = 0; slice < got.side[side].index.slices; slice++)
            expect_slice(&got.side[side], &solved->side[side], slice, metric);
    test_free_part(&got);
}

unsigned test_found_metrics(test_part_files *opened, const sit_part *part) {
    unsigned found = 0;
    sit_error error;
    SUCCEED(sit_part_files_find(opened->files, part, SIT_ALL_METRICS, &found, &error));
    return found;
}
