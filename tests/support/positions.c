#include "tests/support/positions.h"

#include "core/fen.h"

#include <criterion/criterion.h>

sit_material test_material(const char *name) {
    sit_material material = {0};
    sit_error error = {0};
    cr_assert_eq(sit_material_parse(name, &material, &error), SIT_OK, "%s", error.message);
    return material;
}

sit_state test_state(const char *rules, const char *fen) {
    sit_state state = {0};
    sit_error error = {0};
    cr_assert_eq(sit_fen_parse(fen, sit_rules_builtin(rules), &state, &error), SIT_OK, "%s: %s",
                 fen, error.message);
    return state;
}

uint32_t test_random(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

sit_material test_random_material(uint64_t *seed, int men) {
    sit_material material = {{{[SIT_KING] = 1}, {[SIT_KING] = 1}}};
    while (sit_material_men(material) < men) {
        sit_piece piece = (sit_piece)test_random(seed, SIT_PIECE_KINDS);
        uint8_t *count = &material.men[test_random(seed, 2)][piece];
        *count += *count < sit_most_men(piece);
    }
    return material;
}

static void place_at_random(uint64_t *seed, sit_position *position, sit_color color,
                            sit_piece piece, int men) {
    while (men) {
        int square = (int)test_random(seed, 64);
        if (sit_bit(square) & sit_allowed_squares(color, piece) & ~sit_occupied(position)) {
            sit_put(position, color, piece, square);
            men--;
        }
    }
}

sit_position test_random_position(uint64_t *seed, sit_material material) {
    for (;;) {
        sit_position position = {.to_move = (sit_color)test_random(seed, 2)};
        for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
            for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
                place_at_random(seed, &position, color, piece, material.men[color][piece]);
        if (!sit_king_attacked(&position, sit_opponent(position.to_move)))
            return position;
    }
}
