#include "tables/file/stored_part.h"

#include "tables/codec/packed_block.h"

#include <stdlib.h>

enum { MOST_LISTED_BYTES = SIT_MAX_BLOCK_BYTES + SIT_BLOCK_CHECKSUM_BYTES };

sit_status sit_fail_part(const sit_stored_part *part, const char *how, sit_error *error) {
    char name[SIT_PART_NAME_BYTES];
    return sit_fail_damaged(error, SIT_CORRUPT, part->file->path, &part->file->label,
                            "in the part %s, %s", sit_part_name(&part->index.part, name), how);
}

sit_status sit_fail_decoding_part(const sit_stored_part *part, sit_decoder *decoder,
                                  sit_error *error) {
    return sit_decoder_ran_short(decoder) ? sit_fail(error, SIT_NO_MEMORY, "out of memory")
                                          : sit_fail_part(part, "a block cannot be decoded", error);
}

/* Moves `*offset` past the side's blocks. */
static sit_status get_shelves(sit_reader *in, sit_stored_side *side, uint64_t *offset) {
    size_t shelves = (side->blocks + SIT_SHELF_BLOCKS - 1) / SIT_SHELF_BLOCKS;
    /* Each takes a byte or more, so a short head cannot ask for much memory. */
    if (in->failed || shelves > (size_t)(in->end - in->at))
        return SIT_CORRUPT;
    if (!(side->shelf = (sit_shelf *)malloc(shelves * sizeof *side->shelf)))
        return SIT_NO_MEMORY;
    for (size_t i = 0; i < shelves; i++) {
        size_t left = side->blocks - i * SIT_SHELF_BLOCKS;
        uint64_t listed = sit_get_number(in, left < 64 ? (1ULL << left) - 1 : UINT64_MAX);
        side->shelf[i] = (sit_shelf){listed, *offset, in->at};
        for (; listed; listed &= listed - 1) {
            uint64_t size = sit_get_number(in, MOST_LISTED_BYTES);
            in->failed |= size <= SIT_BLOCK_CHECKSUM_BYTES;
            *offset += size;
        }
    }
    return in->failed ? SIT_CORRUPT : SIT_OK;
}

static sit_status get_stored_side(sit_stored_part *part, sit_color color, const sit_styles *styles,
                                  sit_reader *in, uint64_t *offset) {
    sit_stored_side *side = &part->side[color];
    const uint8_t *coding = in->at;
    sit_status status = sit_part_coding_get(
        in, part->file->metric, part->manner & SIT_PART_LEAVES_RESULTS, styles, &side->own);
    if (status != SIT_OK || !side->own.coding.symbols)
        return status;
    side->seed = sit_side_seed(sit_part_seed(part->file->seed, &part->index.part), color, coding,
                               (size_t)(in->at - coding));
    for (int i = 0; i < SIT_DECIDED_RESULTS && part->file->metric == SIT_WDL; i++)
        side->placements[i] =
            sit_get_number(in, (uint64_t)part->index.slices * SIT_SLICE_POSITIONS);
    uint64_t blocks = sit_blocks_of_slices(part->index.slices, side->own.coding.block_bits);
    if (blocks > INT32_MAX)
        return SIT_CORRUPT;
    side->blocks = (uint32_t)blocks;
    return get_shelves(in, side, offset);
}

static sit_status get_part_head(sit_stored_part *part, const sit_styles *styles,
                                const sit_part_entry *entry) {
    sit_reader in = {part->head, part->head_end, false};
    uint64_t offset = entry->offset + entry->head_bytes;
    uint64_t end = offset + entry->block_bytes;
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        status = get_stored_side(part, side, styles, &in, &offset);
    part->tallies = in.at;
    bool has_excess = in.at != in.end && !sit_has_tallies(part->file->metric);
    return status == SIT_OK && (has_excess || offset != end) ? SIT_CORRUPT : status;
}

