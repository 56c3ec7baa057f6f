/* A position's result at live clocks. The position has passed sit_position_check(), and the clocks
 * sit_clocks_check() and sit_clocks_settle(). */
#ifndef SIT_PROBE_JUDGE_H
#define SIT_PROBE_JUDGE_H

#include "core/clocks.h"
#include "probe/prober.h"
#include "probe/sitb.h"

#include <assert.h>

/* Reads no more than the result needs, and fails with SIT_MISSING if that is not at hand. */
sit_status sit_probe_result(sit_prober *prober, const sit_position *position,
                            const sit_clocks *clocks, sitb_result *result);

static inline sitb_result sit_result_negated(sitb_result result) {
    return result == SITB_UNKNOWN ? result : (sitb_result)-result;
}

/* A position, and each of its values once it has been read. */
typedef struct {
    sit_prober *prober;
    const sit_rules *rules;
    const sit_ending_slot *slot;
    const sit_position *position;
    sit_score scores[SIT_DTR + 1]; /* by metric, DTZ apart; or SIT_SCORE_NONE */
    int dtz_plies;                 /* or SITB_UNKNOWN_DISTANCE */
} sit_subject;

static inline sit_subject sit_subject_of(sit_prober *prober, const sit_position *position) {
    assert(position->may_attack == prober->set->rules.may_attack);
    sit_subject subject = {
        prober,   &prober->set->rules, sit_endings_find(&prober->set->endings, position),
        position, {SIT_SCORE_NONE},    SITB_UNKNOWN_DISTANCE};
    return subject;
}

sit_status sit_subject_read(sit_subject *s, sit_metric metric);
/* The WDL score must have been read, and be a win or a loss. */
sit_status sit_subject_read_dtz(sit_subject *s);

/* The file with the position's DTM at these clocks. */
static inline sit_metric sit_subject_dtm_metric(const sit_subject *s, const sit_clocks *clocks) {
    return clocks->count_limit_plies && s->slot->ending ? s->slot->ending->running_metric : SIT_DTM;
}

/* sit_probe_mate_at_clock() from one value of the halfmove clock. That DTM must have been read, and
 * be a win or a loss. */
sit_status sit_subject_mate(const sit_subject *s, const sit_clocks *clocks, int halfmove,
                            int most_plies, int *plies);

typedef struct {
    sitb_result result;
    sit_draw_rule limit; /* the one that makes it cursed, where the clocks showed that */
} sit_judgement;

/* As sit_probe_result(). `found` starts as unknown. */
sit_status sit_judge(sit_subject *s, const sit_clocks *clocks, sit_judgement *found);
/* The same for a position that is listed as what a move leads to. */
sit_status sit_judge_listed(sit_subject *s, const sit_clocks *clocks, sit_judgement *found);

#endif
