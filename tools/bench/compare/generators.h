/* Timing Syzygy's generator and ours, each as a whole process. */
#ifndef SIT_TOOLS_BENCH_COMPARE_GENERATORS_H
#define SIT_TOOLS_BENCH_COMPARE_GENERATORS_H

#include "tools/bench/compare/figures.h"

typedef struct {
    const char *dir; /* empty at first; both sides' tables are made here */
    const sit_rules *rules;
    const char *rtbgen; /* an absolute path, or NULL to make only our tables */
} compare_workshop;

/* Makes, untimed, whatever both sides lack of the ending's smaller tables, and ours of its own. */
sit_status compare_prepare(const compare_workshop *shop, const compare_ending *ending,
                           sit_error *error);

/* One round. It leaves the ending's tables of both sides, ours at the default settings. */
sit_status compare_generators(const compare_workshop *shop, compare_ending *ending,
                              sit_error *error);

/* One round of making every classic table of up to five men, noted with `ending`. */
sit_status compare_all_tables(const compare_workshop *shop, compare_ending *ending,
                              sit_error *error);

#endif
