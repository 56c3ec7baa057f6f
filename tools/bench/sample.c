#include "tools/bench/sample.h"

#include "probe/api.h"
#include "probe/set.h"

#include <stdlib.h>
#include <xxhash.h>

/* A code is six bits for each man's square, then the side to move, and then the count. */
static sitb_position position_of(const bench_sample *sample, uint64_t code) {
    sit_position men = {0};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (int i = 0; i < sample->material.men[color][piece]; i++, code >>= 6)
                sit_put(&men, color, piece, (int)(code & 63));
    int limit = sample->count_limit_plies;
    int plies = limit ? (int)((code >> 1) % (uint64_t)limit) : 0;
    int halfmove =
        sample->late_halfmove ? 1 + (int)((code >> 1) % (uint64_t)sample->late_halfmove) : plies;
    return (sitb_position){.white = men.by_color[SIT_WHITE],
                           .black = men.by_color[SIT_BLACK],
                           .kings = men.by_piece[SIT_KING],
                           .rooks = men.by_piece[SIT_ROOK],
                           .knights = men.by_piece[SIT_KNIGHT],
                           .elephants = men.by_piece[SIT_ELEPHANT],
                           .generals = men.by_piece[SIT_GENERAL],
                           .pawns = men.by_piece[SIT_PAWN],
                           .side_to_move = (int32_t)(code & 1),
                           .halfmove_clock = halfmove,
                           .count_limit_plies = limit,
                           .count_plies = sample->late_halfmove ? 0 : plies};
}

sit_status bench_sample_make(sit_material material, int count_limit_plies, size_t count,
                             bench_sample *sample, sit_error *error) {
    *sample = (bench_sample){material, count_limit_plies, 0, calloc(count, sizeof(uint64_t)), 0};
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

sit_status bench_sample_keep_late(bench_sample *sample, sitb_set *set, sit_error *error) {
    /* A count that never ends first, so that every probe has to ask about the move rule. */
    sample->count_limit_plies = 2 * SIT_MAX_LIMIT_MOVES;
    sample->late_halfmove = set->rules.move_rule_plies - 1;
    size_t kept = 0;
    for (size_t i = 0; i < sample->count; i++) {
        sitb_position position = bench_sample_at(sample, i);
        sitb_answer answer;
        sitb_error cause;
        if (sitb_probe_distances(set, &position, &answer, &cause) != SITB_OK)
            return sit_fail(error, SIT_SYSTEM, "a probe failed: %s", cause.message);
        sit_clocks clocks = {.halfmove = position.halfmove_clock};
        if (!sit_mate_fits(&set->rules, &clocks, answer.dtm_plies))
            sample->codes[kept++] = sample->codes[i];
    }
    sample->count = kept;
    return SIT_OK;
}

sitb_position bench_sample_at(const bench_sample *sample, size_t number) {
    return position_of(sample, sample->codes[number]);
}

bench_sample bench_sample_part(const bench_sample *sample, size_t share) {
    bench_sample part = *sample;
    part.count = (sample->count + share - 1) / share;
    return part;
}
