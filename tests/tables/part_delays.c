/* Made-up delays go through a file of parts, however dense or rare they are. */
#include "tables/codec/decoder.h"
#include "tables/codec/part_delays_encoder.h"
#include "tests/support/files.h"
#include "tests/support/parts.h"
#include "tests/support/positions.h"

#include <criterion/criterion.h>

/* The part has two groups and more, and a move rule of 100 plies. */
#define FEN "7k/8/8/8/8/8/8/1FS1K3 w"
enum { MOVE_RULE_PLIES = 100, DENSE_SLICE = 64 + 21, RARE_SLICE = 1500 };

static int list_length(int dense_length, uint32_t slice, uint32_t place) {
    if (slice == DENSE_SLICE)
        return dense_length - (int)(place % 3);
    return slice == RARE_SLICE && place % 101 == 0 ? 9 : 0;
}

static sit_mate_delay nth_delay(uint32_t place, int n) {
    return (sit_mate_delay){(uint16_t)(2 * n + 1), (uint16_t)(n + (n > 2 ? place % 5 : 0))};
}

static sit_status list_made_up(void *context, int worker, sit_delay_request request,
                               sit_chunk_delays *lists, sit_error *error) {
    (void)worker, (void)error;
    int dense_length = *(const int *)context;
    if (!dense_length || request.side == SIT_BLACK ||
        (request.group != DENSE_SLICE / SIT_GROUP_SLICES &&
         request.group != RARE_SLICE / SIT_GROUP_SLICES))
        return SIT_MISSING;
    if (!sit_chunk_delays_reserve(lists, SIT_GROUP_POSITIONS, SIT_TOO_LATE * SIT_SLICE_POSITIONS))
        return SIT_NO_MEMORY;
    uint32_t count = lists->first[0] = 0;
    for (uint32_t i = 0; i < SIT_GROUP_POSITIONS; lists->first[++i] = count) {
        uint32_t slice = request.group * SIT_GROUP_SLICES + i / SIT_SLICE_POSITIONS;
        uint32_t place = i % SIT_SLICE_POSITIONS;
        for (int n = 0; n < list_length(dense_length, slice, place); n++)
            lists->delays[count++] = nth_delay(place, n);
    }
    return SIT_OK;
}

typedef struct {
    sit_part_index index;
    int dense_length;
} made_up;

static sit_score running_mate(void *context, const sit_position *position) {
    uint32_t slice = sit_slice_of(&((const made_up *)context)->index, position);
    int moves = 45 + (int)(sit_place_of_kings(position) % 59);
    if (slice != DENSE_SLICE && slice != RARE_SLICE && slice != 9)
        return SIT_SCORE_DRAW;
    return position->to_move == SIT_WHITE ? sit_win_in(2 * moves - 1) : sit_loss_in(2 * moves);
}

static sit_score fresh_mate(void *context, const sit_position *position) {
    const made_up *self = context;
    sit_score mate = running_mate(context, position);
    if (mate == SIT_SCORE_DRAW || sit_score_plies(mate) <= MOVE_RULE_PLIES)
        return mate;
    int n = (sit_score_plies(mate) - MOVE_RULE_PLIES) / 2;
    uint32_t place = sit_place_of_kings(position);
    if (position->to_move == SIT_BLACK || !self->dense_length ||
        n >= list_length(self->dense_length, sit_slice_of(&self->index, position), place))
        return SIT_SCORE_DRAW;
    return sit_win_in(sit_score_plies(mate) + 2 * nth_delay(place, n).extra_moves);
}

/* Returns the bytes that the delays take. */
static uint64_t round_trip(int dense_length) {
    test_part_files *opened = test_open_part_files((sit_generate_options){
        .dir = test_temp_dir(), .rules = sit_rules_builtin("federation"), .threads = 2});
    sit_part part = test_part_of(FEN);
    made_up made = {sit_part_index_of(&part), dense_length};
    sit_solved_part running = test_score_part(&part, 1U << SIT_DTM, running_mate, &made);
    sit_solved_part fresh = test_score_part(&part, 1U << SIT_DTH, fresh_mate, &made);
    test_add_parts(opened, SIT_DTM, &running, 1);
    uint64_t bytes = 0;
    cr_assert_eq(sit_part_files_begin(opened->files, part.material, NULL), SIT_OK);
    cr_assert_eq(sit_part_files_add_delays(opened->files, &fresh, 1, list_made_up, &dense_length,
                                           &bytes, NULL),
                 SIT_OK);
    cr_assert_eq(sit_part_files_end(opened->files, NULL), SIT_OK);
    cr_expect_eq(test_found_metrics(opened, &part), 1U << SIT_DTM | 1U << SIT_DTH);
    test_expect_part(opened, SIT_DTH, &fresh);
    test_free_part(&running);
    test_free_part(&fresh);
    test_close_part_files(opened);
    return bytes;
}

Test(part_delays, that_fit_a_slice) { round_trip(5); }
Test(part_delays, too_many_for_a_slice) { round_trip(250); }
Test(part_delays, none_take_a_few_bytes) { cr_expect_leq(round_trip(0), 20); }

/* zstd stands between the fuzzer and most of these bytes. */
Test(part_delays, damaged_bytes_are_refused_or_give_rising_lists) {
    enum { BITS = 9, POSITIONS = 1 << BITS };
    sit_coding coding = sit_coding_for_part_delays(BITS);
    sit_chunk_delays lists = {0};
    sit_part_delays_work *work = test_keep(malloc(sizeof *work));
    uint64_t *words = test_keep(malloc(SIT_MAX_BLOCK_WORDS * sizeof *words));
    cr_assert_eq(list_made_up(&(int){40}, 0, (sit_delay_request){.group = 1}, &lists, NULL),
                 SIT_OK);
    sit_chunk_delays block = lists;
    block.first += (size_t)DENSE_SLICE % SIT_GROUP_SLICES * SIT_SLICE_POSITIONS;
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        sit_transform_part_delays(&block, POSITIONS, work);
        size_t size = work->end[SIT_DELAY_SPANS];
        work->plain[test_random(&seed, (uint32_t)size)] = (uint8_t)test_random(&seed, 256);
        size_t count = 0;
        if (!sit_decode_part_delays(&coding, (sit_reader){work->plain, work->plain + size, false},
                                    words, &count)) {
            refused++;
            continue;
        }
        const uint16_t *start = (const uint16_t *)(words + 1);
        const sit_mate_delay *delays = (const sit_mate_delay *)(words + sit_delays_word(&coding));
        bool rising = start[POSITIONS] == count;
        for (int i = 0; i < POSITIONS; i++)
            for (int at = start[i] + 1; at < start[i + 1]; at++)
                rising &= delays[at].shortfall_plies > delays[at - 1].shortfall_plies &&
                          delays[at].extra_moves > delays[at - 1].extra_moves;
        cr_assert(rising);
    }
    cr_expect(refused > 0 && refused < 2000);
    sit_chunk_delays_free(&lists);
}
