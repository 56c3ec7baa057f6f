/* Every ending that a table could hold, found from a position in one hash lookup, with what the
 * rules say of it worked out beforehand. Only the files change after it is built.
 *
 * Several times as many endings have too many men for that, and can still have parts. Few of those
 * are ever met, so each is made when it first is, and then joins a chain with no lock. */
#ifndef SIT_PROBE_ENDINGS_H
#define SIT_PROBE_ENDINGS_H

#include "probe/open_parts.h"

typedef struct {
    sit_material material; /* canonical */
    bool symmetric;
    bool drawn; /* by material, or KvK: answered without a file */
    bool count_can_run;
    bool can_restart_clock;
    bool promotion_changes_limit;
    bool has_dtz;
    bool has_parts;
    int count_limit_plies;
    int longest_counted_win_plies;
    int longest_sure_win_plies;
    sit_metric running_metric;
    sit_file_place files[SIT_METRICS];
    _Atomic(uint32_t) missed_in_look[SIT_METRICS]; /* the set's last look that found no such file */
    sit_parts_place parts[SIT_METRICS];
} sit_ending;

/* An ending with its colours one way round. */
typedef struct {
    uint64_t key;
    sit_ending *ending; /* NULL where there are too many men for any table or part */
    bool swapped;       /* the position's black has the men of the table's white */
} sit_ending_slot;

typedef struct {
    sit_ending *endings;
    size_t count;
    sit_ending_slot *slots;
    int slot_bits;
    const sit_rules *rules;
    _Atomic(struct sit_large_ending *) *chains;
} sit_endings;

/* The rules must outlive the index. */
sit_status sit_endings_init(sit_endings *index, const sit_rules *rules, sit_error *error);
/* Closes the open files too. Takes a zeroed index as well. */
void sit_endings_destroy(sit_endings *index);

void sit_endings_visit(const sit_endings *index, void (*visit)(sit_ending *ending));

/* A key counts each kind of man but the king in four bits. A kind is a piece, plus 8 for black. */
static inline uint64_t sit_key_of_kind(unsigned kind) { return 1ULL << (4 * kind); }

/* The key's slot, or the empty one where it would go. */
static inline sit_ending_slot *sit_endings_slot(const sit_endings *index, uint64_t key) {
    uint64_t at = (key * 0x9E3779B97F4A7C15ULL) >> (64 - index->slot_bits);
    while (index->slots[at].key != key && index->slots[at].ending)
        at = (at + 1) & ((1ULL << index->slot_bits) - 1);
    return &index->slots[at];
}

/* For a key whose slot is the `empty` one, which it gives back if memory is short too. */
SIT_RARE const sit_ending_slot *sit_endings_large(const sit_endings *index, uint64_t key,
                                                  const sit_ending_slot *empty);

static inline const sit_ending_slot *sit_endings_at(const sit_endings *index, uint64_t key) {
    const sit_ending_slot *slot = sit_endings_slot(index, key);
    return slot->ending ? slot : sit_endings_large(index, key, slot);
}

static inline const sit_ending_slot *sit_endings_find(const sit_endings *index,
                                                      const sit_position *position) {
    uint64_t key = 0;
    SIT_UNROLL
    for (unsigned piece = SIT_KING + 1; piece < SIT_PIECE_KINDS; piece++)
        key += sit_count_men(position, SIT_WHITE, (sit_piece)piece) * sit_key_of_kind(piece) +
               sit_count_men(position, SIT_BLACK, (sit_piece)piece) * sit_key_of_kind(piece + 8);
    return sit_endings_at(index, key);
}

/* The slot after the man on `square` is captured, from the position's own, which has an ending. */
static inline const sit_ending_slot *sit_endings_without(const sit_endings *index,
                                                         const sit_ending_slot *slot,
                                                         const sit_position *position, int square) {
    unsigned kind = 8 * sit_opponent(position->to_move);
    SIT_UNROLL
    for (unsigned piece = SIT_KING + 1; piece < SIT_PIECE_KINDS; piece++)
        kind += piece * (position->by_piece[piece] >> square & 1);
    return sit_endings_at(index, slot->key - sit_key_of_kind(kind));
}

/* Only among the endings that a table could hold. */
const sit_ending_slot *sit_endings_find_material(const sit_endings *index, sit_material material);

#endif
