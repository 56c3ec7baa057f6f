/* The verifier's view of parts: exact scores, decoded a few slices at a time when they are first
 * needed, and shared by the threads.
 *
 * - A side to move that a part leaves is restored, a slice at a time, from the scores after its
 *   moves. Where its results have only draws in the slice, it is taken to have no others.
 * - The prober gives the scores of a whole table, and of a part that leaves captures.
 * - Scores never change once a thread can see them.
 * - Nothing is let go while threads work, so their pointers last until the next trim. */
#ifndef SIT_GEN_VERIFY_PART_VALUES_H
#define SIT_GEN_VERIFY_PART_VALUES_H

#include "gen/verify/definition.h"
#include "gen/verify/verify.h"
#include "tables/file/stored_part.h"
#include "tables/values/mate_delays.h"

/* The slices that are decoded at once. */
enum { SIT_PAGE_SLICES = 1 << (SIT_MAX_PART_BLOCK_BITS - SIT_MIN_PART_BLOCK_BITS) };

typedef struct sit_part_values sit_part_values;
/* One metric of one part, with scores as gen/verify/definition.h has them. */
typedef struct sit_part_source sit_part_source;

/* Works out a slice of a side that `source` leaves, given its men and that side to move. It may ask
 * for other slices meanwhile. `*scores` lasts until the worker's next call. */
typedef sit_status sit_slice_restorer(void *context, int worker, sit_part_source *source,
                                      const sit_position *men, const sit_score **scores,
                                      sit_error *error);

/* Close them even if this fails. */
sit_status sit_part_values_open(const sit_verify_options *options, uint64_t cache_bytes,
                                sit_slice_restorer *restore, void *context,
                                sit_part_values **values, sit_error *error);
void sit_part_values_close(sit_part_values *values);
/* Lets go of what has been unused for longest, if over `most_bytes` are held. No thread may be
 * working. */
void sit_part_values_trim(sit_part_values *values, uint64_t most_bytes);
uint64_t sit_part_values_bytes(const sit_part_values *values);

/* In place of a metric, for what no file has: the scores after a move that looks ahead, or the lone
 * king's lists of delays. No part has both in one check. */
enum { SIT_WORKED_OUT = SIT_METRICS };

/* The part is canonical. */
sit_status sit_part_source_of(sit_part_values *values, const sit_part *part, int metric,
                              sit_part_source **source, sit_error *error);
/* NULL if its scores come from the prober. */
const sit_stored_part *sit_source_stored(const sit_part_source *source);
bool sit_source_is_restored(const sit_part_source *source, sit_color side);

typedef struct {
    sit_bitboard decided; /* the rows in which a legal position may be no draw */
    /* A row may be read from a king's step before the first to one after the last. */
    sit_score before[12];
    sit_score at[SIT_SLICE_POSITIONS]; /* by sit_place_of_kings(); anything if it is illegal */
    sit_score after[12];
} sit_slice_scores;

/* A slice that has nothing else. */
const sit_slice_scores *sit_part_values_draws(const sit_part_values *values);

sit_status sit_source_slice(sit_part_values *values, int worker, sit_part_source *source,
                            sit_color side, uint32_t slice, const sit_slice_scores **scores,
                            sit_error *error);

/* One score of a source that is not stored. `position` is a legal one of its part, in any turn. */
sit_status sit_source_probe(sit_part_values *values, const sit_part_source *source,
                            const sit_position *position, sit_score *score, sit_error *error);

/* The lists of a slice's positions. With neither array they are those of sit_delays_of_dtm(). */
typedef struct {
    bool probed;
    const uint32_t *starts;        /* by place */
    const sit_mate_delay *delays;  /* as in sit_chunk_delays */
    const sit_clock_delay *merged; /* a start is one more than a list's place, or 0 for none */
} sit_slice_lists;

/* These two take a source of DTH. */
bool sit_source_has_delays(const sit_part_source *source);
sit_status sit_source_delays(sit_part_values *values, int worker, sit_part_source *source,
                             sit_color side, uint32_t slice, sit_slice_lists *lists,
                             sit_error *error);

/* The same for the slices of a page. Both start as zeros. */
typedef struct {
    uint32_t *starts;
    sit_buffer items;
} sit_page_lists;

typedef sit_status sit_list_maker(const void *context, uint32_t first_slice, uint32_t slices,
                                  sit_page_lists *lists, sit_error *error);
/* Gives a slice's delays, which are made if they are not held. */
sit_status sit_source_lists(sit_part_values *values, sit_part_source *source, uint32_t slice,
                            sit_list_maker *make, const void *context, sit_slice_lists *lists,
                            sit_error *error);

/* As sit_probe_delays(), for lists that are `probed`. */
sit_status sit_part_values_probe_delays(sit_part_values *values, const sit_position *position,
                                        sit_score dtm, bool only_fresh,
                                        sit_clock_delay list[SIT_DELAY_LIST_ROOM],
                                        sit_error *error);

#endif
