#include "core/rules.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static const sit_rules builtin[] = {
    {
        .name = "classic",
        .count_rows = 3,
        .count = {{{[SIT_ROOK] = 1}, 16},
                  {{[SIT_ELEPHANT] = 1, [SIT_GENERAL] = 1}, 44},
                  {{[SIT_KNIGHT] = 1, [SIT_GENERAL] = 1}, 64}},
        .drawn_endings = 2,
        .drawn = {{{{[SIT_KING] = 1, [SIT_ROOK] = 1}, {[SIT_KING] = 1, [SIT_KNIGHT] = 1}}},
                  {{{[SIT_KING] = 1, [SIT_ELEPHANT] = 1, [SIT_GENERAL] = 1},
                    {[SIT_KING] = 1, [SIT_ROOK] = 1}}}},
    },
    {
        .name = "fairy",
        .count_rows = 3,
        .count = {{{[SIT_ROOK] = 1}, 16}, {{[SIT_ELEPHANT] = 1}, 44}, {{[SIT_KNIGHT] = 1}, 64}},
        .move_rule_plies = 100,
        .promotion_stalemate = true,
    },
    {.name = "unlimited"},
};

const sit_rules *sit_rules_builtin(const char *name) {
    for (size_t i = 0; i < sizeof builtin / sizeof *builtin; i++)
        for (size_t at = 0; sit_lower(name[at]) == builtin[i].name[at]; at++)
            if (!name[at])
                return &builtin[i];
    return NULL;
}

static sit_status check_count_row(const sit_count_row *row, int number, sit_error *error) {
    int men = 0;
    for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++) {
        int most = piece == SIT_KING || piece == SIT_PAWN ? 0 : sit_most_men(piece);
        if (row->force[piece] > most)
            return sit_fail(error, SIT_BAD_INPUT, "count row %d may name at most %d of the %s",
                            number, most, sit_piece_name(piece));
        men += row->force[piece];
    }
    if (!men)
        return sit_fail(error, SIT_BAD_INPUT, "count row %d names no men", number);
    if (row->limit_moves < 1 || row->limit_moves > SIT_MAX_LIMIT_MOVES)
        return sit_fail(error, SIT_BAD_INPUT, "count row %d needs a limit of 1 to %d moves", number,
                        SIT_MAX_LIMIT_MOVES);
    return SIT_OK;
}

