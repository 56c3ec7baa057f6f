/* Exact scores from finished files, a chunk at a time, with the captures restored that a file
 * leaves out. All of it serves one ending, "the ending in hand".
 *
 * Invariants:
 * - A table with fewer men than the ending in hand is held whole, decoded and exact. One with as
 *   many is only open, and is decoded a chunk at a time.
 * - Before a table that leaves out captures is read, all that those captures lead to is held.
 * - A table is kept under its canonical material, once for each side to move. Callers name men and
 *   sides in their own colours.
 * - Between loads nothing changes but each worker's own memory. */
#ifndef SIT_GEN_BULK_EXACT_H
#define SIT_GEN_BULK_EXACT_H

#include "gen/kernels/kernels.h"
#include "gen/machine/pool.h"
#include "tables/file/table.h"

enum { SIT_MAX_CAPTURES = SIT_MAX_AXES * (8 + SIT_MAX_AXES) };

typedef struct {
    int count;
    sit_capture list[SIT_MAX_CAPTURES];
} sit_captures;

typedef struct {
    /* The caller's to fill. What they point to must outlive the rest. */
    const char *path_list;
    const sit_rules *rules;
    const sit_kernels *kernels;
    sit_pool *pool;
    sit_material material; /* the ending in hand */
    /* WDL; DTM, as the ending in hand means it; DTR, for DTM with a count running; or DTH, for that
     * at a halfmove clock of 0 in all but the ending in hand. */
    sit_metric metric;

    struct sit_exact_table *tables;
    struct sit_exact_worker *workers;
    struct sitb_set *set; /* a prober on the same files, once it has been needed */
} sit_exact;

/* Close it even if this fails. */
sit_status sit_exact_open(sit_exact *exact, sit_error *error);
void sit_exact_close(sit_exact *exact);
/* What opening allocates for each thread, beside a decoder. */
size_t sit_exact_worker_bytes(const sit_layout *layout);

sit_status sit_exact_open_prober(sit_exact *exact, sit_error *error);

/* These load an ending with `side` to move, or all that the captures by `side` lead to, unless that
 * is loaded already. After a failure, only unloading and closing are allowed. */
sit_status sit_exact_load(sit_exact *exact, sit_material material, sit_color side,
                          sit_error *error);
sit_status sit_exact_load_captures(sit_exact *exact, sit_material material, sit_color side,
                                   sit_error *error);
void sit_exact_unload(sit_exact *exact);
/* The most that sit_exact_load_captures() holds. */
uint64_t sit_exact_captures_bytes(sit_material material, sit_color side);

/* Every capture that `side` can make in a chunk. The views last until the worker's next call of
 * this function or the two below. */
void sit_exact_captures(const sit_exact *exact, int worker, const sit_layout *layout,
                        const int king[2], sit_color side, sit_captures *captures);

/* A chunk of a loaded ending. */
typedef struct {
    const sit_layout *layout; /* the men in the order that is wanted */
    const int *king;
    sit_color side;
    sit_score *spare; /* room for a chunk, which is written over */
} sit_exact_chunk;

/* Its scores, with none for illegal positions. */
sit_status sit_exact_read(const sit_exact *exact, int worker, sit_exact_chunk chunk,
                          sit_score *scores, sit_error *error);
/* What it is worth to the other side to reach each of its positions from the ending in hand. */
sit_status sit_exact_read_exits(const sit_exact *exact, int worker, sit_exact_chunk chunk,
                                sit_score *scores, sit_error *error);

#endif
