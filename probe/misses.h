/* What a probe does when the cache does not have its block decoded. */
#ifndef SIT_PROBE_MISSES_H
#define SIT_PROBE_MISSES_H

#include "probe/block_cache.h"
#include "probe/endings.h"

/* More threads than this may miss at once, but then make and free their own decoders. */
enum { SIT_SPARE_DECODERS = 256 };

typedef struct sit_spare_decoder sit_spare_decoder;

/* All zeros is none. A thread takes one out of its place and puts it back, with no lock. */
typedef struct {
    _Atomic(sit_spare_decoder *) places[SIT_SPARE_DECODERS];
} sit_spare_decoders;

void sit_spare_decoders_free(sit_spare_decoders *spares);
/* Closes the files of parts that those which are not in use have kept open. */
void sit_spare_decoders_close_files(sit_spare_decoders *spares);

typedef struct {
    sit_table_file *file;
    sit_location location;
    bool cached_only; /* give SIT_MISSING rather than read the disk, and wait for no lock */
    bool is_remote;   /* as the set is */
} sit_miss;

/* Gives the stored score, and caches its block. A file that proves to have been replaced is
 * retired, and that is a failure. */
SIT_RARE sit_status sit_read_missed(sit_block_cache *cache, sit_spare_decoders *spares,
                                    sit_miss miss, sit_score *score, sit_error *error);

typedef struct {
    const sit_held_part *part;
    sit_color side;
    sit_location location; /* in a listed block */
    bool cached_only;
    sit_open_files *all; /* the set's */
} sit_part_miss;

/* The same for a listed block of a part. It fails with SIT_MISSING once it finds the file gone. */
sit_status sit_read_missed_part(sit_block_cache *cache, sit_spare_decoders *spares,
                                sit_part_miss miss, sit_score *score, sit_error *error);

#endif