sit_status sit_rules_check(const sit_rules *rules, sit_error *error) {
    if (!memchr(rules->name, '\0', sizeof rules->name) || strchr(rules->name, '/'))
        return sit_fail(error, SIT_BAD_INPUT, "a rule set's name has up to %d bytes and no '/'",
                        SIT_RULES_NAME_BYTES - 1);
    if (rules->count_rows < 0 || rules->count_rows > SIT_MAX_COUNT_ROWS)
        return sit_fail(error, SIT_BAD_INPUT, "a rule set has up to %d count rows",
                        SIT_MAX_COUNT_ROWS);
    if (rules->drawn_endings < 0 || rules->drawn_endings > SIT_MAX_DRAWN_ENDINGS)
        return sit_fail(error, SIT_BAD_INPUT, "a rule set has up to %d endings drawn by material",
                        SIT_MAX_DRAWN_ENDINGS);
    if (rules->move_rule_plies < 0 || rules->move_rule_plies > 2 * SIT_MAX_LIMIT_MOVES)
        return sit_fail(error, SIT_BAD_INPUT, "a move rule has up to %d moves",
                        SIT_MAX_LIMIT_MOVES);
    for (int i = 0; i < rules->count_rows; i++)
        if (check_count_row(&rules->count[i], i + 1, error) != SIT_OK)
            return SIT_BAD_INPUT;
    for (int i = 0; i < rules->drawn_endings; i++) {
        if (sit_material_check(rules->drawn[i], error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (!sit_material_is_canonical(rules->drawn[i]))
            return sit_fail(error, SIT_BAD_INPUT, "drawn ending %d has its sides the wrong way",
                            i + 1);
    }
    return SIT_OK;
}

/* The packed form, with 16-bit numbers low byte first:
 *   move rule in plies (2), promotion stalemate (1), count rows (1), drawn endings (1);
 *   for each count row, its R, N, S and F (4) and its limit in moves (2);
 *   for each drawn ending, in byte order and once, the K R N S F P of each side (12). */
enum { HEAD_BYTES = 5, FORCE_BYTES = 4, ROW_BYTES = 6, ENDING_BYTES = sizeof(sit_material) };

_Static_assert(HEAD_BYTES + SIT_MAX_COUNT_ROWS * ROW_BYTES + SIT_MAX_DRAWN_ENDINGS * ENDING_BYTES <=
                   SIT_RULES_PACKED_BYTES,
               "every rule set must fit");

static void put_16(uint8_t *bytes, int value) {
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

static uint16_t get_16(const uint8_t *bytes) { return (uint16_t)(bytes[0] | bytes[1] << 8); }

static int compare_endings(const void *a, const void *b) { return memcmp(a, b, ENDING_BYTES); }

size_t sit_rules_pack(const sit_rules *rules, uint8_t bytes[SIT_RULES_PACKED_BYTES]) {
    put_16(bytes, rules->move_rule_plies);
    bytes[2] = rules->promotion_stalemate;
    bytes[3] = (uint8_t)rules->count_rows;
    bytes[4] = 0;
    uint8_t *at = bytes + HEAD_BYTES;
    for (int i = 0; i < rules->count_rows; i++, at += ROW_BYTES) {
        memcpy(at, rules->count[i].force + SIT_ROOK, FORCE_BYTES);
        put_16(at + FORCE_BYTES, rules->count[i].limit_moves);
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
    if (size < HEAD_BYTES || bytes[2] > 1 || bytes[3] > SIT_MAX_COUNT_ROWS ||
        bytes[4] > SIT_MAX_DRAWN_ENDINGS ||
        size != HEAD_BYTES + (size_t)bytes[3] * ROW_BYTES + (size_t)bytes[4] * ENDING_BYTES)
        return false;
    sit_rules read = {.move_rule_plies = get_16(bytes),
                      .promotion_stalemate = bytes[2],
                      .count_rows = bytes[3],
                      .drawn_endings = bytes[4]};
    const uint8_t *at = bytes + HEAD_BYTES;
    for (int i = 0; i < read.count_rows; i++, at += ROW_BYTES) {
        memcpy(read.count[i].force + SIT_ROOK, at, FORCE_BYTES);
        read.count[i].limit_moves = get_16(at + FORCE_BYTES);
    }
    memcpy(read.drawn, at, (size_t)read.drawn_endings * ENDING_BYTES);
    if (sit_rules_check(&read, NULL) != SIT_OK)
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

static bool has_at_least(const uint8_t *men, const uint8_t *force) {
    for (sit_piece piece = SIT_ROOK; piece < SIT_PAWN; piece++)
        if (men[piece] < force[piece])
            return false;
    return true;
}

int sit_rules_count_limit_plies(const sit_rules *rules, sit_material material) {
    if (!sit_material_is_lone_king(material))
        return 0;
    sit_color attacker = sit_material_side_men(material, SIT_WHITE) > 1 ? SIT_WHITE : SIT_BLACK;
    for (int i = 0; i < rules->count_rows; i++)
        if (has_at_least(material.men[attacker], rules->count[i].force))
            return 2 * rules->count[i].limit_moves;
    return 0;
}

int sit_rules_longest_counted_win_plies(const sit_rules *rules, sit_material material) {
    int limit = sit_rules_count_limit_plies(rules, material);
    /* With the attacker to move, one ply passes before the count starts. */
    return limit ? limit + 1 : 0;
}

bool sit_rules_drawn_by_material(const sit_rules *rules, sit_material material) {
    sit_material swapped = sit_material_swapped(material);
    for (int i = 0; i < rules->drawn_endings; i++)
        if (sit_material_equal(rules->drawn[i], material) ||
            sit_material_equal(rules->drawn[i], swapped))
            return true;
    return false;
}

bool sit_rules_may_claim_stalemate(const sit_rules *rules, sit_material material, sit_color color) {
    return rules->promotion_stalemate && material.men[color][SIT_PAWN] == 1 &&
           sit_material_side_men(material, color) == 2;
}

bool sit_rules_has_dtz(const sit_rules *rules, sit_material material) {
    return rules->move_rule_plies && !sit_rules_count_limit_plies(rules, material);
}
