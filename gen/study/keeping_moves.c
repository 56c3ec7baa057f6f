/* The tables hold fresh clocks, and a move leaves the halfmove clock at 1 and perhaps a count
 * running. A plain draw is one at any clocks, and so is never a win for the opponent. A loss stays
 * one if no loss of the ending uses up the whole move rule. */
#include "gen/study/keeping_moves.h"

#include "gen/study/summary.h"

static sit_status losses_have_a_ply_to_spare(const sit_set *set, sit_material material,
                                             sit_color loser, bool *spare, sit_error *error) {
    const sit_rules *rules = &set->rules;
    int count_plies = sit_rules_count_limit_plies(rules, material);
    int move_rule =
        count_plies ? sit_rules_counting_move_rule_plies(rules) : rules->move_rule_plies;
    *spare = !move_rule || (count_plies && count_plies < move_rule);
    if (*spare)
        return SIT_OK;
    sit_summary *table = NULL;
    sit_status status = sit_summary_find(set->path, rules, material,
                                         count_plies ? SIT_DTM : SIT_DTZ, &table, error);
    if (status == SIT_OK)
        *spare = sit_stats_longest_plies(&table->side[loser]) < move_rule;
    sit_summary_free(table);
    return status == SIT_MISSING ? SIT_OK : status;
}

typedef struct {
    const sit_keeping_moves *keeping;
    const sit_scan *scan;
    const sit_chunks *wdl;
    bool losses_stand;
} loading;

static sit_status load_chunk(void *context, int worker, uint32_t number, sit_error *error) {
    const loading *job = context;
    const sit_score *wdl = NULL;
    sit_status status =
        sit_chunks_read(job->wdl, worker, sit_opponent(job->keeping->mover), number, &wdl, error);
    size_t rows = job->scan->rows;
    uint64_t *draws = (uint64_t *)job->keeping->keeps[0].data + number * rows;
    uint64_t *wins = (uint64_t *)job->keeping->keeps[1].data + number * rows;
    for (size_t row = 0; row < rows && status == SIT_OK; row++) {
        draws[row] = sit_row_between(wdl + 64 * row, SIT_SCORE_MATED, SIT_SCORE_DRAW);
        if (job->losses_stand)
            wins[row] = sit_row_having(wdl + 64 * row, 1U << SIT_STORED_LOSS);
    }
    return status;
}

sit_status sit_keeping_moves_load(sit_keeping_moves *keeping, const sit_set *set,
                                  const sit_scan *scan, const sit_chunks *wdl, sit_color mover,
                                  sit_error *error) {
    *keeping = (sit_keeping_moves){.mover = mover};
    loading job = {keeping, scan, wdl, false};
    sit_status status = losses_have_a_ply_to_spare(set, scan->layout.material, sit_opponent(mover),
                                                   &job.losses_stand, error);
    for (int i = 0; i < 2 && status == SIT_OK; i++)
        status = sit_region_new(&keeping->keeps[i],
                                scan->layout.chunks * scan->rows * sizeof(uint64_t), error);
    return status == SIT_OK ? sit_pool_run(scan->pool, scan->layout.chunks, load_chunk, &job, error)
                            : status;
}

void sit_keeping_moves_free(sit_keeping_moves *keeping) {
    sit_region_free(&keeping->keeps[0]);
    sit_region_free(&keeping->keeps[1]);
}

/* A row's positions that one move is known to keep, and those that two are. */
typedef struct {
    uint64_t once, twice;
} tally;

static void count_move(tally *kept, uint64_t keeps) {
    kept->twice |= kept->once & keeps;
    kept->once |= keeps;
}

/* The moves of every man but the kings. A move onto another man, or into check, needs no test,
 * since no illegal position is in `keeps`. */
static uint64_t rule_out_in_row(const sit_scan_chunk *chunk, sit_color mover, const uint64_t *keeps,
                                size_t row, tally kept, uint64_t left) {
    const sit_layout *layout = chunk->layout;
    int bit_axis = layout->axes - 1;
    sit_bitboard occupied = sit_bit(chunk->king[0]) | sit_bit(chunk->king[1]);
    for (int axis = 0; axis < bit_axis; axis++)
        occupied |= sit_bit(row >> 6 * axis & 63);
    for (int axis = 0; axis < bit_axis && left & ~kept.twice; axis++) {
        sit_man man = layout->man[axis];
        int shift = sit_axis_shift(layout, axis) - 6;
        int from = (int)(row >> shift & 63);
        sit_bitboard targets =
            man.color == mover ? sit_quiet_targets(mover, man.piece, from, occupied) : 0;
        while (targets) {
            int to = sit_pop(&targets);
            count_move(&kept, keeps[row ^ (size_t)(from ^ to) << shift] &
                                  ~(sit_slides(man.piece) ? sit_between(from, to) : 0));
        }
    }
    left &= ~kept.twice;
    sit_man man = layout->man[bit_axis];
    for (uint64_t open = man.color == mover && keeps[row] ? left : 0; open;) {
        int from = sit_pop(&open);
        sit_bitboard good = sit_quiet_targets(mover, man.piece, from, occupied) & keeps[row];
        if (good & (good - 1) || (good && kept.once & sit_bit(from)))
            left ^= sit_bit(from);
    }
    return left;
}

void sit_keeping_moves_rule_out(const sit_keeping_moves *keeping, const sit_scan_chunk *chunk,
                                bool wins, bool one_is_enough, uint64_t *set) {
    const uint64_t *whole = keeping->keeps[wins].data;
    sit_color mover = keeping->mover;
    const sit_bitboard *steps = sit_open_attacks[mover][SIT_KING];
    const uint64_t *neighbours[8];
    int count = 0;
    int king[2] = {chunk->king[0], chunk->king[1]};
    for (sit_bitboard targets = steps[king[mover]] & ~steps[king[sit_opponent(mover)]]; targets;) {
        king[mover] = sit_pop(&targets);
        sit_placing placing = sit_layout_place(chunk->layout, king[SIT_WHITE], king[SIT_BLACK]);
        if (!placing.symmetry)
            neighbours[count++] = whole + placing.chunk * chunk->rows;
    }
    for (size_t row = 0; row < chunk->rows; row++) {
        tally kept = {.once = one_is_enough ? ~0ULL : 0};
        for (int i = 0; i < count && set[row]; i++)
            count_move(&kept, neighbours[i][row]);
        if (set[row] & ~kept.twice)
            set[row] = rule_out_in_row(chunk, mover, whole + chunk->number * chunk->rows, row, kept,
                                       set[row]);
        else
            set[row] = 0;
    }
}
