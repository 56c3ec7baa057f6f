/* The lists of delays (gen/verify/delays.h) of a chunk, in memory and from a DTH file. */
#ifndef SIT_GEN_VERIFY_DELAY_LISTS_H
#define SIT_GEN_VERIFY_DELAY_LISTS_H

#include "gen/verify/delays.h"
#include "tables/codec/bytes.h"
#include "tables/file/table.h"

typedef struct {
    uint32_t *starts; /* by index: its list's place in `lists`, or 0 for sit_delays_of_dtm() */
    sit_buffer lists;
} sit_delay_lists;

/* A thread's working memory. All zeros is ready for use. */
enum { SIT_RECENT_LISTS = 1 << 15 };
typedef struct {
    sit_chunk_delays stored;
    uint32_t recent[SIT_RECENT_LISTS]; /* starts, by hash, so that most equal lists are shared */
} sit_delay_scratch;

/* The list at an index, which may be written in `room`. */
static inline const sit_clock_delay *sit_delay_list_at(const sit_delay_lists *chunk, size_t index,
                                                       sit_score dtm, int move_rule_plies,
                                                       sit_clock_delay room[2]) {
    uint32_t start = chunk->starts ? chunk->starts[index] : 0;
    return start ? (const sit_clock_delay *)chunk->lists.data + start
                 : sit_delays_of_dtm(dtm, move_rule_plies, room);
}

/* The list that one or more stored delays stand for. Those count back from DTM: see
 * tables/values/mate_delays.h. */
void sit_delays_of_stored(const sit_mate_delay *first, const sit_mate_delay *end, int dtm_plies,
                          int move_rule_plies, sit_clock_delay *list);

uint64_t sit_delay_list_hash(const sit_clock_delay *list);

/* To fill a chunk: clear it, put each list with like men in rising order, and finish it, which
 * fails if memory was short. */
void sit_delay_lists_clear(sit_delay_lists *chunk, const sit_layout *layout,
                           sit_delay_scratch *scratch);
void sit_delay_lists_put(sit_delay_lists *chunk, size_t index, const sit_clock_delay *list,
                         sit_delay_scratch *scratch);
sit_status sit_delay_lists_finish(sit_delay_lists *chunk, const sit_layout *layout,
                                  sit_error *error);

/* The positions with these kings, where `layout` has white for the attacker and `dtm` is by its
 * index. */
typedef struct {
    const sit_layout *layout;
    sit_color side;
    const int *king;
    const sit_score *dtm;
    int move_rule_plies;
} sit_delays_wanted;

/* Fills a chunk with what the file says. For the lone king to move, that holds only at a halfmove
 * clock of 0. */
sit_status sit_delay_lists_read(sit_delay_lists *chunk, const sit_table *table,
                                sit_delays_wanted wanted, sit_decoder *decoder,
                                sit_delay_scratch *scratch, sit_error *error);

#endif
