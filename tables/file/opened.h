/* What an open table holds, for the files that implement table.h and no others. */
#ifndef SIT_TABLES_FILE_OPENED_H
#define SIT_TABLES_FILE_OPENED_H

#include "tables/file/damage.h"
#include "tables/file/header.h"
#include "tables/index/locator.h"
#include "tables/os/os.h"

#include <stdatomic.h>

/* Symbols below this have their scores listed. */
enum { SIT_LISTED_SYMBOLS = 256 };

typedef struct sit_table {
    sit_header header;
    uint32_t first_block[3]; /* by side, and then the end */
    sit_locator locator;
    sit_score scores[2][SIT_LISTED_SYMBOLS];
    uint64_t seed;
    uint64_t index_offset;
    _Atomic(uint32_t) *hints; /* NULL, or the index as last read, with 0 where it has not been */
    uint64_t checksum;        /* of the header */
    uint64_t bytes;
    uint64_t stamp;
    sit_os_file file;
    sit_table_label label;
    char *path; /* follows the struct, in the same allocation */
} sit_table;

sit_status sit_table_read_at(const sit_table *table, uint64_t offset, uint8_t *bytes, size_t count,
                             sit_error *error);

sit_status sit_fail_table(const sit_table *table, const char *how, sit_error *error);
/* `cause` is from tables/os/os.h. */
sit_status sit_fail_reading(const sit_table *table, const sit_error *cause, sit_error *error);

#endif
