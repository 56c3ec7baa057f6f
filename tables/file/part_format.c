#include "tables/file/part_format.h"

#include <stdlib.h>
#include <xxhash.h>

enum { SUM_BYTES = sizeof(uint64_t) };

sit_commit sit_put_empty_file(const sit_rules *rules, sit_material material, sit_metric metric,
                              const sit_buffer *styles, sit_buffer *out) {
    sit_buffer description = {0};
    sit_put_subject(rules, material, metric, &description);
    sit_put_bytes(&description, styles->data, styles->size);
    sit_commit commit = {SIT_DESCRIPTION_OFFSET + description.size,
                         sit_description_seed(description.data, description.size)};
    sit_put_bytes(out, SIT_MAGIC, SIT_MAGIC_BYTES);
    sit_put_fixed(out, SIT_PARTS_VERSION, 4);
    sit_put_fixed(out, description.size, 4);
    sit_put_fixed(out, commit.link, SUM_BYTES);
    sit_put_fixed(out, XXH3_64bits(out->data, out->size), SUM_BYTES);
    sit_put_commit(commit, commit.link, out);
    sit_put_bytes(out, description.data, description.size);
    out->failed |= description.failed || styles->failed;
    free(description.data);
    return commit;
}

bool sit_prefix_is_of_parts(const uint8_t prefix[SIT_PREFIX_BYTES]) {
    sit_reader in = {prefix + SIT_MAGIC_BYTES, prefix + SIT_PREFIX_BYTES, false};
    uint64_t version = sit_get_fixed(&in, 4);
    in.at = in.end - SUM_BYTES;
    return version == SIT_PARTS_VERSION &&
           sit_get_fixed(&in, SUM_BYTES) == XXH3_64bits(prefix, SIT_PREFIX_BYTES - SUM_BYTES);
}

uint64_t sit_link_after(uint64_t link, const uint8_t *list, size_t size) {
    return XXH3_64bits_withSeed(list, size, link);
}

static uint64_t commit_checksum(sit_commit commit, uint64_t seed) {
    const uint64_t words[] = {commit.end, commit.link};
    return XXH3_64bits_withSeed(words, sizeof words, seed);
}

void sit_put_commit(sit_commit commit, uint64_t seed, sit_buffer *out) {
    for (int copy = 0; copy < SIT_COMMIT_COPIES; copy++) {
        sit_put_fixed(out, commit.end, 8);
        sit_put_fixed(out, commit.link, SUM_BYTES);
        sit_put_fixed(out, commit_checksum(commit, seed), SUM_BYTES);
    }
}

bool sit_get_commit(const uint8_t copies[SIT_COMMIT_COPIES * SIT_COMMIT_BYTES], uint64_t seed,
                    sit_commit *commit) {
    sit_reader in = {copies, copies + (size_t)SIT_COMMIT_COPIES * SIT_COMMIT_BYTES, false};
    *commit = (sit_commit){0, 0};
    while (in.at < in.end) {
        sit_commit copy = {sit_get_fixed(&in, 8), 0};
        copy.link = sit_get_fixed(&in, SUM_BYTES);
        if (sit_get_fixed(&in, SUM_BYTES) == commit_checksum(copy, seed) && copy.end > commit->end)
            *commit = copy;
    }
    return commit->end > 0;
}

void sit_put_entry(const sit_part_entry *entry, sit_buffer *out) {
    for (int color = 0; color < 2; color++)
        for (sit_bitboard pawns = entry->pawns[color]; pawns;)
            sit_put_number(out, (uint64_t)sit_pop(&pawns));
    sit_put_number(out,
                   entry->shade[SIT_WHITE] + 2U * entry->shade[SIT_BLACK] + 4U * entry->manner);
    sit_put_number(out, entry->head_bytes);
    if (entry->head_bytes)
        sit_put_number(out, entry->block_bytes);
}

void sit_get_entry(sit_reader *in, sit_material material, sit_part_entry *entry) {
    memset((void *)entry, 0, sizeof *entry);
    for (int color = 0; color < 2; color++)
        for (int i = 0; i < material.men[color][SIT_PAWN]; i++)
            entry->pawns[color] |= sit_bit((int)sit_get_number(in, 63));
    unsigned bits = (unsigned)sit_get_number(in, 4 * SIT_PART_MANNERS - 1);
    entry->shade[SIT_WHITE] = bits & 1;
    entry->shade[SIT_BLACK] = bits >> 1 & 1;
    entry->manner = (uint8_t)(bits / 4);
    entry->head_bytes = (uint32_t)sit_get_number(in, SIT_MAX_HEAD_BYTES);
    if (entry->head_bytes)
        entry->block_bytes = sit_get_number(in, 1ULL << 48);
    sit_part part = sit_part_of_entry(entry, material);
    in->failed |= !sit_part_is_sound(&part) ||
                  (entry->head_bytes && entry->head_bytes <= SIT_BLOCK_CHECKSUM_BYTES) ||
                  (entry->manner & SIT_PART_LEAVES_SIDES) == SIT_PART_LEAVES_SIDES;
}

sit_part sit_part_of_entry(const sit_part_entry *entry, sit_material material) {
    sit_part part = {
        {entry->pawns[0], entry->pawns[1]}, material, {entry->shade[0], entry->shade[1]}};
    return part;
}

uint64_t sit_part_seed(uint64_t file_seed, const sit_part *part) {
    const uint64_t words[] = {part->pawns[0], part->pawns[1], part->shade[0] + 2U * part->shade[1]};
    return XXH3_64bits_withSeed(words, sizeof words, file_seed);
}

uint64_t sit_side_seed(uint64_t part_seed, sit_color side, const uint8_t *coding, size_t size) {
    return XXH3_64bits_withSeed(coding, size, part_seed + side);
}
