#include "tables/file/paths.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

static uint64_t rules_hash(const sit_rules *rules) {
    uint8_t packed[SIT_RULES_PACKED_BYTES];
    return XXH3_64bits(packed, sit_rules_pack(rules, packed));
}

char *sit_rules_folder(const sit_rules *rules, char folder[SIT_FOLDER_BYTES]) {
    const sit_rules *builtin = sit_rules_builtin(rules->name);
    uint64_t hash = rules_hash(rules);
    if (builtin && rules_hash(builtin) == hash)
        snprintf(folder, SIT_FOLDER_BYTES, "%s", builtin->name);
    else
        snprintf(folder, SIT_FOLDER_BYTES, "%s-%016" PRIx64, rules->name, hash);
    return folder;
}

sit_status sit_table_path(const char *dir, const sit_rules *rules, sit_material material,
                          sit_metric metric, char path[SIT_PATH_BYTES], sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    int length = snprintf(path, SIT_PATH_BYTES, "%s/%s/%s.%s", dir, sit_rules_folder(rules, folder),
                          sit_material_name(material, name), sit_metric_name(metric));
    if (length >= SIT_PATH_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "the table directory's path is too long");
    return SIT_OK;
}
