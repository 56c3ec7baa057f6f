#include "tools/bench/sample.h"

#include "probe/api.h"
#include "probe/set.h"

#include <stdlib.h>
#include <xxhash.h>

static sitb_position public_position(const sit_position *men) {
    return (sitb_position){.white = men->by_color[SIT_WHITE],
                           .black = men->by_color[SIT_BLACK],
                           .kings = men->by_piece[SIT_KING],
                           .rooks = men->by_piece[SIT_ROOK],
                           .knights = men->by_piece[SIT_KNIGHT],
                           .elephants = men->by_piece[SIT_ELEPHANT],
                           .generals = men->by_piece[SIT_GENERAL],
                           .pawns = men->by_piece[SIT_PAWN],
                           .side_to_move = (int32_t)men->to_move};
}

/* A code is six bits for each man's square, then the side to move, and then the clock. */
static sitb_position position_of(const bench_sample *sample, uint64_t code) {
    sit_position men = {0};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (int i = 0; i < sample->material.men[color][piece]; i++, code >>= 6)
                sit_put(&men, color, piece, (int)(code & 63));
    men.to_move = code & 1;
    code >>= 1;
    sitb_position position = public_position(&men);
    position.count_limit_plies = sample->count_limit_plies;
    /* As in a game, the lone king moves at the even plies of a count. */
    if (sample->most_halfmove)
        position.halfmove_clock = 1 + (int)(code % (uint64_t)sample->most_halfmove);
    else if (sample->count_limit_plies)
        position.halfmove_clock = position.count_plies =
            ((int)(code % (uint64_t)sample->count_limit_plies) & ~1) + (men.to_move == SIT_WHITE);
    return position;
}

/* From the lowest bit: the side to move, each king's square, and for each other man a byte of his
 * square, his colour and whether he is a knight. */
uint64_t bench_mixed_code(const sit_position *position) {
    uint64_t code = 0;
    for (sit_bitboard men = sit_occupied(position) ^ position->by_piece[SIT_KING]; men;) {
        int square = sit_pop(&men);
        code = code << 8 | (uint64_t)square | (uint64_t)sit_color_at(position, square) << 6 |
               (position->by_piece[SIT_KNIGHT] >> square & 1) << 7;
    }
    return code << 13 | (uint64_t)sit_king_square(position, SIT_BLACK) << 7 |
           (uint64_t)sit_king_square(position, SIT_WHITE) << 1 | position->to_move;
}

static sitb_position mixed_position_of(int men, uint64_t code) {
    sit_position position = {.to_move = code & 1};
    sit_put(&position, SIT_WHITE, SIT_KING, (int)(code >> 1 & 63));
    sit_put(&position, SIT_BLACK, SIT_KING, (int)(code >> 7 & 63));
    for (code >>= 13; men > 2; men--, code >>= 8)
        sit_put(&position, code >> 6 & 1, code & 128 ? SIT_KNIGHT : SIT_ROOK, (int)(code & 63));
    return public_position(&position);
}

sit_status bench_sample_make(sit_material material, int count_limit_plies, size_t count,
                             bench_sample *sample, sit_error *error) {
    *sample = (bench_sample){.material = material,
                             .count_limit_plies = count_limit_plies,
                             .codes = calloc(count, sizeof(uint64_t))};
    if (!sample->codes)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for %zu positions", count);
    for (uint64_t draw = 0; sample->count < count; draw++) {
        uint64_t code = XXH64(&draw, sizeof draw, 0);
        sitb_position given = position_of(sample, code);
        sit_position position = sit_api_position(&given);
        if (sit_count(sit_occupied(&position)) == sit_material_men(material) &&
            sit_position_check(&position, NULL) == SIT_OK)
            sample->codes[sample->count++] = code;
    }
    return SIT_OK;
}

sit_status bench_sample_keep_late(bench_sample *sample, const char *path, const sit_rules *rules,
                                  sit_error *error) {
    sit_set *set = NULL;
    sit_status status = sit_set_open(path, rules, 0, &set, error);
    /* A count that never ends first, so that every probe has to ask about the move rule. */
    sample->count_limit_plies = 2 * SIT_MAX_LIMIT_MOVES;
    sample->most_halfmove = rules->move_rule_plies - 1;
    size_t kept = 0;
    for (size_t i = 0; i < sample->count && status == SIT_OK; i++) {
        sitb_position position = bench_sample_at(sample, i);
        sit_clocks clocks = {.halfmove = position.halfmove_clock};
        sitb_answer answer;
        sitb_error cause;
        if (sitb_probe_distances(set, &position, &answer, &cause) != SITB_OK)
            status = sit_fail(error, SIT_SYSTEM, "a probe failed: %s", cause.message);
        else if (!sit_mate_fits(rules, &clocks, answer.dtm_plies))
            sample->codes[kept++] = sample->codes[i];
    }
    sample->count = kept;
    sit_set_close(set);
    return status;
}

sitb_position bench_sample_at(const bench_sample *sample, size_t number) {
    uint64_t code = sample->codes[number];
    return sample->mixed_men ? mixed_position_of(sample->mixed_men, code)
                             : position_of(sample, code);
}

bench_sample bench_sample_part(const bench_sample *sample, size_t share) {
    bench_sample part = *sample;
    part.count = (sample->count + share - 1) / share;
    return part;
}
