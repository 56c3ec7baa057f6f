/* Within a slice only the kings' squares vary, so a piece's or a pawn's move is one move for the
 * whole slice, and leads to the same places of a slice of another part. */
#include "gen/parts/slice_moves.h"

#include "core/clocks.h"
#include "core/promotion.h"

#include <string.h>

/* One side's moves from one slice. */
typedef struct {
    const sit_weighing *how;
    sit_position men; /* with that side to move */
    const uint64_t *legal;
    sit_slice_exits *found;
} slice_search;

static sit_kept_rows scores_after(const sit_scored_exit *exit, const sit_position *after,
                                  uint8_t room[SIT_MAX_KEPT_BYTES]) {
    return exit->after ? sit_part_scores_for(exit->after, after, exit->mirrored, room)
                       : (sit_kept_rows){0};
}

static void keep_within(uint64_t set[64], const uint64_t other[64]) {
    for (int row = 0; row < 64; row++)
        set[row] &= other[row];
}

/* Keeps the places where neither king stands on these squares. */
static void keep_clear(uint64_t set[64], sit_bitboard squares) {
    for (int row = 0; row < 64; row++)
        set[row] &= ~squares;
    while (squares)
        set[sit_pop(&squares)] = 0;
}

static void add_move(const slice_search *search, const sit_scored_exit *exit, sit_move move) {
    const sit_position *men = &search->men;
    sit_position after = *men;
    sit_play(&after, move);
    bool may_not_attack =
        move.promotes && !(sit_free_targets(men->may_attack, move.from) >> move.to & 1);
    if (may_not_attack && sit_promoted_reach(move.to) & men->by_color[after.to_move])
        return;
    uint64_t legal[64];
    sit_safe_places(&after, men->to_move, legal);
    keep_within(legal, search->legal);
    if (may_not_attack) {
        uint64_t unchecked[64];
        sit_safe_places(&after, after.to_move, unchecked);
        keep_within(legal, unchecked);
    }
    if (sit_slides(sit_piece_at(men, move.from)))
        keep_clear(legal, sit_between(move.from, move.to));
    _Alignas(64) uint8_t room[SIT_MAX_KEPT_BYTES];
    search->how->kernels->add_exit(search->found, legal, scores_after(exit, &after, room));
}

static void add_king_capture(const slice_search *search, const sit_scored_exit *exit, int to) {
    sit_position after = search->men;
    sit_remove(&after, sit_bit(to));
    uint64_t safe[64];
    sit_safe_places(&after, after.to_move, safe);
    _Alignas(64) uint8_t room[SIT_MAX_KEPT_BYTES];
    search->how->kernels->add_king_exit(search->found, after.to_move, to, search->legal, safe,
                                        scores_after(exit, &after, room));
}

static void add_exit(const slice_search *search, const sit_scored_exit *exit) {
    const sit_position *men = &search->men;
    const sit_part_exit *way = &exit->move;
    search->found->limit_plies = exit->limit_plies;
    sit_bitboard occupied = sit_occupied(men);
    sit_bitboard targets = way->to & (way->victim == SIT_PIECE_KINDS
                                          ? ~occupied | sit_bit(way->pawn)
                                          : sit_men(men, sit_opponent(men->to_move), way->victim));
    while (targets) {
        int to = sit_pop(&targets);
        sit_bitboard movers = way->pawn >= 0 ? sit_bit(way->pawn)
                                             : sit_attackers(men, men->to_move, to, occupied) &
                                                   ~men->by_piece[SIT_PAWN];
        while (movers)
            add_move(search, exit,
                     (sit_move){(uint8_t)sit_pop(&movers), (uint8_t)to, way->promotes});
        if (way->pawn < 0)
            add_king_capture(search, exit, to);
    }
}

/* The places of a row from which the mover's king has no quiet move. */
static uint64_t king_stuck(sit_color mover, const uint64_t safe[64], int row) {
    uint64_t free = 0;
#define STEP(files, ranks) free |= SIT_SHIFT(safe[row], files, ranks);
    if (mover == SIT_WHITE) {
        SIT_KING_STEPS(STEP)
        return ~free;
    }
#undef STEP
    for (sit_bitboard rows = sit_open_attacks[mover][SIT_KING][row]; rows;)
        free |= safe[sit_pop(&rows)];
    return ~free;
}