sit_status sit_stored_part_open(sit_stored_part *part, const sit_part_file *file,
                                const sit_styles *styles, const sit_part_entry *entry,
                                sit_error *error) {
    sit_part which = sit_part_of_entry(entry, file->material);
    *part = (sit_stored_part){.file = file, .index = sit_part_index_of(&which)};
    part->manner = entry->manner;
    if (!entry->head_bytes)
        return SIT_OK;
    if (!(part->head = (uint8_t *)malloc(entry->head_bytes)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    part->head_end = part->head + entry->head_bytes - SIT_BLOCK_CHECKSUM_BYTES;
    sit_status status =
        sit_part_file_read(file, entry->offset, part->head, entry->head_bytes, error);
    if (status != SIT_OK)
        return status;
    if (!sit_block_is_sound(sit_part_seed(file->seed, &which), 0, part->head, entry->head_bytes))
        return sit_fail_part(part, "the head fails its checksum", error);
    status = get_part_head(part, styles, entry);
    if (status == SIT_CORRUPT)
        return sit_fail_part(part, "the head makes no sense", error);
    return status == SIT_OK ? SIT_OK : sit_fail(error, status, "out of memory");
}

void sit_stored_part_close(sit_stored_part *part) {
    for (int side = 0; side < 2; side++) {
        sit_part_coding_release(&part->side[side].own);
        free(part->side[side].shelf);
    }
    free(part->head);
    *part = (sit_stored_part){0};
}

static sit_status fetch_part_blocks(const sit_stored_part *part, sit_recent_files *recent,
                                    sit_color side, uint32_t shelf, uint64_t wanted,
                                    sit_buffer *buffer, sit_reader *blocks, sit_error *error) {
    const sit_shelf *own = &part->side[side].shelf[shelf];
    sit_reader sizes = {own->sizes, part->head_end, false};
    uint64_t offset = own->offset;
    for (uint64_t before = own->listed & (wanted - 1) & ~wanted; before; before &= before - 1)
        offset += sit_get_number(&sizes, MOST_LISTED_BYTES);
    size_t size[SIT_SHELF_BLOCKS];
    size_t total = 0;
    int count = sit_count(wanted);
    for (int i = 0; i < count; i++)
        total += size[i] = (size_t)sit_get_number(&sizes, MOST_LISTED_BYTES);
    buffer->failed = false;
    uint8_t *bytes = sit_buffer_room(buffer, total + SIT_BLOCK_SLACK_BYTES);
    if (!bytes)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = sit_part_file_read_recent(part->file, recent, offset, bytes, total, error);
    for (int i = 0; i < count && status == SIT_OK; bytes += size[i++]) {
        uint32_t block = shelf * SIT_SHELF_BLOCKS + (uint32_t)sit_pop(&wanted);
        if (!sit_block_is_sound(part->side[side].seed, block, bytes, size[i]))
            status = sit_fail_part(part, "a block fails its checksum", error);
        blocks[i] = (sit_reader){bytes, bytes + size[i] - SIT_BLOCK_CHECKSUM_BYTES, false};
    }
    return status;
}

sit_status sit_stored_part_fetch(const sit_stored_part *part, sit_color side, uint32_t shelf,
                                 uint64_t wanted, sit_buffer *buffer, sit_reader *blocks,
                                 sit_error *error) {
    return fetch_part_blocks(part, NULL, side, shelf, wanted, buffer, blocks, error);
}

static sit_status unpack_part_block(const sit_stored_part *part, sit_color side, uint32_t block,
                                    sit_reader bytes, sit_decoder *decoder, size_t *word_count,
                                    sit_error *error) {
    const sit_coding *coding = &part->side[side].own.coding;
    if (!sit_decode_to_pack(decoder, coding, side, block, bytes))
        return sit_fail_decoding_part(part, decoder, error);
    *word_count = sit_pack_block(decoder, coding);
    return SIT_OK;
}

sit_status sit_stored_part_read_block(const sit_stored_part *part, sit_recent_files *recent,
                                      sit_color side, uint32_t block, bool whole,
                                      sit_decoder *decoder, size_t *word_count, sit_error *error) {
    sit_reader bytes = {0};
    uint32_t shelf = block / SIT_SHELF_BLOCKS;
    uint64_t wanted = 1ULL << block % SIT_SHELF_BLOCKS;
    sit_status status =
        fetch_part_blocks(part, recent, side, shelf, wanted, &decoder->input, &bytes, error);
    /* A copy that has grown or been mended may have the name by now. */
    if (status == SIT_CORRUPT && recent) {
        sit_recent_files_close(recent);
        status = fetch_part_blocks(part, NULL, side, shelf, wanted, &decoder->input, &bytes, error);
    }
    if (status != SIT_OK)
        return status;
    if (whole || !sit_may_stay_coded(&part->side[side].own.coding, bytes))
        return unpack_part_block(part, side, block, bytes, decoder, word_count, error);
    *word_count = sit_pack_coded_block(decoder, bytes);
    return SIT_OK;
}

sit_status sit_stored_part_decode_held(const sit_stored_part *part, sit_color side, uint32_t block,
                                       sit_decoder *decoder, size_t *word_count, sit_error *error) {
    return unpack_part_block(part, side, block, sit_held_bytes(decoder), decoder, word_count,
                             error);
}

sit_status sit_stored_part_held_score(const sit_stored_part *part, sit_color side, uint32_t offset,
                                      sit_decoder *decoder, sit_score *score, sit_error *error) {
    const sit_coding *coding = &part->side[side].own.coding;
    int symbol = 0;
    if (!sit_coded_bytes(decoder->words[0]))
        symbol = sit_packed_symbol(coding, (const _Atomic(uint64_t) *)decoder->words, offset);
    else if (!sit_decode_palette_at(coding, sit_held_bytes(decoder), &decoder->rows, offset,
                                    &symbol))
        return sit_fail_decoding_part(part, decoder, error);
    *score = sit_packed_symbol_score(coding, symbol);
    return SIT_OK;
}

sit_score sit_part_block_score(const void *coding, const _Atomic(uint64_t) *words,
                               uint32_t offset) {
    const sit_coding *own = (const sit_coding *)coding;
    int symbol = sit_packed_symbol(own, words, offset);
    if (symbol == SIT_STILL_CODED)
        return SIT_SCORE_NONE;
    return sit_packed_symbol_score(own, symbol);
}

sit_status sit_stored_part_check(const sit_stored_part *part, sit_error *error) {
    sit_buffer buffer = {0};
    sit_reader blocks[SIT_SHELF_BLOCKS];
    sit_status status = SIT_OK;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        const sit_stored_side *own = &part->side[side];
        for (uint32_t i = 0; i * SIT_SHELF_BLOCKS < own->blocks && status == SIT_OK; i++)
            if (own->shelf[i].listed)
                status = sit_stored_part_fetch(part, side, i, own->shelf[i].listed, &buffer, blocks,
                                               error);
    }
    free(buffer.data);
    return status;
}
