#include "tools/bench/compare/generators.h"

#include "tools/bench/compare/syzygy.h"
#include "tools/bench/compare/tables.h"

#include <string.h>

typedef struct {
    compare_figure first;
    compare_making how;
} entry;

/* Those of the entries whose costs are wanted. */
static sit_status time_entries(comparison *c, const entry *entries, size_t count,
                               const compare_work *work, sit_error *error) {
    sit_status status = SIT_OK;
    for (const entry *e = entries; e < entries + count && status == SIT_OK; e++) {
        if (!compare_wants(c, e->first, COSTS))
            continue;
        double costs[COSTS];
        status = e->how.who == PEER ? syzygy_time(c, work->material, costs, error)
                                    : compare_time_making(c, &e->how, work, costs, error);
        for (int cost = 0; cost < COSTS && status == SIT_OK; cost++)
            status = compare_note(&c->subjects, work->name, e->first + cost, costs[cost], error);
    }
    return status;
}

sit_status compare_generators(comparison *c, const compare_work *work, sit_error *error) {
    static const entry entries[] = {
        {PEER_MAKING, {.who = PEER}},
        {OUR_MAKING, {.metrics = BENCH_METRICS, .threads = "2"}},
        {OUR_SMALLEST_MAKING, {.form = "--smallest", .metrics = BENCH_METRICS, .threads = "2"}},
        {OUR_ONE_THREAD_MAKING, {.metrics = BENCH_METRICS, .threads = "1"}}};
    static const entry all_tables = {OUR_ALL_TABLES_MAKING, {.threads = "2", .rules = "classic"}};
    sit_status status = time_entries(c, entries, sizeof entries / sizeof *entries, work, error);
    if (status != SIT_OK || strcmp(work->name, "KRNvKR") != 0)
        return status;
    return time_entries(c, &all_tables, 1, &(compare_work){.men = 5, .name = work->name}, error);
}

sit_status compare_small_tables(comparison *c, const compare_work *work, sit_error *error) {
    static const entry entries[] = {{PEER_SMALL_MAKING, {.who = PEER}},
                                    {OUR_SMALL_MAKING, {.metrics = BENCH_METRICS}}};
    return time_entries(c, entries, sizeof entries / sizeof *entries, work, error);
}

sit_status compare_forms(comparison *c, const compare_work *work, sit_error *error) {
    const entry entries[] = {
        {STANDARD_MAKING, {.metrics = c->metrics, .memory = c->memory}},
        {SMALLEST_MAKING, {.form = "--smallest", .metrics = c->metrics, .memory = c->memory}},
        {BOTH_SIDES_MAKING, {.form = "--both-sides", .metrics = c->metrics, .memory = c->memory}},
        {EARLIER_MAKING,
         {.who = EARLIER,
          .metrics = c->metrics,
          .memory = c->earlier_memory ? c->earlier_memory : c->memory}}};
    /* Targets go by this name. */
    char name[COMPARE_NAME_BYTES];
    snprintf(name, sizeof name, "%s %s%s%s%s%s", c->arguments->rules.name, work->name,
             c->metrics ? " --metrics " : "", c->metrics ? c->metrics : "",
             c->memory ? " --memory " : "", c->memory ? c->memory : "");
    return time_entries(c, entries, sizeof entries / sizeof *entries - !c->earlier,
                        &(compare_work){work->material, work->men, name}, error);
}
