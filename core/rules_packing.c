/* A rule set as bytes, with 16-bit numbers low byte first:
 *   move rule in plies (2), switches (1), count rows (1), drawn endings (1);
 *   for each count row, its R, N, S and F (4), its P if any row has one (1), its limit in moves
 * (2); for each drawn ending, in byte order and once, the K R N S F P of each side (12). A switch
 * that can have no effect is left off. Folders are named by a hash of these bytes, so the bytes of
 * a rule set must never change. */
#include "core/rules.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES = 5, LIMIT_BYTES = 2, ENDING_BYTES = sizeof(sit_material) };

enum {
    PROMOTION_STALEMATE_BITS = 3,
    WITH_PAWNS = 4,
    EXACT_FORCES = 8,
    STOPS_MOVE_RULE = 16,
    ROWS_HAVE_PAWNS = 32,
    MAY_ATTACK_UNIT = 64 /* the top two bits are a number */
};

_Static_assert(HEAD_BYTES + SIT_MAX_COUNT_ROWS * (SIT_PIECE_KINDS - 1 + LIMIT_BYTES) +
                       SIT_MAX_DRAWN_ENDINGS * ENDING_BYTES <=
                   SIT_RULES_PACKED_BYTES,
               "every rule set must fit");

static unsigned switches_of(const sit_rules *rules) {
    unsigned switches = rules->promotion_stalemate + MAY_ATTACK_UNIT * (unsigned)rules->may_attack;
    for (int i = 0; i < rules->count_rows; i++)
        switches |= rules->count[i].force[SIT_PAWN] ? ROWS_HAVE_PAWNS : 0;
    if (rules->count_rows)
        switches |= (rules->with_pawns ? WITH_PAWNS : 0) |
                    (rules->exact_forces ? EXACT_FORCES : 0) |
                    (rules->stops_move_rule && rules->move_rule_plies ? STOPS_MOVE_RULE : 0);
    return switches;
}

static size_t force_bytes(unsigned switches) {
    return SIT_PAWN - SIT_ROOK + ((switches & ROWS_HAVE_PAWNS) != 0);
}

bool sit_rules_pack_short(const sit_rules *rules) {
    return switches_of(rules) <= SIT_CLAIMED_PROMOTION_STALEMATE;
}

static void put_16(uint8_t *bytes, int value) {
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static uint16_t get_16(const uint8_t *bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }

static int compare_endings(const void *a, const void *b) { return memcmp(a, b, ENDING_BYTES); }

size_t sit_rules_pack(const sit_rules *rules, uint8_t bytes[SIT_RULES_PACKED_BYTES]) {
    put_16(bytes, rules->move_rule_plies);
    bytes[2] = (uint8_t)switches_of(rules);
    bytes[3] = (uint8_t)rules->count_rows;
    bytes[4] = 0;
    size_t force = force_bytes(bytes[2]);
    uint8_t *at = bytes + HEAD_BYTES;
    for (int i = 0; i < rules->count_rows; i++, at += force + LIMIT_BYTES) {
        memcpy(at, rules->count[i].force + SIT_ROOK, force);
        put_16(at + force, rules->count[i].limit_moves);
    }
    sit_material drawn[SIT_MAX_DRAWN_ENDINGS];
    memcpy(drawn, rules->drawn, sizeof drawn);
    qsort(drawn, (size_t)rules->drawn_endings, ENDING_BYTES, compare_endings);
    for (int i = 0; i < rules->drawn_endings; i++) {
        if (i && sit_material_equal(drawn[i], drawn[i - 1]))
            continue;
        memcpy(at, &drawn[i], ENDING_BYTES);
        at += ENDING_BYTES;
        bytes[4]++;
    }
    return (size_t)(at - bytes);
}

bool sit_rules_unpack(const uint8_t *bytes, size_t size, sit_rules *rules) {
    if (size < HEAD_BYTES || bytes[3] > SIT_MAX_COUNT_ROWS || bytes[4] > SIT_MAX_DRAWN_ENDINGS)
        return false;
    size_t force = force_bytes(bytes[2]);
    if (size != HEAD_BYTES + bytes[3] * (force + LIMIT_BYTES) + (size_t)bytes[4] * ENDING_BYTES)
        return false;
    sit_rules read = {.count_rows = bytes[3],
                      .with_pawns = (bytes[2] & WITH_PAWNS) != 0,
                      .exact_forces = (bytes[2] & EXACT_FORCES) != 0,
                      .stops_move_rule = (bytes[2] & STOPS_MOVE_RULE) != 0,
                      .move_rule_plies = get_16(bytes),
                      .drawn_endings = bytes[4],
                      .promotion_stalemate =
                          (sit_promotion_stalemate)(bytes[2] & PROMOTION_STALEMATE_BITS),
                      .may_attack = (sit_may_attack)(bytes[2] / MAY_ATTACK_UNIT)};
    const uint8_t *at = bytes + HEAD_BYTES;
    for (int i = 0; i < read.count_rows; i++, at += force + LIMIT_BYTES) {
        memcpy(read.count[i].force + SIT_ROOK, at, force);
        read.count[i].limit_moves = get_16(at + force);
    }
    memcpy(read.drawn, at, (size_t)read.drawn_endings * ENDING_BYTES);
    if (sit_rules_check(&read, NULL) != SIT_OK || switches_of(&read) != bytes[2])
        return false;
    *rules = read;
    return true;
}

bool sit_rules_equal(const sit_rules *a, const sit_rules *b) {
    uint8_t packed_a[SIT_RULES_PACKED_BYTES];
    uint8_t packed_b[SIT_RULES_PACKED_BYTES];
    size_t size = sit_rules_pack(a, packed_a);
    return size == sit_rules_pack(b, packed_b) && memcmp(packed_a, packed_b, size) == 0;
}
