/* Saves work now and then, so that a run that is killed can go on from there.
 *
 * A checkpoint moves every journal to its work file, and then writes a file of its own with the
 * journals' segments, and the caller's state and chunk stores. Work files only grow, so the last
 * checkpoint stays good until the next takes its name. One from another build or other settings is
 * ignored. Damage may come to light only when the bytes are wanted: see sit_checkpoint_damaged().
 */
#ifndef SIT_GEN_STORE_CHECKPOINT_H
#define SIT_GEN_STORE_CHECKPOINT_H

#include "gen/machine/pool.h"
#include "gen/store/chunk_store.h"
#include "gen/store/journal.h"
#include "tables/codec/bytes.h"

enum { SIT_CHECKPOINT_MILLISECONDS = 8 * 60 * 1000 };

/* What the pointers point to must outlive the checkpoint. */
typedef struct {
    sit_work work;
    sit_metric metric;
    uint64_t settings;         /* whatever else the saved bytes depend on */
    int interval_milliseconds; /* 0 for the above */
    const sit_journals *exits, *solved;
    sit_pool *pool;
    sit_spill_io *const *io; /* by worker */
} sit_checkpoint_options;

typedef struct sit_checkpoint sit_checkpoint;

/* Names the journals' work files, and fills the journals from the checkpoint if there is one. Close
 * it even on failure. */
sit_status sit_checkpoint_open(const sit_checkpoint_options *options, sit_checkpoint **checkpoint,
                               sit_error *error);
void sit_checkpoint_close(sit_checkpoint *checkpoint);

/* Whether one was loaded, or has been saved since. */
bool sit_checkpoint_exists(const sit_checkpoint *checkpoint);
/* Whether any work file has failed to give back its bytes. The work must then start afresh. */
bool sit_checkpoint_damaged(const sit_checkpoint *checkpoint);

/* The state that was loaded; no bytes if none was. */
sit_reader sit_checkpoint_state(const sit_checkpoint *checkpoint);
/* `stores` ends with NULL. Fills fresh ones with those that were saved, whichever of their chunks
 * are resident. Call it before the next save. */
sit_status sit_checkpoint_restore(sit_checkpoint *checkpoint, sit_chunk_store *const *stores,
                                  sit_error *error);

bool sit_checkpoint_due(const sit_checkpoint *checkpoint);
/* `stores` may be NULL. This voids every cursor. */
sit_status sit_checkpoint_save(sit_checkpoint *checkpoint, const sit_buffer *state,
                               sit_chunk_store *const *stores, sit_error *error);

#endif
