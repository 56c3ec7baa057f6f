#include "tables/values/metrics.h"

/* With more men a DTH file is several times all the others of its ending. */
enum { SMALL_ENDING_MEN = 4 };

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
    if (sit_rules_can_restart_clock(rules, material) &&
        (wanted & 1U << SIT_DTH || sit_material_men(material) <= SMALL_ENDING_MEN ||
         sit_rules_clocks_can_meet(rules, material)))
        metrics |= 1U << SIT_DTH;
    return metrics | 1U << SIT_DTM | 1U << sit_running_metric(rules, material);
}
