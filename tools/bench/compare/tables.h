/* Making the tables of this sitb and of an earlier one. */
#ifndef SIT_TOOLS_BENCH_COMPARE_TABLES_H
#define SIT_TOOLS_BENCH_COMPARE_TABLES_H

#include "tools/bench/compare/comparison.h"

/* What every sitb takes for a full answer. */
#define COMPARE_ALL_METRICS "wdl,dtm,dtz"

/* Makes what the entrant lacks of the work's tables. `metrics` may be NULL. With no command for
 * the earlier sitb, its tables are taken as ready. */
sit_status compare_need(const comparison *c, compare_entrant who, const compare_work *work,
                        const char *metrics, sit_error *error);

/* The options of one timed `sitb generate`. Any may be NULL. */
typedef struct {
    compare_entrant who;
    const char *form, *metrics, *memory, *threads, *rules;
} compare_making;

/* Makes the work's tables in an empty directory, and removes them. A single ending has its smaller
 * ones ready. */
sit_status compare_time_making(const comparison *c, const compare_making *how,
                               const compare_work *work, double costs[COSTS], sit_error *error);

#endif
