/* An ending's statistics, from the summaries of its files. */
#ifndef SIT_GEN_STUDY_ENDING_STATS_H
#define SIT_GEN_STUDY_ENDING_STATS_H

#include "core/rules.h"

#include <jansson.h>

/* The object that `sitb stats --json` prints. `path_list` has ':' between directories. Only the
 * results file must be there; other metrics that are not are named under "missing". */
sit_status ending_stats_json(const char *path_list, const sit_rules *rules, sit_material material,
                             json_t **json, sit_error *error);

#endif
