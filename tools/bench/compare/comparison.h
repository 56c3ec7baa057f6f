/* What a comparison has been given. */
#ifndef SIT_TOOLS_BENCH_COMPARE_COMPARISON_H
#define SIT_TOOLS_BENCH_COMPARE_COMPARISON_H

#include "tools/bench/compare/fathom.h"
#include "tools/bench/compare/turns.h"

typedef struct {
    const sit_rules *rules;
    const char *scratch;
    const char *rtbgen; /* absolute, or NULL */
    fathom fathom;
    const char *tables, *syzygy_tables; /* what they lack is made there, untimed */
    compare_due due;
    int positions, replayed_probes;
} comparison;

/* An ending, and what has been measured of it. */
typedef struct {
    sit_material material;
    char name[SIT_MATERIAL_NAME_BYTES];
    compare_record records[COMPARE_ENTRANTS];
} compare_subject;

/* Has the `entrants`, which are all of this contest, take their turns. */
typedef sit_status compare_contest(comparison *c, uint32_t entrants, compare_subject *subject,
                                   sit_error *error);

/* Rooks, knights and kings move as in chess. */
static inline bool compare_is_chess(sit_material material) {
    int others = sit_material_men(material);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        others -= material.men[color][SIT_KING] + material.men[color][SIT_ROOK] +
                  material.men[color][SIT_KNIGHT];
    return others == 0;
}

#endif
