#include "tools/bench/compare/rows.h"

#include "core/board.h"
#include "core/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define MAKING_ROWS(suffix, words, first)                                                          \
    {"make_time" suffix,                                                                           \
     "Making tables" words ": time against the earlier sitb's",                                    \
     "s",                                                                                          \
     (first) + SECONDS,                                                                            \
     EARLIER_MAKING + SECONDS,                                                                     \
     0,                                                                                            \
     COST,                                                                                         \
     0,                                                                                            \
     true},                                                                                        \
        {"make_bytes" suffix,                                                                      \
         "Making tables" words ": bytes of files",                                                 \
         "B",                                                                                      \
         (first) + BYTES,                                                                          \
         EARLIER_MAKING + BYTES,                                                                   \
         0,                                                                                        \
         COST,                                                                                     \
         0,                                                                                        \
         true},                                                                                    \
        {"make_memory" suffix,                                                                     \
         "Making tables" words ": peak memory",                                                    \
         "B",                                                                                      \
         (first) + PEAK_BYTES,                                                                     \
         EARLIER_MAKING + PEAK_BYTES,                                                              \
         0,                                                                                        \
         COST,                                                                                     \
         0,                                                                                        \
         true},                                                                                    \
    {                                                                                              \
        "make_spill" suffix, "Making tables" words ": bytes spilled", "B",                         \
            (first) + SPILLED_BYTES, EARLIER_MAKING + SPILLED_BYTES, 0, COST, 0, true              \
    }

const compare_row compare_rows[] = {
    {"generation", "Generation: speed against Syzygy's", "s", OUR_MAKING + SECONDS,
     PEER_MAKING + SECONDS, WITH_RTBGEN, SPEED, 10, false},
    {"peak_memory", "Peak memory against Syzygy's", "B", OUR_MAKING + PEAK_BYTES,
     PEER_MAKING + PEAK_BYTES, WITH_RTBGEN, COST, 0, false},
    {"bytes", "Bytes against Syzygy's", "B", OUR_MAKING + BYTES, PEER_MAKING + BYTES, WITH_RTBGEN,
     COST, 1, false},
    {"small_table_bytes", "Bytes of a small ending against Syzygy's", "B", OUR_SMALL_MAKING + BYTES,
     PEER_SMALL_MAKING + BYTES, WITH_RTBGEN, COST, 1, false},
    {"smallest_bytes", "Bytes with --smallest against Syzygy's", "B", OUR_SMALLEST_MAKING + BYTES,
     PEER_MAKING + BYTES, WITH_RTBGEN, COST, 1, false},
    {"smallest_generation", "Generation with --smallest: speed against Syzygy's", "s",
     OUR_SMALLEST_MAKING + SECONDS, PEER_MAKING + SECONDS, WITH_RTBGEN, SPEED, 0, false},
    {"generation_two_threads", "Generation: two threads' speed against one's", "s",
     OUR_MAKING + SECONDS, OUR_ONE_THREAD_MAKING + SECONDS, WITH_RTBGEN, SPEED, 1.8, false},
    {"all_tables", "All classic tables of up to five men: time against Syzygy's for one", "s",
     OUR_ALL_TABLES_MAKING + SECONDS, PEER_MAKING + SECONDS, WITH_RTBGEN, COST, 25, true},

    {"result_cached", "Result probe, blocks cached: speed against Fathom's", "ns", OUR_RESULT_NS,
     PEER_RESULT_NS, WITH_FATHOM, SPEED, 5, false},
    {"result_16mb_cache",
     "Result probe, one pass from an empty cache of 16 MB: speed against Fathom's", "ns",
     OUR_SMALL_CACHE_RESULT_NS, PEER_RESULT_NS, WITH_FATHOM, SPEED, 0, false},
    {"result_miss", "Result probe that misses: time against Fathom's", "ns", OUR_MISS_NS,
     PEER_RESULT_NS, WITH_FATHOM, COST, 5, false},
    {"result_two_threads", "Result probe: two threads' speed against one's", "ns",
     OUR_TWO_THREAD_RESULT_NS, OUR_RESULT_NS, WITH_FATHOM, SPEED, 1.8, false},
    {"replay", "A search's probes, from an empty cache of 16 MB: speed against Fathom's", "ns",
     OUR_REPLAY_NS, PEER_REPLAY_NS, WITH_FATHOM, SPEED, 3, false},
    {"replay_half", "The same from an empty cache of half the blocks that they touch", "ns",
     OUR_HALF_REPLAY_NS, PEER_REPLAY_NS, WITH_FATHOM, SPEED, 3, false},
    {"replay_third", "The same from an empty cache of a third of those blocks", "ns",
     OUR_THIRD_REPLAY_NS, PEER_REPLAY_NS, WITH_FATHOM, SPEED, 3, false},
    {"replay_tight", "The same from an empty cache of a quarter of those blocks", "ns",
     OUR_TIGHT_REPLAY_NS, PEER_REPLAY_NS, WITH_FATHOM, SPEED, 3, false},
    {"replay_blocks", "Those blocks, in a cache with room for all, against 16 MB", "B",
     REPLAY_BLOCK_BYTES, REPLAY_CACHE_BYTES, WITH_FATHOM, AMOUNT, 3, false},
    {"root", "Root probe, blocks cached: speed against Fathom's", "ns", OUR_ROOT_NS, PEER_ROOT_NS,
     WITH_FATHOM, SPEED, 1, false},
    {"root_first_pass", "Root probe, from an empty cache: speed against Fathom's", "ns",
     OUR_FIRST_ROOT_NS, PEER_ROOT_NS, WITH_FATHOM, SPEED, 0, false},

    {"cached", "Result probe, blocks cached: time against the earlier sitb's", "ns",
     STANDARD_RESULT_NS, EARLIER_RESULT_NS, WITH_LIBRARY, COST, 1, false},
    {"live_count", "The same at a live count, by side to move", "ns", STANDARD_LIVE_NS,
     EARLIER_LIVE_NS, WITH_LIBRARY, COST, 4, false},
    {"live_count_both_sides", "The same at a live count, with --both-sides", "ns",
     BOTH_SIDES_LIVE_NS, EARLIER_LIVE_NS, WITH_LIBRARY, COST, 1.1, false},
    {"late_mate", "Cached result where the mate misses the move rule: time against where it fits",
     "ns", STANDARD_LATE_NS, STANDARD_IN_TIME_NS, 0, COST, 10, true},
    {"late_mate_both_sides", "Where the mate misses the move rule, with --both-sides", "ns",
     BOTH_SIDES_LATE_NS, BOTH_SIDES_IN_TIME_NS, 0, COST, 10, true},
    {"cold_root", "Root probe, from an empty cache of 16 MB: time against the earlier sitb's", "ns",
     STANDARD_COLD_ROOT_NS, EARLIER_COLD_ROOT_NS, WITH_LIBRARY, COST, 8, false},
    {"cold_root_both_sides", "Root probe, from an empty cache of 16 MB, with --both-sides", "ns",
     BOTH_SIDES_COLD_ROOT_NS, EARLIER_COLD_ROOT_NS, WITH_LIBRARY, COST, 1, false},
    {"serve", "Serving --both-sides tables: answers a second against the earlier sitb's", "ns",
     BOTH_SIDES_SERVED_NS, EARLIER_SERVED_NS, WITH_EARLIER, SPEED, 1.5, false},
    {"answers", "Random positions, all answered as the earlier sitb does", "", SAME_ANSWERS,
     NO_FIGURE, WITH_LIBRARY, AMOUNT, 0, true},

    MAKING_ROWS("", "", STANDARD_MAKING),
    MAKING_ROWS("_smallest", " with --smallest", SMALLEST_MAKING),
    MAKING_ROWS("_both_sides", " with --both-sides", BOTH_SIDES_MAKING),
    {0},
};
_Static_assert(sizeof compare_rows / sizeof *compare_rows <= 64, "a set of rows is one word");

