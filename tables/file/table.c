/* Files are read at an offset and never mapped, so one that is cut short or replaced while open
 * gives an error and not a signal. The header is kept in memory. The index has no checksum of its
 * own, so what is remembered of it is a hint, which the block's checksum proves or disproves. */
#include "tables/file/table.h"

#include "tables/codec/packed_block.h"
#include "tables/file/damage.h"
#include "tables/file/header.h"
#include "tables/index/locator.h"
#include "tables/index/rearrange.h"
#include "tables/os/os.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Symbols below this have their scores listed. */
enum { LISTED_SYMBOLS = 256 };

struct sit_table {
    sit_header header;
    uint32_t first_block[3]; /* by side, and then the end */
    sit_locator locator;
    sit_score scores[2][LISTED_SYMBOLS];
    uint64_t seed;
    uint64_t index_offset;
    _Atomic(uint32_t) *hints; /* NULL, or the index as last read, with 0 where it has not been */
    uint64_t bytes;
    sit_os_file file;
    sit_table_label label;
    char *path; /* follows the struct, in the same allocation */
};

/* The most blocks that are fetched with one read. */
enum { RUN_BLOCKS = 64 };

/* A result that misses the cache is mostly two reads, and a hint saves one. Hints are outside the
 * cache's budget, so a larger file has none. */
enum { MOST_HINTED_BLOCKS = 1 << 16 };

static sit_status damaged(const sit_table *table, const char *how, sit_error *error) {
    return sit_fail_damaged(error, SIT_CORRUPT, table->path, &table->label, "%s", how);
}

/* A file that goes away once it has been opened is not merely missing: answers have relied on it.
 */
static sit_status cannot_read(const sit_table *table, const sit_error *cause, sit_error *error) {
    if (cause->status == SIT_CORRUPT)
        return damaged(table, cause->message, error);
    return sit_fail(error,
                    cause->status == SIT_MISSING && table->bytes ? SIT_SYSTEM : cause->status,
                    "cannot read %s: %s", table->path, cause->message);
}

static sit_status read_at(const sit_table *table, uint64_t offset, uint8_t *bytes, size_t count,
                          sit_error *error) {
    sit_os_file file = table->file;
    uint64_t size = 0;
    sit_error cause;
    sit_status status =
        file != SIT_NO_FILE ? SIT_OK : sit_os_open(table->path, &file, &size, &cause);
    if (status == SIT_OK)
        status = sit_os_read(file, offset, bytes, count, &cause);
    if (file != table->file)
        sit_os_close(file);
    return status == SIT_OK ? SIT_OK : cannot_read(table, &cause, error);
}

static void prepare_probing(sit_table *table) {
    const sit_coding *coding = table->header.coding;
    sit_locator_init(&table->locator, &coding[SIT_WHITE].layout, &coding[SIT_BLACK].layout);
    for (int side = 0; side < 2; side++)
        for (int symbol = 0; coding[side].stored && symbol < LISTED_SYMBOLS; symbol++)
            table->scores[side][symbol] = sit_packed_symbol_score(&coding[side], symbol);
}

