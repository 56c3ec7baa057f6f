#include "tables/values/metrics.h"

const char *sit_metric_name(sit_metric metric) {
    static const char *const names[SIT_METRICS] = {"wdl", "dtm", "dtz", "dtr", "dth"};
    return names[metric];
}

sit_metric sit_running_metric(const sit_rules *rules, sit_material material) {
    bool differs = sit_rules_count_can_run(rules, material) &&
                   !sit_rules_count_row(rules, material) &&
                   sit_rules_count_may_come(rules, material);
    return differs ? SIT_DTR : SIT_DTM;
}

unsigned sit_metrics_of(const sit_rules *rules, sit_material material, unsigned wanted) {
    unsigned metrics = 1U << SIT_WDL | (wanted & 1U << SIT_DTM);
    if (sit_rules_has_dtz(rules, material))
        metrics |= wanted & 1U << SIT_DTZ;
    if (!sit_rules_count_can_run(rules, material))
        return metrics;
    return metrics | 1U << SIT_DTM;
}
