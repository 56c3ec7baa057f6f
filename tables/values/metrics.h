/* The kinds of table file, and which of them an ending has. */
#ifndef SIT_TABLES_VALUES_METRICS_H
#define SIT_TABLES_VALUES_METRICS_H

#include "core/rules.h"

typedef enum {
    SIT_WDL,
    SIT_DTM,
    SIT_DTZ,
    /* DTM while a count runs, where the ending's own DTM has to respect a count still to come. */
    SIT_DTR,
    /* DTM at each halfmove clock while a count runs, where the move rule changes it. */
    SIT_DTH,
    SIT_METRICS
} sit_metric;

/* A set of metrics has bit 1 << metric for each. */
enum {
    SIT_ALL_METRICS = (1 << SIT_METRICS) - 1,
    /* What is wanted where nothing is said. */
    SIT_DEFAULT_METRICS = SIT_ALL_METRICS & ~(1 << SIT_DTH)
};

/* What a file is made for. Every form gives the same answers. */
typedef enum {
    SIT_FORM_STANDARD,
    SIT_FORM_BOTH_SIDES, /* quick root probes, for servers */
    SIT_FORM_SMALLEST,   /* for archives and downloads */
    SIT_FORMS
} sit_form;

/* Some of an ending's files. */
typedef struct {
    sit_material material;
    unsigned metrics;
} sit_job;

/* The file's extension, such as "wdl". */
const char *sit_metric_name(sit_metric metric);

/* The files that an ending gets when `wanted` is asked for: always its results and all that a
 * game's running count needs, and no metric that the rules do not define. DTH comes unasked to
 * small endings too. */
unsigned sit_metrics_of(const sit_rules *rules, sit_material material, unsigned wanted);

/* The file with the DTM of a running count: SIT_DTM or SIT_DTR. */
sit_metric sit_running_metric(const sit_rules *rules, sit_material material);

#endif
