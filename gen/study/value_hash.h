/* The hash of a table's values, at the speed of bulk reading. It is the one that
 * sit_verify_whole() reports, without the proof. */
#ifndef SIT_GEN_STUDY_VALUE_HASH_H
#define SIT_GEN_STUDY_VALUE_HASH_H

#include "gen/machine/pool.h"
#include "tables/values/metrics.h"

/* `material` is canonical, and `metric` is WDL, DTM or DTZ. */
sit_status sit_value_hash(const char *path_list, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_pool *pool, uint64_t *hash, sit_error *error);

#endif
