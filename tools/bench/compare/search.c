/* A plain engine: alpha-beta with iterative deepening, captures first, a search of captures at the
 * leaves, and a table of transpositions. That table keeps the probes' answers too, as engines' do,
 * so a position that comes again is seldom asked for again. */
#include "tools/bench/compare/search.h"

#include "gen/machine/machine.h"
#include "gen/machine/pool.h"
#include "probe/judge.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { SEARCHES = 100, MOST_ATTEMPTS = 100, MOST_DEPTH = 40, ENTRIES = 1 << 18, WON = 10000 };

typedef struct {
    uint64_t key;
    int16_t least, most; /* bounds on the score */
    int8_t depth;
    sit_move move;
} entry;

typedef struct {
    sit_prober prober;
    sit_status status;
    int table_men;
    uint64_t *codes, *end; /* where the next probes go */
    entry entries[ENTRIES];
} engine;

static bool must_stop(const engine *e) { return e->codes == e->end || e->status != SIT_OK; }

/* Material, and nearness to the centre. */
static int evaluate(const sit_position *position) {
    static const int worth[SIT_PIECE_KINDS] = {[SIT_ROOK] = 500, [SIT_KNIGHT] = 300};
    int score = 0;
    for (sit_bitboard men = sit_occupied(position); men;) {
        int square = sit_pop(&men);
        int value = worth[sit_piece_at(position, square)] - abs(2 * (square % 8) - 7) -
                    abs(2 * (square / 8) - 7);
        score += sit_color_at(position, square) == position->to_move ? value : -value;
    }
    return score;
}

static int probe(engine *e, const sit_position *position) {
    sit_clocks clocks = {0};
    sit_clocks_settle(&clocks, &e->prober.set->rules, position);
    sitb_result result = SITB_DRAW;
    e->status = sit_probe_result(&e->prober, position, &clocks, &result);
    *e->codes++ = bench_mixed_code(position);
    return WON * ((result == SITB_WIN) - (result == SITB_LOSS));
}

/* The move that was best before, then the captures. */
static void order_moves(const sit_position *position, sit_move best, sit_move_list *list) {
    for (int i = 0, placed = 0; i < list->count; i++) {
        sit_move move = list->moves[i];
        bool is_best = sit_move_equal(move, best);
        if (!is_best && !sit_is_capture(position, move))
            continue;
        list->moves[i] = list->moves[placed];
        int place = is_best ? 0 : placed;
        list->moves[placed++] = list->moves[place];
        list->moves[place] = move;
    }
}

static int search(engine *e, const sit_position *position, int depth, int alpha, int beta);

/* At a depth of 0 a side that is not in check may only capture, or stand as it is. */
static int search_moves(engine *e, const sit_position *position, int depth, int alpha, int beta,
                        sit_move *best_move) {
    bool in_check = sit_in_check(position);
    bool may_stand = !depth && !in_check;
    int best = may_stand ? evaluate(position) : -WON;
    if (best >= beta)
        return best;
    sit_move_list list;
    if (may_stand)
        sit_legal_captures(position, &list);
    else if (!sit_legal_moves(position, &list))
        return in_check ? -WON : 0;
    else if (!depth)
        return evaluate(position);
    order_moves(position, *best_move, &list);
    for (int i = 0; i < list.count && best < beta && !must_stop(e); i++) {
        sit_position after = *position;
        sit_play(&after, list.moves[i]);
        int score = -search(e, &after, depth ? depth - 1 : 0, -beta, best > alpha ? -best : -alpha);
        if (score > best) {
            best = score;
            *best_move = list.moves[i];
        }
    }
    return best;
}

static int search(engine *e, const sit_position *position, int depth, int alpha, int beta) {
    sit_move move = {0};
    bool in_tables = sit_count(sit_occupied(position)) <= e->table_men;
    if (!depth && !in_tables)
        return search_moves(e, position, depth, alpha, beta, &move);
    uint64_t key = XXH3_64bits_withSeed(position->by_piece, sizeof position->by_piece,
                                        position->by_color[position->to_move]);
    entry *known = &e->entries[key % ENTRIES];
    if (known->key == key) {
        if (known->depth >= depth && (known->least >= beta || known->least == known->most))
            return known->least;
        if (known->depth >= depth && known->most <= alpha)
            return known->most;
        move = known->move;
    }
    int score =
        in_tables ? probe(e, position) : search_moves(e, position, depth, alpha, beta, &move);
    *known = (entry){key, (int16_t)(in_tables || score > alpha ? score : -WON),
                     (int16_t)(in_tables || score < beta ? score : WON),
                     (int8_t)(in_tables ? MOST_DEPTH : depth), move};
    return score;
}

/* The men are shared as evenly as they can be. False unless it is legal, and nobody is in check. */
static bool draw_position(int men, uint64_t seed, sit_position *position) {
    *position = (sit_position){.to_move = seed & 1};
    for (int i = 0; i < men; i++) {
        uint64_t draw = XXH64(&i, sizeof i, seed);
        sit_put(position, i % 2,
                i < 2       ? SIT_KING
                : draw & 64 ? SIT_ROOK
                            : SIT_KNIGHT,
                (int)(draw & 63));
    }
    return sit_count(sit_occupied(position)) == men &&
           sit_position_check(position, NULL) == SIT_OK && !sit_in_check(position);
}

typedef struct {
    sit_set *set;
    bench_sample *sample;
} recording;

/* A position that is decided before it has made its share of the probes gives way to another. */
static sit_status record_one(void *context, int worker, uint32_t item, sit_error *error) {
    (void)worker;
    const recording *job = context;
    const bench_sample *sample = job->sample;
    engine *e = calloc(1, sizeof *e);
    if (!e)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_prober_init(&e->prober, job->set, error);
    e->table_men = sample->mixed_men;
    e->end = sample->codes + sample->count * (item + 1) / SEARCHES;
    uint64_t seed = (uint64_t)item << 32;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && !must_stop(e); attempt++) {
        sit_position root;
        while (!draw_position(sample->mixed_men + 1 + (int)(item % 2), seed++, &root))
            continue;
        memset(e->entries, 0, sizeof e->entries);
        e->codes = sample->codes + sample->count * item / SEARCHES;
        for (int depth = 1; depth < MOST_DEPTH && !must_stop(e); depth++)
            if (abs(search(e, &root, depth, -WON, WON)) == WON)
                break;
    }
    sit_status status =
        e->status == SIT_MISSING ? sit_prober_fail_missing(&e->prober, error) : e->status;
    if (!must_stop(e))
        status = sit_fail(error, SIT_BAD_INPUT, "the searches end too soon for so many --probes");
    free(e);
    return status;
}

sit_status compare_record_searches(sit_set *set, bench_sample *sample, sit_error *error) {
    sit_pool *pool = NULL;
    sit_status status = sit_pool_new(sit_default_threads(), NULL, &pool, error);
    if (status == SIT_OK)
        status = sit_pool_run(pool, SEARCHES, record_one, &(recording){set, sample}, error);
    sit_pool_free(pool);
    return status;
}
