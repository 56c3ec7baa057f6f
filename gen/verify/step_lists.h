/* The lists of steps (gen/verify/steps.h) of a chunk's positions, in memory and from a DTH file. */
#ifndef SIT_GEN_VERIFY_STEP_LISTS_H
#define SIT_GEN_VERIFY_STEP_LISTS_H

#include "gen/verify/steps.h"
#include "tables/codec/bytes.h"
#include "tables/file/table.h"

typedef struct {
    uint32_t *starts; /* by index: its list's place in `lists`, or 0 for sit_steps_of_dtm() */
    sit_buffer lists;
} sit_step_lists;

/* A thread's working memory. All zeros is ready for use. */
enum { SIT_RECENT_LISTS = 1 << 15 };
typedef struct {
    sit_chunk_delays stored;
    uint32_t recent[SIT_RECENT_LISTS]; /* starts, by hash, so that most equal lists are shared */
} sit_step_scratch;

/* The list at an index, which may be written in `room`. */
static inline const sit_clock_step *sit_step_list_at(const sit_step_lists *chunk, size_t index,
                                                     sit_score dtm, int move_rule_plies,
                                                     sit_clock_step room[2]) {
    uint32_t start = chunk->starts ? chunk->starts[index] : 0;
    return start ? (const sit_clock_step *)chunk->lists.data + start
                 : sit_steps_of_dtm(dtm, move_rule_plies, room);
}

/* The list that one or more stored delays stand for. Those count back from DTM: see
 * tables/values/mate_delays.h. */
void sit_steps_of_delays(const sit_mate_delay *first, const sit_mate_delay *end, int dtm_plies,
                         int move_rule_plies, sit_clock_step *list);

uint64_t sit_step_list_hash(const sit_clock_step *list);

/* To fill a chunk: clear it, put each list with like men in rising order, and finish it, which
 * fails if memory was short. */
void sit_step_lists_clear(sit_step_lists *chunk, const sit_layout *layout,
                          sit_step_scratch *scratch);
void sit_step_lists_put(sit_step_lists *chunk, size_t index, const sit_clock_step *list,
                        sit_step_scratch *scratch);
sit_status sit_step_lists_finish(sit_step_lists *chunk, const sit_layout *layout, sit_error *error);

/* The positions with these kings, where `layout` has white for the attacker and `dtm` is by its
 * index. */
typedef struct {
    const sit_layout *layout;
    sit_color side;
    const int *king;
    const sit_score *dtm;
    int move_rule_plies;
} sit_steps_wanted;

/* Fills a chunk with what the file says. For the lone king to move, that holds only at a halfmove
 * clock of 0. */
sit_status sit_step_lists_read(sit_step_lists *chunk, const sit_table *table,
                               sit_steps_wanted wanted, sit_decoder *decoder,
                               sit_step_scratch *scratch, sit_error *error);

#endif
