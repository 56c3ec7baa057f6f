#include "tables/file/header.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

void sit_put_subject(const sit_rules *rules, sit_material material, sit_metric metric,
                     sit_buffer *out) {
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_material_name(material, name);
    sit_put_span(out, name, strlen(name));
    sit_put_number(out, metric);
    uint8_t packed[SIT_RULES_PACKED_BYTES];
    sit_put_span(out, packed, sit_rules_pack(rules, packed));
}

void sit_header_put_description(const sit_header *header, sit_buffer *out) {
    sit_put_subject(&header->rules, header->material, header->metric, out);
    sit_put_number(out, header->leaves_captures + 2U * header->leaves_results + 4U * header->form);
    for (int side = 0; side < 2; side++)
        sit_coding_put(&header->coding[side], out);
}

static void put_example(const sit_position *position, sit_buffer *out) {
    sit_put_number(out, position->by_color[SIT_WHITE] != 0);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (sit_bitboard men = sit_men(position, color, piece); men;)
                sit_put_number(out, (uint64_t)sit_pop(&men));
}

void sit_header_put_rest(const sit_header *header, sit_buffer *out) {
    sit_put_number(out, header->index_width);
    for (int side = 0; side < 2; side++) {
        const sit_stats *stats = &header->stats[side];
        sit_put_number(out, stats->count);
        for (size_t i = 0; i < stats->count; i++) {
            int before = i ? stats->tally[i - 1].score : SIT_SCORE_NONE;
            sit_put_number(out, (uint64_t)(stats->tally[i].score - before - 1));
            sit_put_number(out, stats->tally[i].placements);
        }
        put_example(&stats->longest_win, out);
        put_example(&stats->longest_loss, out);
    }
}

static bool get_material(sit_reader *in, sit_material *material) {
    char name[SIT_MATERIAL_NAME_BYTES] = "";
    size_t length = sit_get_number(in, sizeof name - 1);
    const uint8_t *letters = sit_get_bytes(in, length);
    if (!letters)
        return false;
    memcpy(name, letters, length);
    return sit_material_parse(name, material, NULL) == SIT_OK && sit_material_men(*material) > 2;
}

bool sit_get_subject(sit_reader *in, sit_rules *rules, sit_material *material, sit_metric *metric) {
    if (!get_material(in, material))
        return false;
    *metric = (sit_metric)sit_get_number(in, SIT_METRICS - 1);
    size_t rules_bytes = sit_get_number(in, SIT_RULES_PACKED_BYTES);
    const uint8_t *packed = sit_get_bytes(in, rules_bytes);
    return packed && sit_rules_unpack(packed, rules_bytes, rules);
}

static sit_position get_example(sit_reader *in, sit_material material, sit_color side) {
    sit_position position = {.to_move = side};
    if (!sit_get_number(in, 1))
        return position;
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = SIT_KING; piece < SIT_PIECE_KINDS; piece++)
            for (int i = 0; i < material.men[color][piece]; i++)
                sit_put(&position, color, piece, (int)sit_get_number(in, 63));
    in->failed |= sit_count(position.by_color[SIT_WHITE] | position.by_color[SIT_BLACK]) !=
                  sit_material_men(material);
    return position;
}

static sit_status get_stats(sit_reader *in, sit_material material, sit_color side,
                            sit_stats *stats) {
    /* Each takes two bytes or more, so a short header cannot ask for much memory. */
    size_t room = (size_t)(in->end - in->at) / 2;
    size_t count = sit_get_number(in, room < SIT_SCORE_TOP ? room : SIT_SCORE_TOP);
    stats->tally = (sit_tally *)calloc(count + 1, sizeof *stats->tally);
    if (!stats->tally)
        return SIT_NO_MEMORY;
    for (uint64_t score = SIT_SCORE_NONE; stats->count < count && !in->failed; stats->count++) {
        score += 1 + sit_get_number(in, SIT_SCORE_TOP);
        in->failed |= score > SIT_SCORE_TOP;
        stats->tally[stats->count] = (sit_tally){(sit_score)score, sit_get_number(in, 1ULL << 48)};
    }
    stats->longest_win = get_example(in, material, side);
    stats->longest_loss = get_example(in, material, side);
    return SIT_OK;
}

sit_status sit_header_get(sit_header *header, const uint8_t *bytes, size_t size, uint64_t *seed) {
    *header = (sit_header){0};
    sit_reader in = {bytes, bytes + size, false};
    if (!sit_get_subject(&in, &header->rules, &header->material, &header->metric) ||
        sit_material_men(header->material) > SIT_MAX_TABLE_MEN)
        return SIT_CORRUPT;
    uint64_t manner = sit_get_number(&in, 4 * SIT_FORMS - 1);
    header->leaves_captures = manner & 1;
    header->leaves_results = manner >> 1 & 1;
    header->form = (sit_form)(manner / 4);
    for (int side = 0; side < 2; side++) {
        header->coding[side] = sit_coding_get(&in, header->material, header->metric);
        header->coding[side].lengths_alone = header->leaves_results;
    }
    *seed = sit_description_seed(bytes, (size_t)(in.at - bytes));

    sit_status status = SIT_OK;
    for (int side = 0; side < 2 && !in.failed; side++)
        if (sit_coding_contexts(&header->coding[side]) && !header->coding[side].model)
            status = SIT_NO_MEMORY;
    header->index_width = sit_get_number(&in, sizeof(uint64_t));
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = get_stats(&in, header->material, side, &header->stats[side]);
    int sides = header->coding[SIT_WHITE].stored + header->coding[SIT_BLACK].stored;
    bool is_mate = header->metric == SIT_DTM || header->metric == SIT_DTR;
    bool sound = !in.failed && in.at == in.end && header->index_width > 0 &&
                 (is_mate || !header->leaves_results) &&
                 sides >= (is_mate || header->metric == SIT_DTZ ? 1 : 2);
    return status == SIT_OK && !sound ? SIT_CORRUPT : status;
}

void sit_header_release(sit_header *header) {
    for (int side = 0; side < 2; side++) {
        free(header->stats[side].tally);
        header->stats[side] = (sit_stats){0};
        sit_model_free(header->coding[side].model);
        header->coding[side].model = NULL;
    }
}

uint32_t sit_header_blocks_before(const sit_header *header, int side) {
    uint32_t blocks = 0;
    for (int earlier = 0; earlier < side; earlier++) {
        const sit_coding *coding = &header->coding[earlier];
        blocks += coding->stored ? coding->layout.chunks * sit_chunk_blocks(coding) : 0;
    }
    return blocks;
}

uint64_t sit_description_seed(const uint8_t *description, size_t size) {
    return XXH3_64bits(description, size);
}

uint64_t sit_header_checksum(const uint8_t *prefix, const uint8_t *header, size_t size) {
    return XXH3_64bits_withSeed(header, size,
                                XXH3_64bits(prefix, SIT_PREFIX_BYTES - sizeof(uint64_t)));
}

uint32_t sit_block_checksum(uint64_t seed, uint32_t block, const uint8_t *bytes, size_t size) {
    return (uint32_t)XXH3_64bits_withSeed(bytes, size, seed + block);
}

bool sit_block_is_sound(uint64_t seed, uint32_t block, const uint8_t *bytes, size_t size) {
    sit_reader sum = {bytes + size - SIT_BLOCK_CHECKSUM_BYTES, bytes + size, false};
    return sit_get_fixed(&sum, SIT_BLOCK_CHECKSUM_BYTES) ==
           sit_block_checksum(seed, block, bytes, size - SIT_BLOCK_CHECKSUM_BYTES);
}
