#include "tables/file/damage.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { FAULT_BYTES = 256, PATH_TAIL_BYTES = 512 };

sit_table_label sit_table_label_of(const sit_rules *rules, sit_material material,
                                   sit_metric metric) {
    const sit_rules *builtin = sit_rules_builtin(rules->name);
    bool is_builtin = builtin && sit_rules_equal(builtin, rules);
    sit_table_label label = {material, metric, is_builtin ? builtin->name : rules->file, ""};
    sit_rules_folder(rules, label.folder);
    return label;
}

static void describe_file(sit_damaged_file *file, const char *path, const sit_table_label *label) {
    size_t name = sit_last_name(path, strlen(path));
    size_t dir_bytes = name ? name - 1 : 0;
    size_t folder = sit_last_name(path, dir_bytes);
    bool flat = folder < 2 || dir_bytes - folder != strlen(label->folder) ||
                memcmp(path + folder, label->folder, dir_bytes - folder) != 0;
    if (!flat)
        dir_bytes = folder - 1;
    if (!sit_material_men(label->material) || dir_bytes >= sizeof file->dir)
        dir_bytes = 0;
    char ending[SIT_MATERIAL_NAME_BYTES];
    (void)snprintf(file->dir, sizeof file->dir, "%.*s", (int)dir_bytes, path);
    (void)snprintf(file->ending, sizeof file->ending, "%.15s",
                   sit_material_name(label->material, ending));
    file->metric = sit_metric_name(label->metric);
    file->rules_source = label->rules_source;
}

sit_status sit_fail_damaged(sit_error *error, sit_status status, const char *path,
                            const sit_table_label *label, const char *format, ...) {
    if (!error)
        return status;
    char fault[FAULT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    size_t length = strlen(path);
    size_t cut =
        length > PATH_TAIL_BYTES ? sit_whole_characters(path, length - PATH_TAIL_BYTES) : 0;
    sit_fail(error, status, "%s%s: %s", cut ? "..." : "", path + cut, fault);
    describe_file(&error->damaged, path, label);
    return status;
}

sit_status sit_check_subject(const char *path, const sit_table_label *label, const sit_rules *rules,
                             const sit_rules *own_rules, sit_material material, sit_metric metric,
                             sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    if (!sit_material_equal(material, label->material) || metric != label->metric)
        return sit_fail_damaged(error, SIT_CORRUPT, path, label, "misnamed, for it holds %s.%s",
                                sit_material_name(material, name), sit_metric_name(metric));
    if (!sit_rules_equal(own_rules, rules))
        return sit_fail_damaged(error, SIT_WRONG_RULES, path, label,
                                "made under other rules than %s", rules->name);
    return SIT_OK;
}
