#include "tools/bench/compare/rows.h"

#include "core/board.h"
#include "core/text.h"

#include <fnmatch.h>
#include <string.h>

const compare_row compare_rows[] = {
    {"generation", "Generation: speed against Syzygy's", SECONDS, OUR_MAKING, PEER_MAKING, true},
    {"peak_memory", "Peak memory against Syzygy's", PEAK_BYTES, OUR_MAKING, PEER_MAKING, false},
    {"bytes", "Files against Syzygy's", FILE_BYTES, OUR_MAKING, PEER_MAKING, false},
    {"smallest_generation", "Generation with --smallest: speed against Syzygy's", SECONDS,
     OUR_SMALLEST_MAKING, PEER_MAKING, true},
    {"smallest_bytes", "Files with --smallest against Syzygy's", FILE_BYTES, OUR_SMALLEST_MAKING,
     PEER_MAKING, false},
    {"generation_two_threads", "Generation: speed of our two threads against our one", SECONDS,
     OUR_MAKING, OUR_ONE_THREAD_MAKING, true},

    {"result_cached", "Result probe, blocks cached: speed against Fathom's", PROBE_NS, OUR_RESULT,
     PEER_RESULT, true},
    {"result_16mb_cache", "Result probe, from an empty cache of 16 MB: speed against Fathom's",
     PROBE_NS, OUR_SMALL_CACHE_RESULT, PEER_RESULT, true},
    {"result_miss", "Result probe with no cache: time against Fathom's", PROBE_NS,
     OUR_UNCACHED_RESULT, PEER_RESULT, false},
    {"result_two_threads", "Result probe: speed of our two threads against our one", PROBE_NS,
     OUR_TWO_THREAD_RESULT, OUR_RESULT, true},

    {"root", "Root probe, blocks cached: speed against Fathom's", PROBE_NS, OUR_ROOT, PEER_ROOT,
     true},
    {"root_first_pass", "Root probe, from an empty cache: speed against Fathom's", PROBE_NS,
     OUR_FIRST_ROOT, PEER_ROOT, true},

    {"replay", "A search's probes, from an empty cache of 16 MB: speed against Fathom's", PROBE_NS,
     OUR_REPLAY, PEER_REPLAY, true},
    {"replay_half", "A search's probes, with room for half their blocks: speed against Fathom's",
     PROBE_NS, OUR_HALF_REPLAY, PEER_REPLAY, true},
    {"replay_third", "A search's probes, with room for a third: speed against Fathom's", PROBE_NS,
     OUR_THIRD_REPLAY, PEER_REPLAY, true},
    {"replay_quarter", "A search's probes, with room for a quarter: speed against Fathom's",
     PROBE_NS, OUR_QUARTER_REPLAY, PEER_REPLAY, true},
    {0},
};

static sit_status choose_by_pattern(const char *pattern, uint32_t able, uint64_t *rows,
                                    sit_error *error) {
    uint64_t chosen = 0;
    const char *lacking = NULL;
    for (const compare_row *row = compare_rows; row->name; row++) {
        if (fnmatch(pattern, row->name, 0) != 0)
            continue;
        if (able >> row->ours & able >> row->other & 1)
            chosen |= 1ULL << (row - compare_rows);
        else
            lacking = row->measure == PROBE_NS ? "--fathom" : "--rtbgen";
    }
    *rows |= chosen;
    if (chosen)
        return SIT_OK;
    return lacking ? sit_fail(error, SIT_BAD_INPUT, "the row %s needs %s", pattern, lacking)
                   : sit_fail(error, SIT_BAD_INPUT, "--rows: there is no row '%s'", pattern);
}

sit_status compare_choose_rows(const char *list, uint32_t able, uint64_t *rows, sit_error *error) {
    *rows = 0;
    list = list ? list : "*";
    sit_status status = SIT_OK;
    for (size_t length = 0; *(list += strspn(list, ", ")) && status == SIT_OK; list += length) {
        char pattern[SIT_EXCERPT_BYTES];
        length = strcspn(list, ", ");
        status = choose_by_pattern(sit_excerpt(list, length, pattern), able, rows, error);
    }
    return status == SIT_OK && !*rows ? sit_fail(error, SIT_BAD_INPUT, "--rows names no row")
                                      : status;
}

uint32_t compare_entrants_of(uint64_t rows) {
    uint32_t entrants = 0;
    while (rows) {
        const compare_row *row = &compare_rows[sit_pop(&rows)];
        entrants |= 1U << row->ours | 1U << row->other;
    }
    return entrants;
}
