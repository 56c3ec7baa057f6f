/* Which files a table set has, and which it lacks, as the directories stand now. Files of
 * parts count only where they have all of their ending's. */
#ifndef SIT_PROBE_INVENTORY_H
#define SIT_PROBE_INVENTORY_H

#include "probe/set.h"

/* These give a list to be freed, smallest endings first, with no ending that has no metric. */
sit_status sit_inventory_present(const sit_set *set, sit_job **jobs, size_t *count,
                                 sit_error *error);
/* What perfect play needs with up to `men` men, and is missing. */
sit_status sit_inventory_missing(const sit_set *set, int men, sit_job **jobs, size_t *count,
                                 sit_error *error);

#endif
