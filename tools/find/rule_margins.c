#include "tools/find/rule_margins.h"

#include "gen/jobs/run.h"
#include "probe/scores.h"
#include "tools/cli/generation.h"

#include <stdlib.h>

/* Positions come in the order of the index, so few blocks are in use at a time. */
enum { CACHE_BYTES = 2 << 20 };

static void show_progress(void *context, const sit_run_report *report) {
    (void)report;
    const rule_margins *margins = context;
    cli_progress_update(margins->progress, margins->progress->done,
                        "solving under a longer move rule");
}

static sit_status solve(rule_margins *margins, sit_material material, int added, sit_error *error) {
    sit_rules longer = *margins->rules;
    longer.move_rule_plies += 2 * added;
    snprintf(longer.name, sizeof longer.name, "longer");
    sit_run run = {.options = {.dir = margins->dir, .rules = &longer, .threads = margins->threads},
                   .on_report = show_progress,
                   .context = margins};
    sit_status status = sit_run_prepare(&run, &material, 1, 1U << SIT_WDL, error);
    if (status == SIT_OK)
        status = cli_check_memory(&run.forecast, error);
    if (status == SIT_OK)
        status = sit_run_jobs(&run, error);
    sit_run_free(&run);
    cli_progress_clear(margins->progress);
    if (status == SIT_OK)
        status = sit_set_open(margins->dir, &longer, CACHE_BYTES, &margins->sets[added], error);
    /* So many sets could not each hold its files open. */
    if (status == SIT_OK)
        margins->sets[added]->files.descriptors_left = 0;
    return status;
}

static sit_status is_enough(rule_margins *margins, const sit_position *position, int added,
                            bool *enough, sit_error *error) {
    sit_status status =
        margins->sets[added]
            ? SIT_OK
            : solve(margins, sit_material_canonical(sit_position_material(position)), added, error);
    if (status != SIT_OK)
        return status;
    sit_prober prober;
    sit_prober_init(&prober, margins->sets[added], error);
    sit_score wdl = SIT_SCORE_DRAW;
    status = sit_probe_score(&prober, sit_endings_find(&prober.set->endings, position), position,
                             SIT_WDL, &wdl);
    *enough = sit_has_plies(wdl);
    return status == SIT_MISSING ? sit_prober_fail_missing(&prober, error) : status;
}

sit_status rule_margin_find(rule_margins *margins, const sit_position *position, int *moves,
                            sit_error *error) {
    const sit_rules *rules = margins->rules;
    if (!margins->sets && !(margins->sets = calloc(SIT_MAX_LIMIT_MOVES, sizeof(sit_set *))))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    int most = SIT_MAX_LIMIT_MOVES - rules->move_rule_plies / 2;
    most = margins->most_moves < most ? margins->most_moves : most;

    /* Doubling and then halving asks about the same few rules for every position. */
    int too_few = 0;
    sit_status status = SIT_OK;
    for (*moves = 0; status == SIT_OK && (*moves ? *moves > too_few + 1 : too_few < most);) {
        int added = *moves ? (too_few + *moves) / 2 : too_few ? 2 * too_few : 1;
        added = added < most ? added : most;
        bool enough = false;
        status = is_enough(margins, position, added, &enough, error);
        *(enough ? moves : &too_few) = added;
    }
    return status;
}

void rule_margins_close(rule_margins *margins) {
    for (int added = 0; margins->sets && added < SIT_MAX_LIMIT_MOVES; added++)
        sit_set_close(margins->sets[added]);
    free((void *)margins->sets);
}
