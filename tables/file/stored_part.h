/* One part of a file, with its head in memory: its codings, and where its blocks lie.
 *
 * A side lists only the blocks that have something to say. The others are all draws; or where the
 * part leaves results, they have no distance; or in DTH, no delays. Blocks are listed 64 at a time,
 * which is a shelf. */
#ifndef SIT_TABLES_FILE_STORED_PART_H
#define SIT_TABLES_FILE_STORED_PART_H

#include "tables/codec/decoder.h"
#include "tables/file/part_file.h"
#include "tables/index/part_index.h"

enum { SIT_SHELF_BLOCKS = 64 };

/* The legal positions of a side that are no draw, by their result. */
enum { SIT_LOST, SIT_BLESSED_LOST, SIT_CURSED_WON, SIT_WON, SIT_DECIDED_RESULTS };

typedef struct {
    uint64_t listed; /* a bit for each block */
    uint64_t offset; /* of the first of those */
    const uint8_t *sizes;
} sit_shelf;

typedef struct {
    sit_part_coding own;
    uint64_t seed;
    uint32_t blocks; /* listed or not; 0 if none is listed */
    sit_shelf *shelf;
    uint64_t placements[SIT_DECIDED_RESULTS];
} sit_stored_side;

typedef struct {
    const sit_part_file *file;
    sit_part_index index;
    unsigned manner;
    sit_stored_side side[2];
    uint8_t *head;
    const uint8_t *tallies; /* the rest of the head, which no probe needs */
    const uint8_t *head_end;
} sit_stored_part;

static inline bool sit_has_tallies(sit_metric metric) {
    return metric != SIT_WDL && metric != SIT_DTH;
}

/* The plies from one distance of a tally to the next. */
static inline int sit_tally_stride(sit_metric metric) { return metric == SIT_DTZ ? 1 : 2; }

static inline uint64_t sit_blocks_of_slices(uint32_t slices, int block_bits) {
    return ((uint64_t)slices * SIT_SLICE_POSITIONS + (1U << block_bits) - 1) >> block_bits;
}

/* For blocks of scores, which have a slice or more. */
static inline uint32_t sit_part_blocks(const sit_part_index *index, int block_bits) {
    return (uint32_t)sit_blocks_of_slices(index->slices, block_bits);
}

static inline bool sit_block_is_listed(const sit_stored_side *side, uint32_t block) {
    return block < side->blocks &&
           side->shelf[block / SIT_SHELF_BLOCKS].listed >> block % SIT_SHELF_BLOCKS & 1;
}

/* The file and its styles must outlive the part. Close it even if this fails. */
sit_status sit_stored_part_open(sit_stored_part *part, const sit_part_file *file,
                                const sit_styles *styles, const sit_part_entry *entry,
                                sit_error *error);
/* Does nothing to zeros. */
void sit_stored_part_close(sit_stored_part *part);

/* Reads and checks some listed blocks of a shelf, with none listed between them, and gives a reader
 * on each. `wanted` has a bit for each, and is not 0. */
sit_status sit_stored_part_fetch(const sit_stored_part *part, sit_color side, uint32_t shelf,
                                 uint64_t wanted, sit_buffer *buffer, sit_reader *blocks,
                                 sit_error *error);

/* These three are as their likes for a whole table. The first reads and checks a listed block,
 * which the decoder then holds as words for a cache: perhaps still coded, unless it is wanted
 * `whole`. `recent` may be NULL. */
sit_status sit_stored_part_read_block(const sit_stored_part *part, sit_recent_files *recent,
                                      sit_color side, uint32_t block, bool whole,
                                      sit_decoder *decoder, size_t *word_count, sit_error *error);
sit_status sit_stored_part_decode_held(const sit_stored_part *part, sit_color side, uint32_t block,
                                       sit_decoder *decoder, size_t *word_count, sit_error *error);
sit_status sit_stored_part_held_score(const sit_stored_part *part, sit_color side, uint32_t offset,
                                      sit_decoder *decoder, sit_score *score, sit_error *error);
/* As sit_table_block_score(), for such words and their side's sit_coding. */
sit_score sit_part_block_score(const void *coding, const _Atomic(uint64_t) *words, uint32_t offset);

/* Checks the checksum of every block, and so of every byte that opening did not check. */
sit_status sit_stored_part_check(const sit_stored_part *part, sit_error *error);

/* SIT_CORRUPT, with a message that names the file and the part. */
sit_status sit_fail_part(const sit_stored_part *part, const char *how, sit_error *error);
/* Tells a decoder that ran out of memory from a block that makes no sense. */
sit_status sit_fail_decoding_part(const sit_stored_part *part, sit_decoder *decoder,
                                  sit_error *error);

#endif