static sit_status read_header(sit_table *table, sit_error *error) {
    uint8_t prefix[SIT_PREFIX_BYTES];
    sit_status status = table->bytes ? read_at(table, 0, prefix, sizeof prefix, error)
                                     : damaged(table, "the file is empty", error);
    if (status != SIT_OK)
        return status;
    if (memcmp(prefix, SIT_MAGIC, SIT_MAGIC_BYTES) != 0)
        return damaged(table, "not a table file", error);
    sit_reader in = {prefix + SIT_MAGIC_BYTES, prefix + sizeof prefix, false};
    unsigned version = (unsigned)sit_get_fixed(&in, 4);
    if (version < 1 || version > SIT_FORMAT_VERSION)
        return sit_fail_damaged(error, version > SIT_FORMAT_VERSION ? SIT_TOO_NEW : SIT_CORRUPT,
                                table->path, &table->label,
                                "format version %u, but this sitb reads only versions 1 to %d",
                                version, SIT_FORMAT_VERSION);
    size_t size = sit_get_fixed(&in, 4);
    uint64_t offset = sit_get_fixed(&in, 8);
    if (size > SIT_MAX_HEADER_BYTES || offset > table->bytes || offset + size != table->bytes)
        return damaged(table, "the file is not the size that it records", error);

    uint8_t *bytes = (uint8_t *)malloc(size + 1);
    status = bytes ? read_at(table, offset, bytes, size, error) : SIT_NO_MEMORY;
    if (status == SIT_OK && sit_header_checksum(prefix, bytes, size) != sit_get_fixed(&in, 8))
        status = damaged(table, "the header fails its checksum", error);
    if (status == SIT_OK &&
        (status = sit_header_get(&table->header, bytes, size, &table->seed)) == SIT_CORRUPT)
        damaged(table, "the header makes no sense", error);
    free(bytes);
    if (status != SIT_OK)
        return status == SIT_NO_MEMORY ? sit_fail(error, status, "out of memory") : status;

    table->header.version = version;
    for (int side = 0; side <= 2; side++)
        table->first_block[side] = sit_header_blocks_before(&table->header, side);
    uint64_t index_bytes = ((uint64_t)table->first_block[2] + 1) * table->header.index_width;
    if (offset < SIT_PREFIX_BYTES + index_bytes)
        return damaged(table, "the header makes no sense", error);
    table->index_offset = offset - index_bytes;
    prepare_probing(table);
    if (table->header.metric != SIT_WDL || table->first_block[2] > MOST_HINTED_BLOCKS ||
        table->bytes > UINT32_MAX)
        return SIT_OK;
    table->hints = (_Atomic(uint32_t) *)calloc(table->first_block[2] + 1, sizeof *table->hints);
    return table->hints ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "out of memory");
}

/* NULL on failure, with the cause in `*status`. */
static sit_table *open_any(const char *path, sit_table_label label, sit_status *status,
                           sit_error *error) {
    size_t path_bytes = strlen(path) + 1;
    sit_table *table = (sit_table *)calloc(1, sizeof *table + path_bytes);
    if (!table) {
        *status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
        return NULL;
    }
    table->path = (char *)memcpy(table + 1, path, path_bytes);
    table->label = label;
    table->file = SIT_NO_FILE;
    sit_error cause;
    *status = sit_os_open(path, &table->file, &table->bytes, &cause) == SIT_OK
                  ? read_header(table, error)
                  : cannot_read(table, &cause, error);
    if (*status == SIT_OK)
        return table;
    sit_table_close(table);
    return NULL;
}

sit_status sit_table_open(const char *path, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error) {
    sit_status status = SIT_OK;
    sit_table *opened = open_any(path, sit_table_label_of(rules, material, metric), &status, error);
    if (!opened)
        return status;
    const sit_header *header = &opened->header;
    char name[SIT_MATERIAL_NAME_BYTES];
    if (!sit_material_equal(header->material, material) || header->metric != metric)
        status = sit_fail_damaged(
            error, SIT_CORRUPT, path, &opened->label, "misnamed, for it holds %s.%s",
            sit_material_name(header->material, name), sit_metric_name(header->metric));
    else if (!sit_rules_equal(&header->rules, rules))
        status = sit_fail_damaged(error, SIT_WRONG_RULES, path, &opened->label,
                                  "made under other rules than %s", rules->name);
    if (status == SIT_OK)
        *table = opened;
    else
        sit_table_close(opened);
    return status;
}

sit_status sit_table_rules_at(const char *path, sit_rules *rules, sit_error *error) {
    sit_status status = SIT_OK;
    sit_table *table = open_any(path, (sit_table_label){0}, &status, error);
    if (table)
        *rules = table->header.rules;
    sit_table_close(table);
    return status;
}

void sit_table_release_file(sit_table *table) {
    if (table->file != SIT_NO_FILE)
        sit_os_close(table->file);
    table->file = SIT_NO_FILE;
}

void sit_table_close(sit_table *table) {
    if (!table)
        return;
    sit_table_release_file(table);
    sit_header_release(&table->header);
    free((void *)table->hints);
    free(table);
}

const sit_header *sit_table_header(const sit_table *table) { return &table->header; }
const char *sit_table_path_of(const sit_table *table) { return table->path; }
uint64_t sit_table_bytes(const sit_table *table) { return table->bytes; }
uint32_t sit_table_blocks(const sit_table *table) { return table->first_block[2]; }
bool sit_table_leaves_captures(const sit_table *table) { return table->header.leaves_captures; }
bool sit_table_leaves_results(const sit_table *table) { return table->header.leaves_results; }

