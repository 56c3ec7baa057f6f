/* Making our tables with the sitb that was built beside this program. */
#ifndef SIT_TOOLS_BENCH_COMPARE_TABLES_H
#define SIT_TOOLS_BENCH_COMPARE_TABLES_H

#include "tools/bench/compare/comparison.h"

/* Makes what is lacking of the ending's tables. */
sit_status compare_need(const comparison *c, sit_material material, sit_error *error);

/* Makes the ending's tables anew, with the smaller ones ready, and removes them. */
sit_status compare_time_making(const comparison *c, compare_entrant who, sit_material material,
                               double values[COMPARE_MEASURES], sit_error *error);

#endif
