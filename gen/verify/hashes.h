/* The hashes that the values of our own tables have. docs/verify.md defines them. */
#ifndef SIT_GEN_VERIFY_HASHES_H
#define SIT_GEN_VERIFY_HASHES_H

#include "tables/values/metrics.h"

/* False if the list has no such table. Rule sets match by their content, whatever their names. */
bool sit_listed_hash(const sit_rules *rules, sit_material material, sit_metric metric,
                     uint64_t *hash);

#endif
