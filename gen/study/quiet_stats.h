/* An ending's statistics over its quiet positions alone, which takes a scan. */
#ifndef SIT_GEN_STUDY_QUIET_STATS_H
#define SIT_GEN_STUDY_QUIET_STATS_H

#include "gen/study/scan.h"

#include <jansson.h>

/* Replaces the two sides in an object from ending_stats_json(). No DTZ or DTR is given. */
sit_status sit_stats_keep_quiet(sit_set *set, sit_pool *pool, sit_material material, json_t *stats,
                                sit_error *error);

#endif
