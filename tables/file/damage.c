#include "tables/file/damage.h"

#include "core/text.h"
#include "tables/file/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = sizeof((sit_error *)0)->message, FAULT_BYTES = 256, PATH_TAIL_BYTES = 512 };

sit_table_label sit_table_label_of(const sit_rules *rules, sit_material material,
                                   sit_metric metric) {
    const sit_rules *builtin = sit_rules_builtin(rules->name);
    return (sit_table_label){
        material, metric, builtin && sit_rules_equal(builtin, rules) ? builtin->name : rules->file};
}

/* The length of DIR in DIR/FOLDER/NAME, or 0. */
static size_t dir_bytes(const char *path) {
    const char *slash = strrchr(path, '/');
    slash = slash ? memrchr(path, '/', (size_t)(slash - path)) : NULL;
    return slash ? (size_t)(slash - path) : 0;
}

/* Returns false if the command is not known, or does not fit. */
static bool write_with_command(char *message, const char *path, const sit_table_label *label,
                               const char *fault) {
    const char *argument = label->rules_argument ? label->rules_argument : "RULE_FILE";
    char rules[MESSAGE_BYTES];
    char dir[MESSAGE_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_material_men(label->material) && dir_bytes(path) &&
           sit_shell_word(argument, strlen(argument), rules, sizeof rules) &&
           sit_shell_word(path, dir_bytes(path), dir, sizeof dir) &&
           snprintf(message, MESSAGE_BYTES,
                    "%s: %s; copy it again, or run: sitb generate --repair --rules %s --dir %s "
                    "--metrics %s %s",
                    path, fault, rules, dir, sit_metric_name(label->metric),
                    sit_material_name(label->material, name)) < MESSAGE_BYTES;
}

sit_status sit_fail_damaged(sit_error *error, sit_status status, const char *path,
                            const sit_table_label *label, const char *format, ...) {
    if (!error)
        return status;
    char fault[FAULT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    if (status != SIT_TOO_NEW && write_with_command(error->message, path, label, fault))
        return error->status = status;

    size_t length = strlen(path);
    size_t cut =
        length > PATH_TAIL_BYTES ? sit_whole_characters(path, length - PATH_TAIL_BYTES) : 0;
    return sit_fail(error, status, "%s%s: %s; %s", cut ? "..." : "", path + cut, fault,
                    status == SIT_TOO_NEW
                        ? "upgrade sitb, or delete the file and generate it again"
                        : "copy it again, or run sitb generate --repair for this ending");
}