compare_target compare_target_of(const compare_row *row, const char *subject) {
    static const struct {
        const char *row, *subject; /* patterns */
        compare_target target;
    } particular[] = {
        {"generation", COMPARE_TOGETHER, {75, false}},
        {"bytes", COMPARE_TOGETHER, {0.75, false}},
        {"make_time", "classic --men 5", {0.7, false}},
        {"make_bytes", "classic --men 5", {3e9, true}},
        {"make_time_smallest", "classic --men 5", {4, false}},
        {"make_bytes_smallest", "classic --men 5", {2e9, true}},
        {"make_bytes", "fairy --men 5 --metrics wdl,dtz", {1.7e9, true}},
        {"make_time", "classic KRSvKNF --memory 12G", {1.25, false}},
        {"make_memory*", "classic KRSvKNF --memory 6G", {6.0 * (1 << 30), true}},
        {"make_bytes_smallest", "classic KRSvKNF*", {4.5e9, true}},
        {"make_spill*", "classic KRSvKNF*", {40e9, true}},
    };
    for (size_t i = 0; i < sizeof particular / sizeof *particular; i++)
        if (fnmatch(particular[i].row, row->name, 0) == 0 &&
            fnmatch(particular[i].subject, subject, 0) == 0)
            return particular[i].target;
    return (compare_target){row->target, false};
}

static sit_status choose_by_pattern(const char *pattern, unsigned given, uint64_t *rows,
                                    sit_error *error) {
    static const char *const options[] = {"--rtbgen", "--fathom", "--earlier", "--earlier-library"};
    uint64_t chosen = 0;
    unsigned lacking = 0;
    for (const compare_row *row = compare_rows; row->name; row++)
        if (fnmatch(pattern, row->name, 0) == 0) {
            lacking |= row->needs & ~given;
            chosen |= (uint64_t) !(row->needs & ~given) << (row - compare_rows);
        }
    *rows |= chosen;
    if (chosen)
        return SIT_OK;
    return lacking ? sit_fail(error, SIT_BAD_INPUT, "the row %s needs %s", pattern,
                              options[sit_first(lacking)])
                   : sit_fail(error, SIT_BAD_INPUT,
                              "--rows: there is no row '%s'; 'man sitb' lists them", pattern);
}

sit_status compare_choose_rows(const char *list, unsigned given, uint64_t *rows, sit_error *error) {
    for (const compare_row *row = compare_rows; row->name && !list; row++)
        *rows |= (uint64_t)(!row->on_request && !(row->needs & ~given)) << (row - compare_rows);
    sit_status status = SIT_OK;
    for (size_t length = 0; list && *(list += strspn(list, ", ")) && status == SIT_OK;
         list += length) {
        char pattern[SIT_EXCERPT_BYTES];
        length = strcspn(list, ", ");
        status = choose_by_pattern(sit_excerpt(list, length, pattern), given, rows, error);
    }
    return status;
}
