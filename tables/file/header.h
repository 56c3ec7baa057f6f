/* All of a table file but its blocks and their index. docs/format.md gives the bytes. */
#ifndef SIT_TABLES_FILE_HEADER_H
#define SIT_TABLES_FILE_HEADER_H

#include "core/rules.h"
#include "tables/codec/coding.h"
#include "tables/values/stats.h"

enum { SIT_OLDEST_FORMAT_VERSION = 1 };

#define SIT_MAGIC "SITB\r\n\x1a\n"

enum {
    /* Those that are written, for a whole table and for a file of parts. */
    SIT_WHOLE_VERSION = 2,
    SIT_PARTS_VERSION = 3,
    SIT_FORMAT_VERSION = SIT_PARTS_VERSION, /* the latest */
    SIT_MAGIC_BYTES = 8,
    /* The magic, the version, and the header's size, place and checksum. */
    SIT_PREFIX_BYTES = 32,
    SIT_MAX_HEADER_BYTES = 1 << 20,
    SIT_BLOCK_CHECKSUM_BYTES = 4
};

typedef struct sit_header {
    unsigned version; /* of the format; it stands in the prefix */

    /* The description: all that decides what a block's bytes mean. */
    sit_material material;
    sit_metric metric;
    sit_rules rules; /* without its name */
    bool leaves_captures;
    bool leaves_results;  /* it holds lengths alone, and WDL says who mates */
    sit_form form;        /* in version 1, nothing */
    sit_coding coding[2]; /* by side to move */

    size_t index_width; /* the bytes of each entry */
    sit_stats stats[2];
} sit_header;

/* What any file's description starts with. The rules get no name. */
void sit_put_subject(const sit_rules *rules, sit_material material, sit_metric metric,
                     sit_buffer *out);
bool sit_get_subject(sit_reader *in, sit_rules *rules, sit_material *material, sit_metric *metric);

void sit_header_put_description(const sit_header *header, sit_buffer *out);
void sit_header_put_rest(const sit_header *header, sit_buffer *out);

/* Fails with SIT_CORRUPT or SIT_NO_MEMORY. `*seed` is that of the block checksums. Release the
 * header even on failure. */
sit_status sit_header_get(sit_header *header, const uint8_t *bytes, size_t size, uint64_t *seed);
void sit_header_release(sit_header *header);

/* The blocks before a side's first; with 2 for the side, all of them. */
uint32_t sit_header_blocks_before(const sit_header *header, int side);

uint64_t sit_description_seed(const uint8_t *description, size_t size);
/* `prefix` need only be filled up to this checksum's own place. */
uint64_t sit_header_checksum(const uint8_t *prefix, const uint8_t *header, size_t size);
/* It covers the description and the block's number too, so a sound block in the wrong place or the
 * wrong file fails, and with it a damaged index. */
uint32_t sit_block_checksum(uint64_t seed, uint32_t block, const uint8_t *bytes, size_t size);
/* `size` counts the checksum at the block's end. */
bool sit_block_is_sound(uint64_t seed, uint32_t block, const uint8_t *bytes, size_t size);

#endif
