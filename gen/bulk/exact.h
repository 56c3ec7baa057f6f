/* Exact scores from finished files, a chunk at a time, with all restored that a file leaves out:
 * captures, signs, a side to move. All of it serves one ending, "the ending in hand".
 *
 * Invariants:
 * - A table that a capture leads to is held whole, decoded and exact. Any other is only open, and
 *   is made a chunk at a time.
 * - Before a table is read, all that it is made from is loaded.
 * - A table is kept under its canonical material, once for each side to move. Callers name men and
 *   sides in their own colours.
 * - Between loads nothing changes but each worker's own memory and the rings (gen/bulk/ring.h).
 *
 * A side that its file lacks is quick to read only in the sit_neighbour_order() of its own king, by
 * threads that run in step. */
#ifndef SIT_GEN_BULK_EXACT_H
#define SIT_GEN_BULK_EXACT_H

#include "gen/bulk/source.h"
#include "gen/kernels/kernels.h"
#include "gen/machine/pool.h"
#include "gen/store/spill.h"
#include "tables/file/table.h"

enum { SIT_MAX_CAPTURES = SIT_MAX_AXES * (8 + SIT_MAX_AXES) };

typedef struct {
    int count;
    sit_capture list[SIT_MAX_CAPTURES];
} sit_captures;

typedef struct sit_exact {
    /* The caller's to fill. What they point to must outlive the rest. */
    const char *path_list;
    const sit_rules *rules;
    const sit_kernels *kernels;
    sit_pool *pool;
    int helpers;           /* how many of its last workers never lead, and so only load and help */
    sit_material material; /* the ending in hand */
    sit_metric metric; /* as in sit_origin; DTZ scores have their signs, and results beside them */
    sit_treatment treatment; /* of the ending in hand */
    /* NULL, or where to make the nameless files that hold whole tables in place of memory. A
     * failure of those stays in the worker's `io`. */
    const char *work_path;
    sit_spill_io *const *io;
    /* NULL, or another that holds in memory for this one all the tables with fewer men than its own
     * ending, and so has them afterwards too. */
    struct sit_exact *lender;

    struct sit_exact_table *tables;
    struct sit_exact_worker *workers;
    struct sitb_set *set; /* a prober on the same files, once it has been needed */
} sit_exact;

/* Close it even if this fails. */
sit_status sit_exact_open(sit_exact *exact, sit_error *error);
void sit_exact_close(sit_exact *exact);
/* What each thread takes, beside a decoder, and what each that may lead takes besides. */
size_t sit_exact_worker_bytes(const sit_layout *layout);
size_t sit_exact_leader_bytes(const sit_layout *layout);

sit_decoder *sit_exact_decoder(const sit_exact *exact, int worker);
sit_status sit_exact_open_prober(sit_exact *exact, sit_error *error);

/* These load the ending in hand, with `side` to move, or all that
 * the captures by `side` lead to, unless that is loaded already. After a failure, only unloading
 * and closing are allowed. gen/bulk/footprint.h gives the memory. */
sit_status sit_exact_load(sit_exact *exact, sit_material material, sit_color side,
                          sit_error *error);
sit_status sit_exact_load_captures(sit_exact *exact, sit_color side, sit_error *error);
void sit_exact_unload(sit_exact *exact);

/* For reading both sides of the ending in hand together, once they are loaded. If one is a search
 * into the other, that is then decoded once and not twice, but is quick to read only beside it. Not
 * for DTZ. */
sit_status sit_exact_pair_sides(sit_exact *exact, sit_error *error);

/* The king whose sit_neighbour_order() suits the ending in hand, once that is loaded. */
sit_color sit_exact_moving_king(const sit_exact *exact);

/* Every capture that `side` can make in a chunk. The views last until the worker's next call of
 * this function or the one below. The pool's helpers share in making them. */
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

#endif
