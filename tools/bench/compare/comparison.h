/* What a comparison has been given, and what it has measured so far. */
#ifndef SIT_TOOLS_BENCH_COMPARE_COMPARISON_H
#define SIT_TOOLS_BENCH_COMPARE_COMPARISON_H

#include "tools/bench/compare/fathom.h"
#include "tools/bench/compare/figures.h"
#include "tools/bench/library.h"
#include "tools/bench/work.h"

/* Who is measured. Each has tables of its own. */
typedef enum { STANDARD, BOTH_SIDES, EARLIER, PEER, COMPARE_ENTRANTS } compare_entrant;

typedef struct {
    const cli_arguments *arguments;
    const char *scratch;
    /* These may be NULL, and the paths are absolute. */
    const char *rtbgen, *earlier;
    const char *metrics, *memory, *earlier_memory; /* for the rows that make tables */
    const char *recording;
    fathom fathom;
    bench_library earlier_library;
    const char *tables[COMPARE_ENTRANTS]; /* what they lack is made there, untimed */
    bench_probing probing;
    int replayed_probes;

    bool wanted[COMPARE_FIGURES];
    int round;                 /* from 1 */
    size_t replay_block_bytes; /* in a cache with room for all, once the replay has measured them */
    compare_subject *subjects;
} comparison;

/* What one round measures. */
typedef struct {
    sit_material material;
    int men;          /* if not 0, every ending of up to so many is meant, and not `material` */
    const char *name; /* of the subject */
} compare_work;

typedef sit_status compare_trial(comparison *c, const compare_work *work, sit_error *error);

/* Whether any of `count` figures in a row is wanted. */
static inline bool compare_wants(const comparison *c, compare_figure first, int count) {
    while (count && !c->wanted[first + count - 1])
        count--;
    return count > 0;
}

/* Rooks, knights and kings move as in chess. */
static inline bool compare_is_chess(sit_material material) {
    int others = sit_material_men(material);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        others -= material.men[color][SIT_KING] + material.men[color][SIT_ROOK] +
                  material.men[color][SIT_KNIGHT];
    return others == 0;
}

#endif