/* Few positions leave a king no quiet move, and only those are put to the rules one by one. */
static void add_promotion_stalemates(const slice_search *search) {
    const sit_rules *rules = search->how->rules;
    sit_slice_exits *found = search->found;
    uint64_t safe[64];
    sit_safe_places(&search->men, search->men.to_move, safe);
    for (uint64_t rows = found->rows; rows;) {
        int row = sit_pop(&rows);
        for (uint64_t stuck = found->any[row] & king_stuck(search->men.to_move, safe, row);
             stuck;) {
            int white = sit_pop(&stuck);
            sit_score *best = &found->best[64 * row + white];
            if (*best == SIT_SCORE_DRAW)
                continue;
            sit_position position = search->men;
            sit_put(&position, SIT_WHITE, SIT_KING, white);
            sit_put(&position, SIT_BLACK, SIT_KING, row);
            if (sit_is_promotion_stalemate(rules, &position) ||
                (*best < SIT_SCORE_DRAW && sit_may_claim_draw(rules, &position)))
                *best = SIT_SCORE_DRAW;
        }
    }
}

/* Each step reads a row a little way off, or a row that is some way off. */
static void add_king_steps(const slice_search *search, const sit_part_scores *other) {
    enum { MARGIN = 64 * 9 };
    sit_color mover = search->men.to_move;
    _Alignas(64) sit_score room[MARGIN + SIT_SLICE_POSITIONS + MARGIN];
    uint32_t slice = sit_slice_of(&other->index, &search->men);
    uint64_t kept = other->slice[slice].rows ? ~0ULL : 0;
    if (kept) {
        memset(room + MARGIN - 9, 0, 9 * sizeof *room);
        memset(room + MARGIN + SIT_SLICE_POSITIONS, 0, 9 * sizeof *room);
        sit_part_scores_get(other, slice, room + MARGIN);
    }
    uint64_t safe[64];
    uint64_t where[64];
    sit_safe_places(&search->men, mover, safe);
#define STEP(files, ranks)                                                                         \
    for (int row = 0; row < 64; row++)                                                             \
        where[row] =                                                                               \
            search->legal[row] &                                                                   \
            (mover == SIT_WHITE                      ? SIT_SHIFT(safe[row], -(files), -(ranks))    \
             : SIT_SHIFT(sit_bit(row), files, ranks) ? safe[(row + (files) + 8 * (ranks)) & 63]    \
                                                     : 0);                                         \
    search->how->kernels->add_exit(                                                                \
        search->found, where,                                                                      \
        (sit_kept_rows){kept, .bytes = (const uint8_t *)(room + MARGIN +                           \
                                                         ((files) + 8 * (ranks)) *                 \
                                                             (mover == SIT_WHITE ? 1 : 64))});
    SIT_KING_STEPS(STEP)
#undef STEP
}

static void add_quiet_moves(const slice_search *search, const sit_part_scores *other) {
    const sit_position *men = &search->men;
    sit_bitboard occupied = sit_occupied(men);
    search->found->limit_plies = 0;
    add_king_steps(search, other);
    for (sit_bitboard pieces = men->by_color[men->to_move] & ~men->by_piece[SIT_PAWN]; pieces;) {
        int from = sit_pop(&pieces);
        for (sit_bitboard targets =
                 sit_quiet_targets(men->to_move, sit_piece_at(men, from), from, occupied) &
                 ~occupied;
             targets;)
            add_move(search, &(sit_scored_exit){.after = other},
                     (sit_move){(uint8_t)from, (uint8_t)sit_pop(&targets), false});
    }
}

void sit_weigh_slice_moves(const sit_weighing *how, const sit_position *men, sit_slice_exits *found,
                           uint64_t legal[64]) {
    sit_color side = men->to_move;
    const slice_search search = {how, sit_position_under(how->rules, *men), legal, found};
    sit_safe_places(men, sit_opponent(side), legal);
    memset(found, 0, offsetof(sit_slice_exits, best));
    for (int i = 0; i < how->part->exit_count[side]; i++)
        add_exit(&search, &how->part->exits[side][i]);
    if (how->other_side)
        add_quiet_moves(&search, how->other_side);
    if (!(found->rows | found->narrow_rows))
        return;
    how->kernels->settle_exits(found, how->metric);
    if (sit_rules_promotion_stalemate(how->rules, how->part->index.part.material, side))
        add_promotion_stalemates(&search);
}
