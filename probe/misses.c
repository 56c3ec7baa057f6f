/* All the scores of a palette take about as long to decode as four single ones. So such a block is
 * cached still coded, and decoded whole at one later use in four, which needs no count of its own.
 * That is wasted where most blocks are used many times, as in a search, and they are then decoded
 * whole at once. */
#include "probe/misses.h"

#include "tables/codec/packed_block.h"

#include <stdlib.h>

struct sit_spare_decoder {
    sit_decoder *decoder;
    unsigned coded_uses;
    unsigned reads;
    int credit; /* while it is above 0, blocks are decoded whole as they are read */
    sit_recent_files recent;
    sit_open_files
        *lender; /* whose share of descriptors those count against; NULL if it has none */
};

enum { CODED_USES_PER_DECODING = 4 };

/* A descriptor goes on reading a file that another has replaced, and keeps it on the disk. Asking
 * about that costs as much as a read, so it is done only now and then. */
enum { READS_PER_CHECK = 32 };

/* The credit grows if the blocks left coded are used over twice more while they stay so. Decoding
 * at once spends it slowly, so that a few are still left coded, and show when that has changed. */
enum { USED_AGAIN = 24, LEFT_CODED = -48, DECODED_AT_ONCE = -1, MOST_CREDIT = 2048 };

static void add_credit(sit_spare_decoder *spare, int change) {
    if (abs(spare->credit + change) <= MOST_CREDIT)
        spare->credit += change;
}

/* Notes a use of a block that is cached still coded. */
static bool is_due_decoding(sit_spare_decoder *spare) {
    add_credit(spare, USED_AGAIN);
    return ++spare->coded_uses % CODED_USES_PER_DECODING == 0;
}

static void note_read(sit_spare_decoder *spare, sit_status status) {
    if (spare->credit > 0)
        add_credit(spare, DECODED_AT_ONCE);
    else if (status == SIT_OK && sit_coded_bytes(spare->decoder->words[0]))
        add_credit(spare, LEFT_CODED);
}

static sit_recent_files *recent_files_of(sit_spare_decoder *spare, sit_open_files *all) {
    if (!spare->lender && sit_take_descriptors(all, SIT_RECENT_FILES))
        spare->lender = all;
    return spare->lender ? &spare->recent : NULL;
}

static void close_recent_files(sit_spare_decoder *spare) {
    sit_recent_files_close(&spare->recent);
    if (spare->lender)
        sit_return_descriptors(spare->lender, SIT_RECENT_FILES);
    spare->lender = NULL;
}

static void free_spare(sit_spare_decoder *spare) {
    if (!spare)
        return;
    close_recent_files(spare);
    sit_decoder_free(spare->decoder);
    free(spare);
}

void sit_spare_decoders_free(sit_spare_decoders *spares) {
    for (int i = 0; i < SIT_SPARE_DECODERS; i++)
        free_spare(atomic_load(&spares->places[i]));
}

static sit_spare_decoder *borrow(sit_spare_decoders *spares) {
    sit_spare_decoder *spare = NULL;
    for (int i = 0; i < SIT_SPARE_DECODERS && !spare; i++)
        if (atomic_load_explicit(&spares->places[i], memory_order_relaxed))
            spare = atomic_exchange(&spares->places[i], spare);
    if (spare)
        return spare;
    spare = (sit_spare_decoder *)calloc(1, sizeof *spare);
    if (spare && (spare->decoder = sit_decoder_new()))
        return spare;
    free(spare);
    return NULL;
}

static void give_back(sit_spare_decoders *spares, sit_spare_decoder *spare) {
    for (int i = 0; i < SIT_SPARE_DECODERS && spare; i++)
        if (!atomic_load_explicit(&spares->places[i], memory_order_relaxed))
            spare = atomic_exchange(&spares->places[i], spare);
    free_spare(spare);
}

void sit_spare_decoders_close_files(sit_spare_decoders *spares) {
    for (int i = 0; i < SIT_SPARE_DECODERS; i++) {
        sit_spare_decoder *spare = NULL;
        if (atomic_load_explicit(&spares->places[i], memory_order_relaxed))
            spare = atomic_exchange(&spares->places[i], spare);
        if (spare)
            close_recent_files(spare);
        give_back(spares, spare);
    }
}

