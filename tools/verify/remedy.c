#include "tools/verify/remedy.h"

#include "tables/file/survey.h"
#include "tables/file/table.h"

#include <string.h>
#include <unistd.h>

/* Ends the line. */
static void print_command(const cli_arguments *arguments, const char *path_list,
                          sit_material material, sit_metric metric, bool repair) {
    char name[SIT_MATERIAL_NAME_BYTES];
    fprintf(stderr, "sitb generate%s --rules ", repair ? " --repair" : "");
    cli_write_quoted(stderr, arguments->rules_argument);
    fputs(" --dir ", stderr);
    cli_write_quoted(stderr, path_list);
    fprintf(stderr, " --metrics %s %s\n", sit_metric_name(metric),
            sit_material_name(material, name));
}

int verify_report_missing(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          bool beside_damage, const sit_error *error) {
    fprintf(stderr, "sitb: %s; make it with: ", error->message);
    print_command(arguments, arguments->path_list, material, metric, beside_damage);
    return CLI_MISSING;
}

static bool has_file(const char *dir, const sit_rules *rules, sit_material material,
                     sit_metric metric) {
    sit_table *table = NULL;
    sit_status status = sit_table_find(dir, rules, material, metric, &table, NULL);
    sit_table_close(table);
    return status != SIT_MISSING;
}

static bool can_write_tables(const char *dir, const sit_rules *rules) {
    char home[SIT_PATH_BYTES];
    char name[SIT_FOLDER_BYTES];
    char folder[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
    snprintf(folder, sizeof folder, "%s/%s", sit_survey_home(dir, rules, home),
             sit_rules_folder(rules, name));
    return access(access(folder, F_OK) == 0 ? folder : home, W_OK) == 0;
}

/* `generate` writes to the first directory, so the one with the damaged file is put in front, and
 * the rest still give the dependencies. Where that cannot be, the path stays as it is, and the new
 * file comes before the old. */
static const char *path_for_repair(const cli_arguments *arguments, sit_material material,
                                   sit_metric metric, char reordered[SIT_PATH_BYTES]) {
    const sit_rules *rules = &arguments->rules;
    const char *rest = arguments->path_list;
    for (char dir[SIT_PATH_BYTES]; sit_next_dir(&rest, dir);) {
        if (!has_file(dir, rules, material, metric))
            continue;
        bool can_lead = strcmp(dir, arguments->dir) != 0 &&
                        strncmp(dir, SIT_WHOLE_DIR_PREFIX, strlen(SIT_WHOLE_DIR_PREFIX)) != 0 &&
                        can_write_tables(dir, rules);
        if (can_lead && snprintf(reordered, SIT_PATH_BYTES, "%s:%s", dir, arguments->path_list) <
                            SIT_PATH_BYTES)
            return reordered;
        break;
    }
    return arguments->path_list;
}

int verify_report_damaged(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          const sit_error *error) {
    /* A repair replaces neither a file of a newer format nor one that the system will not read. */
    if (error->status != SIT_CORRUPT && error->status != SIT_WRONG_RULES)
        return cli_report(error);
    char reordered[SIT_PATH_BYTES];
    const char *path_list = path_for_repair(arguments, material, metric, reordered);
    fprintf(stderr, "sitb: %s; copy it again, or run: ", error->message);
    print_command(arguments, path_list, material, metric, true);
    return CLI_FAILED;
}
