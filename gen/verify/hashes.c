#include "gen/verify/hashes.h"

#include <stdio.h>
#include <string.h>

bool sit_listed_hash(const sit_rules *rules, sit_material material, sit_metric metric,
                     uint64_t *hash) {
    static const struct {
        const char *rules, *file;
        uint64_t hash;
    } list[] = {
#include "listed_hashes.inc"
        {0},
    };
    char name[SIT_MATERIAL_NAME_BYTES];
    char file[SIT_MATERIAL_NAME_BYTES + 4];
    snprintf(file, sizeof file, "%s.%s", sit_material_name(material, name),
             sit_metric_name(metric));
    for (size_t i = 0; list[i].file; i++) {
        const sit_rules *listed = sit_rules_builtin(list[i].rules);
        if (strcmp(list[i].file, file) == 0 && listed && sit_rules_equal(listed, rules)) {
            *hash = list[i].hash;
            return true;
        }
    }
    return false;
}