static sit_status read_from_disk(sit_table_file *file, uint32_t block, sit_spare_decoder *spare,
                                 size_t *word_count, sit_error *error) {
    const sit_table *table = file->table;
    sit_status status = SIT_MISSING;
    if (sit_file_begin_read(file)) {
        if (++spare->reads % READS_PER_CHECK || sit_table_fate(table) != SIT_FILE_REPLACED)
            status = sit_table_read_block(table, block, spare->credit > 0, spare->decoder,
                                          word_count, error);
        sit_file_end_read(file);
    }
    if (status != SIT_MISSING)
        return status;
    sit_file_retire(file);
    return sit_fail(error, SIT_SYSTEM, "cannot read %s: it keeps changing",
                    sit_table_path_of(table));
}

/* A block of a whole table, or else of a part. */
typedef struct {
    uint64_t key;
    sit_location location;
    bool cached_only;
    sit_table_file *file;
    const sit_stored_part *part;
    sit_color side;
    sit_open_files *all;
} missed_block;

/* Has the decoder hold the block, as words. `*word_count` is left 0 if the cache has those. */
static sit_status hold_block(const sit_block_cache *cache, const missed_block *miss,
                             sit_spare_decoder *spare, size_t *word_count, sit_error *error) {
    uint32_t block = miss->location.block;
    sit_decoder *decoder = spare->decoder;
    if (sit_block_cache_get_coded(cache, miss->key, decoder->words)) {
        if (!is_due_decoding(spare))
            return SIT_OK;
        return miss->file
                   ? sit_table_decode_held(miss->file->table, block, decoder, word_count, error)
                   : sit_stored_part_decode_held(miss->part, miss->side, block, decoder, word_count,
                                                 error);
    }
    if (miss->cached_only)
        return SIT_MISSING;
    sit_status status =
        miss->file
            ? read_from_disk(miss->file, block, spare, word_count, error)
            : sit_stored_part_read_block(miss->part, recent_files_of(spare, miss->all), miss->side,
                                         block, spare->credit > 0, decoder, word_count, error);
    note_read(spare, status);
    return status;
}

/* After SIT_MISSING the caller looks in the cache again, as another thread may have decoded it. */
static sit_status read_missed(sit_block_cache *cache, sit_spare_decoders *spares,
                              const missed_block *miss, sit_score *score, sit_error *error) {
    if (miss->cached_only && !sit_block_cache_get_coded(cache, miss->key, NULL))
        return SIT_MISSING;
    sit_spare_decoder *spare = borrow(spares);
    if (!spare)
        return sit_fail(error, SIT_NO_MEMORY, "no memory to decode a block");
    size_t word_count = 0;
    sit_status status = hold_block(cache, miss, spare, &word_count, error);
    if (status == SIT_OK)
        status = miss->file
                     ? sit_table_held_score(miss->file->table, miss->location, spare->decoder,
                                            score, error)
                     : sit_stored_part_held_score(miss->part, miss->side, miss->location.offset,
                                                  spare->decoder, score, error);
    if (status == SIT_OK && word_count)
        (miss->cached_only ? sit_block_cache_offer : sit_block_cache_put)(
            cache, miss->key, spare->decoder->words, word_count);
    give_back(spares, spare);
    return status;
}

sit_status sit_read_missed(sit_block_cache *cache, sit_spare_decoders *spares, sit_miss miss,
                           sit_score *score, sit_error *error) {
    const sit_table *table = miss.file->table;
    if (miss.is_remote && sit_table_is_all_draws(table)) {
        *score = SIT_SCORE_DRAW;
        return SIT_OK;
    }
    const missed_block block = {miss.file->first_key + miss.location.block,
                                miss.location,
                                miss.cached_only,
                                miss.file,
                                NULL,
                                SIT_WHITE,
                                NULL};
    sit_status status = read_missed(cache, spares, &block, score, error);
    return status == SIT_MISSING &&
                   sit_block_cache_get(cache, block.key, table, miss.location.offset, score)
               ? SIT_OK
               : status;
}

sit_status sit_read_missed_part(sit_block_cache *cache, sit_spare_decoders *spares,
                                sit_part_miss miss, sit_score *score, sit_error *error) {
    const sit_stored_part *stored = &miss.part->stored;
    const missed_block block = {miss.part->first_key[miss.side] + miss.location.block,
                                miss.location,
                                miss.cached_only,
                                NULL,
                                stored,
                                miss.side,
                                miss.all};
    sit_status status = read_missed(cache, spares, &block, score, error);
    return status == SIT_MISSING && sit_block_cache_read(cache, block.key, sit_part_block_score,
                                                         &stored->side[miss.side].own.coding,
                                                         miss.location.offset, score)
               ? SIT_OK
               : status;
}