bool sit_table_stores(const sit_table *table, sit_color side) {
    return table->header.coding[side].stored;
}

const sit_layout *sit_table_layout(const sit_table *table, sit_color side) {
    return &table->header.coding[side].layout;
}

const sit_stats *sit_table_stats(const sit_table *table, sit_color side) {
    return &table->header.stats[side];
}

bool sit_table_has_wins(const sit_table *table) {
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < table->header.stats[side].count; i++)
            if (table->header.stats[side].tally[i].score != SIT_SCORE_DRAW)
                return true;
    return false;
}

static inline sit_location location_of(const sit_table *table, sit_color side, uint64_t index) {
    int block_bits = table->header.coding[side].block_bits;
    uint32_t within = (uint32_t)index & ((1U << block_bits) - 1);
    return (sit_location){table->first_block[side] + (uint32_t)(index >> block_bits),
                          within << 1 | side};
}

sit_location sit_table_locate(const sit_table *table, const sit_position *position, bool swapped) {
    return location_of(table, position->to_move ^ swapped,
                       sit_locate(&table->locator, position, swapped));
}

sit_location sit_table_locate_and_reach(const sit_table *table, const sit_position *position,
                                        bool swapped, sit_bitboard *reach) {
    return location_of(table, position->to_move ^ swapped,
                       sit_locate_and_reach(&table->locator, position, swapped, reach));
}

sit_location sit_location_with_shortfall(sit_location location, int shortfall_plies) {
    location.offset |= (uint32_t)shortfall_plies << (SIT_MAX_STEP_BLOCK_BITS + 1);
    return location;
}

sit_score sit_table_block_score(const sit_table *table, const _Atomic(uint64_t) *words,
                                uint32_t offset) {
    const sit_coding *coding = &table->header.coding[offset & 1];
    int symbol = sit_packed_symbol(coding, words, offset >> 1);
    if (symbol < LISTED_SYMBOLS)
        return table->scores[offset & 1][symbol];
    if (symbol == SIT_STILL_CODED)
        return SIT_SCORE_NONE;
    return sit_packed_symbol_score(coding, symbol);
}

void sit_table_prefetch(const sit_table *table, const _Atomic(uint64_t) *words, uint32_t offset) {
    sit_packed_prefetch(&table->header.coding[offset & 1], words, offset >> 1);
}

static sit_status bad_block(const sit_table *table, uint32_t block, const char *how,
                            sit_error *error) {
    return sit_fail_damaged(error, SIT_CORRUPT, table->path, &table->label, "block %u %s", block,
                            how);
}

static uint32_t run_length(uint32_t block, uint32_t end) {
    return end - block < RUN_BLOCKS ? end - block : RUN_BLOCKS;
}

/* Where each of up to RUN_BLOCKS blocks starts, and where the last ends. */
static sit_status read_index(const sit_table *table, uint32_t first, uint32_t count,
                             uint64_t *offset, sit_error *error) {
    size_t width = table->header.index_width;
    uint8_t entries[(RUN_BLOCKS + 1) * sizeof(uint64_t)];
    sit_status status =
        read_at(table, table->index_offset + first * width, entries, (count + 1) * width, error);
    sit_reader index = {entries, entries + sizeof entries, false};
    for (uint32_t i = 0; i <= count && status == SIT_OK; i++)
        offset[i] = sit_get_fixed(&index, width);
    return status;
}

/* Reads and checks the blocks at these offsets, and gives a reader on each. */
static sit_status fetch_at(const sit_table *table, uint32_t first, uint32_t count,
                           const uint64_t *offset, sit_buffer *buffer, sit_reader *blocks,
                           sit_error *error) {
    for (uint32_t i = 0; i < count; i++)
        if (offset[i + 1] > table->index_offset || offset[i + 1] < offset[i] ||
            offset[i + 1] - offset[i] <= SIT_BLOCK_CHECKSUM_BYTES ||
            offset[i + 1] - offset[i] > SIT_MAX_BLOCK_BYTES + SIT_BLOCK_CHECKSUM_BYTES)
            return bad_block(table, first + i, "is misplaced in the index", error);
    buffer->failed = false;
    uint8_t *bytes = sit_buffer_room(buffer, offset[count] - offset[0] + SIT_BLOCK_SLACK_BYTES);
    if (!bytes)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status = read_at(table, offset[0], bytes, offset[count] - offset[0], error);
    for (uint32_t i = 0; i < count && status == SIT_OK; i++) {
        const uint8_t *start = bytes + (offset[i] - offset[0]);
        size_t size = offset[i + 1] - offset[i] - SIT_BLOCK_CHECKSUM_BYTES;
        if (!sit_block_is_sound(table->seed, first + i, start, size + SIT_BLOCK_CHECKSUM_BYTES))
            status = bad_block(table, first + i, "fails its checksum", error);
        blocks[i] = (sit_reader){start, start + size, false};
    }
    return status;
}

