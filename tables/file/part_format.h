/* The bytes that frame a file of parts, and their checksums. docs/format.md describes them. */
#ifndef SIT_TABLES_FILE_PART_FORMAT_H
#define SIT_TABLES_FILE_PART_FORMAT_H

#include "tables/file/header.h"
#include "tables/file/part_directory.h"

enum {
    SIT_COMMIT_BYTES = 24,
    SIT_COMMIT_COPIES = 2,
    SIT_DESCRIPTION_OFFSET = SIT_PREFIX_BYTES + SIT_COMMIT_COPIES * SIT_COMMIT_BYTES,
    /* Before a batch's list of entries: its size and its link. */
    SIT_BATCH_FRAME_BYTES = 12,
    SIT_MAX_LIST_BYTES = 1 << 26,
    SIT_MAX_HEAD_BYTES = 1 << 26
};

/* Where a file ends. Each batch's link is a checksum of its list and of the link before, so the
 * last one stands for them all. */
typedef struct {
    uint64_t end;
    uint64_t link;
} sit_commit;

/* Adds all of a file that has no parts, and gives its commit, whose link is the file's seed. */
sit_commit sit_put_empty_file(const sit_rules *rules, sit_material material, sit_metric metric,
                              const sit_buffer *styles, sit_buffer *out);

/* Whether this is the sound prefix of a file of parts. */
bool sit_prefix_is_of_parts(const uint8_t prefix[SIT_PREFIX_BYTES]);
uint64_t sit_link_after(uint64_t link, const uint8_t *list, size_t size);

/* Adds both copies. */
void sit_put_commit(sit_commit commit, uint64_t seed, sit_buffer *out);
/* The later of the copies that are sound. False if neither is. */
bool sit_get_commit(const uint8_t copies[SIT_COMMIT_COPIES * SIT_COMMIT_BYTES], uint64_t seed,
                    sit_commit *commit);

void sit_put_entry(const sit_part_entry *entry, sit_buffer *out);
/* It leaves the offset 0. */
void sit_get_entry(sit_reader *in, sit_material material, sit_part_entry *entry);
sit_part sit_part_of_entry(const sit_part_entry *entry, sit_material material);

/* That of a part's head, and that of one side's blocks, given the bytes of its coding. */
uint64_t sit_part_seed(uint64_t file_seed, const sit_part *part);
uint64_t sit_side_seed(uint64_t part_seed, sit_color side, const uint8_t *coding, size_t size);

#endif
