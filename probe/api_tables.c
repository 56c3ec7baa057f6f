/* The public calls that say which tables a set has. */
#include "probe/api.h"
#include "probe/inventory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(SITB_WDL == 1 << SIT_WDL && SITB_DTM == 1 << SIT_DTM && SITB_DTZ == 1 << SIT_DTZ &&
                   SITB_DTR == 1 << SIT_DTR && SITB_DTH == 1 << SIT_DTH,
               "sets of metrics are handed out as they are");

int sitb_most_men(const sitb_set *set) {
    return set ? atomic_load_explicit(&set->most_men, memory_order_relaxed) : 0;
}

int sitb_most_men_with_parts(const sitb_set *set) {
    return set ? atomic_load_explicit(&set->most_part_men, memory_order_relaxed) : 0;
}

sitb_status sitb_look_again(sitb_set *set, sitb_error *error) {
    if (!set)
        return sit_api_fail_null(error);
    sit_error cause;
    if (sit_set_look_again(set, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_BAD_ARGUMENT, error);
    return SITB_OK;
}

const char *sitb_metric_name(uint32_t metric) {
    for (sit_metric known = SIT_WDL; known < SIT_METRICS; known++)
        if (metric == 1U << known)
            return sit_metric_name(known);
    return "unknown";
}

/* Frees `jobs`. */
static void hand_out_endings(sit_job *jobs, size_t count, sitb_ending *endings, size_t capacity) {
    for (size_t i = 0; i < count && i < capacity; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        memset(&endings[i], 0, sizeof endings[i]);
        (void)snprintf(endings[i].name, sizeof endings[i].name, "%.15s",
                       sit_material_name(jobs[i].material, name));
        endings[i].men = sit_material_men(jobs[i].material);
        endings[i].metrics = jobs[i].metrics;
    }
    free(jobs);
}

sitb_status sitb_list_tables(const sitb_set *set, sitb_ending *endings, size_t capacity,
                             size_t *count, sitb_error *error) {
    if (!set || !count || (capacity && !endings))
        return sit_api_fail_null(error);
    sit_job *jobs = NULL;
    sit_error cause;
    if (sit_inventory_present(set, &jobs, count, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_BAD_ARGUMENT, error);
    hand_out_endings(jobs, *count, endings, capacity);
    return SITB_OK;
}

sitb_status sitb_list_missing(const sitb_set *set, int men, sitb_ending *endings, size_t capacity,
                              size_t *count, sitb_error *error) {
    if (!set || !count || (capacity && !endings))
        return sit_api_fail_null(error);
    sit_job *jobs = NULL;
    sit_error cause;
    if (men < 2 || men > SIT_MAX_TABLE_MEN) {
        sit_fail(&cause, SIT_BAD_INPUT, "`men` runs from 2 to %d", SIT_MAX_TABLE_MEN);
        return sit_api_report(&cause, SITB_BAD_ARGUMENT, error);
    }
    if (sit_inventory_missing(set, men, &jobs, count, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_BAD_ARGUMENT, error);
    hand_out_endings(jobs, *count, endings, capacity);
    return SITB_OK;
}