static sit_status fetch(const sit_table *table, uint32_t first, uint32_t count, sit_buffer *buffer,
                        sit_reader *blocks, sit_error *error) {
    uint64_t offset[RUN_BLOCKS + 1];
    sit_status status = read_index(table, first, count, offset, error);
    return status == SIT_OK ? fetch_at(table, first, count, offset, buffer, blocks, error) : status;
}

/* Where the hint is absent or proves wrong, those of a whole run are read afresh. */
static sit_status fetch_by_hint(const sit_table *table, uint32_t block, sit_buffer *buffer,
                                sit_reader *bytes, sit_error *error) {
    uint64_t offset[RUN_BLOCKS + 1];
    for (int i = 0; i < 2; i++)
        offset[i] = atomic_load_explicit(&table->hints[block + i], memory_order_relaxed);
    if (offset[0] && offset[1]) {
        sit_error cause;
        sit_status status = fetch_at(table, block, 1, offset, buffer, bytes, &cause);
        if (status != SIT_CORRUPT)
            return status == SIT_OK ? status : sit_fail(error, status, "%s", cause.message);
    }
    uint32_t first = block - block % RUN_BLOCKS;
    uint32_t count = run_length(first, sit_table_blocks(table));
    sit_status status = read_index(table, first, count, offset, error);
    if (status != SIT_OK)
        return status;
    for (uint32_t i = 0; i <= count; i++)
        atomic_store_explicit(&table->hints[first + i], (uint32_t)offset[i], memory_order_relaxed);
    return fetch_at(table, block, 1, offset + (block - first), buffer, bytes, error);
}

static sit_color side_of_block(const sit_table *table, uint32_t block) {
    return block >= table->first_block[SIT_BLACK];
}

static sit_status fail_decoding(const sit_table *table, uint32_t block, sit_decoder *decoder,
                                sit_error *error) {
    bool short_of_memory = decoder->voted.memory.failed;
    decoder->voted.memory.failed = false;
    return short_of_memory ? sit_fail(error, SIT_NO_MEMORY, "out of memory")
                           : bad_block(table, block, "cannot be decoded", error);
}

static sit_status unpack(const sit_table *table, uint32_t block, sit_reader bytes,
                         sit_decoder *decoder, size_t *word_count, sit_error *error) {
    sit_color side = side_of_block(table, block);
    const sit_coding *coding = &table->header.coding[side];
    if (!sit_decode_to_pack(decoder, coding, side, block - table->first_block[side], bytes))
        return fail_decoding(table, block, decoder, error);
    *word_count = sit_pack_block(decoder, coding);
    return SIT_OK;
}

sit_status sit_table_read_block(const sit_table *table, uint32_t block, bool whole,
                                sit_decoder *decoder, size_t *word_count, sit_error *error) {
    sit_reader bytes = {0};
    sit_status status = table->hints ? fetch_by_hint(table, block, &decoder->input, &bytes, error)
                                     : fetch(table, block, 1, &decoder->input, &bytes, error);
    if (status != SIT_OK)
        return status;
    const sit_coding *coding = &table->header.coding[side_of_block(table, block)];
    size_t size = (size_t)(bytes.end - bytes.at);
    if (whole || coding->method != SIT_BY_PALETTE || !coding->model ||
        size == SIT_CONSTANT_BLOCK_BYTES || size >= SIT_MAX_CODED_BYTES)
        return unpack(table, block, bytes, decoder, word_count, error);
    *word_count = sit_pack_coded_block(decoder, bytes);
    return SIT_OK;
}

static sit_reader coded_bytes(const sit_decoder *decoder) {
    const uint8_t *first = (const uint8_t *)(decoder->words + 1);
    return (sit_reader){first, first + sit_coded_bytes(decoder->words[0]), false};
}

