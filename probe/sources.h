/* Where a position's stored score comes from: its ending's whole table, or else its part.
 *
 * An open whole table is taken at once, and nothing is asked about parts. A part that has been
 * found is used without asking the disk for a whole table again, until the set's next look. */
#ifndef SIT_PROBE_SOURCES_H
#define SIT_PROBE_SOURCES_H

#include "probe/prober.h"

/* A position in a part that a file has. */
typedef struct {
    const sit_open_parts *from; /* NULL if no part was found */
    sit_part_entry *entry;
    const sit_position *position;
    int turn;         /* which takes that into the part */
    sit_color side;   /* to move, after that */
    uint32_t changes; /* of its place, before it was looked for */
} sit_in_part;

SIT_RARE sit_status sit_find_source(sit_prober *prober, const sit_ending_slot *slot,
                                    const sit_position *position, sit_metric metric,
                                    sit_table_file **file, sit_in_part *part);

/* Gives the ending's file. Where it leaves that NULL and succeeds, it has filled `part`. */
static inline sit_status sit_need_source(sit_prober *prober, const sit_ending_slot *slot,
                                         const sit_position *position, sit_metric metric,
                                         sit_table_file **file, sit_in_part *part) {
    if ((*file = sit_file_in(&slot->ending->files[metric])))
        return SIT_OK;
    /* A variable of its own lets the caller's stay in a register. */
    sit_table_file *opened = NULL;
    sit_status status = sit_find_source(prober, slot, position, metric, &opened, part);
    *file = opened;
    return status;
}

/* Whether there is a file of parts and no whole table. It notes nothing as missing. */
SIT_RARE bool sit_has_only_parts(sit_prober *prober, sit_ending *ending, sit_metric metric);

SIT_RARE bool sit_retries_part(sit_prober *prober, sit_ending *ending, sit_metric metric,
                               const sit_in_part *part, sit_status failure);

/* As sit_prober_retries(), after sit_need_source(). */
static inline bool sit_retries_source(sit_prober *prober, sit_ending *ending, sit_metric metric,
                                      sit_table_file *file, const sit_in_part *part,
                                      sit_status status) {
    if (status == SIT_OK || status == SIT_MISSING)
        return false;
    return file ? sit_prober_retries_failure(prober, ending, metric, file, status)
                : sit_retries_part(prober, ending, metric, part, status);
}

/* `burden` is one of those in tables/file/part_directory.h. */
static inline bool sit_part_leaves(const sit_in_part *part, unsigned burden) {
    return part->entry->manner & burden;
}

static inline bool sit_part_stores_side(const sit_in_part *part) {
    return !sit_part_leaves(part, (unsigned)SIT_PART_LEAVES_SIDE << part->side);
}

/* The stored score, of a side that is stored. It is a draw where the part has no block. */
sit_status sit_read_in_part(sit_prober *prober, const sit_in_part *part, sit_score *score);
/* The same for DTH, whose extra moves read as a loss in that many. */
sit_status sit_read_delay_in_part(sit_prober *prober, const sit_in_part *part, int shortfall_plies,
                                  sit_score *score);

#endif