sit_status sit_table_decode_held(const sit_table *table, uint32_t block, sit_decoder *decoder,
                                 size_t *word_count, sit_error *error) {
    return unpack(table, block, coded_bytes(decoder), decoder, word_count, error);
}

sit_status sit_table_held_score(const sit_table *table, sit_location location, sit_decoder *decoder,
                                sit_score *score, sit_error *error) {
    if (!sit_coded_bytes(decoder->words[0])) {
        *score = sit_table_block_score(table, (const _Atomic(uint64_t) *)decoder->words,
                                       location.offset);
        return SIT_OK;
    }
    const sit_coding *coding = &table->header.coding[location.offset & 1];
    int symbol = 0;
    if (!sit_decode_palette_at(coding, coded_bytes(decoder), &decoder->rows, location.offset >> 1,
                               &symbol))
        return bad_block(table, location.block, "cannot be decoded", error);
    *score = sit_packed_symbol_score(coding, symbol);
    return SIT_OK;
}

#ifndef SIT_PROBING_ONLY
/* Fetches the next run of a chunk's blocks, after the one that `run` holds, if any. */
static sit_status next_run(const sit_table *table, uint32_t chunk, sit_decoder *decoder,
                           sit_reader blocks[RUN_BLOCKS], sit_block_run *run, sit_error *error) {
    uint32_t first = chunk * sit_chunk_blocks(run->coding);
    run->first_block = run->count ? run->first_block + (uint32_t)run->count : first;
    run->count = run_length(run->first_block, first + sit_chunk_blocks(run->coding));
    run->blocks = blocks;
    return run->count ? fetch(table, table->first_block[run->side] + run->first_block,
                              (uint32_t)run->count, &decoder->input, blocks, error)
                      : SIT_OK;
}

sit_status sit_table_read_chunk(const sit_table *table, sit_color side, uint32_t chunk,
                                sit_run_reader *read, sit_decoder *decoder, sit_score *scores,
                                sit_error *error) {
    assert(table->header.metric != SIT_DTH);
    sit_reader blocks[RUN_BLOCKS];
    sit_block_run run = {.coding = &table->header.coding[side], .side = side};
    sit_status status = SIT_OK;
    for (sit_score *to = scores;
         (status = next_run(table, chunk, decoder, blocks, &run, error)) == SIT_OK && run.count;
         to += run.count << run.coding->block_bits) {
        size_t sound = read(decoder, &run, to);
        if (sound < run.count)
            return fail_decoding(table,
                                 table->first_block[side] + run.first_block + (uint32_t)sound,
                                 decoder, error);
    }
    if (status == SIT_OK)
        sit_unfold_like_men(&run.coding->layout, scores);
    return status;
}

sit_status sit_table_read_steps(const sit_table *table, sit_color side, uint32_t chunk,
                                sit_decoder *decoder, sit_chunk_steps *steps, sit_error *error) {
    assert(table->header.metric == SIT_DTH);
    sit_reader blocks[RUN_BLOCKS];
    sit_block_run run = {.coding = &table->header.coding[side], .side = side};
    sit_status status = SIT_OK;
    size_t index = 0;
    while (status == SIT_OK &&
           (status = next_run(table, chunk, decoder, blocks, &run, error)) == SIT_OK && run.count)
        for (uint32_t i = 0; i < run.count && status == SIT_OK;
             i++, index += (size_t)1 << run.coding->block_bits) {
            if (!sit_decode_block(decoder, run.coding, side, run.first_block + i, blocks[i]))
                status = fail_decoding(table, table->first_block[side] + run.first_block + i,
                                       decoder, error);
            else if (!sit_expand_steps(run.coding, decoder->words, decoder->entries, index, steps))
                status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
        }
    return status;
}

#endif

sit_status sit_table_check(const sit_table *table, sit_error *error) {
    sit_buffer buffer = {0};
    sit_reader run[RUN_BLOCKS];
    sit_status status = SIT_OK;
    uint32_t end = sit_table_blocks(table);
    for (uint32_t block = 0; block < end && status == SIT_OK; block += RUN_BLOCKS)
        status = fetch(table, block, run_length(block, end), &buffer, run, error);
    free(buffer.data);
    return status;
}
