#include "tools/verify/remedy.h"

#include "tables/file/survey.h"
#include "tables/file/table.h"

#include <string.h>
#include <unistd.h>

/* All but what is to be made. */
static void print_options(const cli_arguments *arguments, const char *path_list, sit_metric metric,
                          bool repair) {
    fprintf(stderr, "sitb generate%s --rules ", repair ? " --repair" : "");
    cli_write_quoted(stderr, arguments->rules_argument);
    fputs(" --dir ", stderr);
    cli_write_quoted(stderr, path_list);
    fprintf(stderr, " --metrics %s", sit_metric_name(metric));
}

/* Ends the line. */
static void print_command(const cli_arguments *arguments, const char *path_list,
                          sit_material material, sit_metric metric, bool repair) {
    char name[SIT_MATERIAL_NAME_BYTES];
    print_options(arguments, path_list, metric, repair);
    fprintf(stderr, " %s\n", sit_material_name(material, name));
}

int verify_report_missing_parts(const verify_scope *scope, sit_material material, sit_metric metric,
                                const verify_lack *lack) {
    const cli_arguments *arguments = scope->arguments;
    char name[SIT_PART_NAME_BYTES];
    fprintf(stderr, "sitb: no file has the %s of the part %s", sit_metric_name(metric),
            sit_part_name(&lack->first, name));
    if (lack->count > 1)
        fprintf(stderr, ", or of %zu more", lack->count - 1);
    fputs("; make it with: ", stderr);
    if (!scope->from.count) {
        print_command(arguments, arguments->path_list, material, metric, !arguments->men);
        return CLI_MISSING;
    }
    print_options(arguments, arguments->path_list, metric, true);
    for (int i = 0; i < scope->from.count; i++) {
        fputs(" --from ", stderr);
        cli_write_quoted(stderr, scope->from.items[i]);
    }
    fputc('\n', stderr);
    return CLI_MISSING;
}

int verify_report_missing(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          bool beside_damage, const sit_error *error) {
    fprintf(stderr, "sitb: %s; make it with: ", error->message);
    print_command(arguments, arguments->path_list, material, metric, beside_damage);
    return CLI_MISSING;
}

void verify_print_set_aside(const char *path) {
    char aside[SIT_PATH_BYTES + sizeof "aside"];
    snprintf(aside, sizeof aside, "%.*saside", (int)sit_last_name(path, strlen(path)), path);
    fputs("mkdir -p -- ", stderr);
    cli_write_quoted(stderr, aside);
    fputs(" && mv --backup=numbered -- ", stderr);
    cli_write_quoted(stderr, path);
    fputc(' ', stderr);
    cli_write_quoted(stderr, aside);
}

/* Finds the file that a reader would take, and would refuse. */
static bool find_refused(const cli_arguments *arguments, sit_material material, sit_metric metric,
                         sit_path_walk *found) {
    const sit_rules *rules = &arguments->rules;
    for (const char *rest = arguments->path_list; sit_next_dir(&rest, found->dir);) {
        sit_table *table = NULL;
        sit_status status = sit_table_find(found->dir, rules, material, metric, &table, NULL);
        sit_table_close(table);
        if (status == SIT_MISSING)
            continue;
        return (sit_table_path(found->dir, rules, material, metric, found->path, NULL) == SIT_OK &&
                access(found->path, F_OK) == 0) ||
               sit_flat_table_path(found->dir, material, metric, found->path, NULL) == SIT_OK;
    }
    return false;
}

/* Whether `generate` could write to the directory, were it the first of the path. */
static bool can_come_first(const char *dir, const sit_rules *rules) {
    char home[SIT_PATH_BYTES];
    char name[SIT_FOLDER_BYTES];
    char folder[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
    snprintf(folder, sizeof folder, "%s/%s", sit_survey_home(dir, rules, home),
             sit_rules_folder(rules, name));
    return strncmp(dir, SIT_WHOLE_DIR_PREFIX, strlen(SIT_WHOLE_DIR_PREFIX)) != 0 &&
           access(access(folder, F_OK) == 0 ? folder : home, W_OK) == 0;
}

/* `generate` writes to the first directory, so the one with the damaged file is put in front, and
 * the rest still give the dependencies. Where that cannot be, the path stays as it is, and the new
 * file comes before the old. */
static void print_repair(const cli_arguments *arguments, const char *dir, sit_material material,
                         sit_metric metric) {
    char path_list[SIT_PATH_BYTES];
    bool reordered = strcmp(dir, arguments->dir) != 0 && can_come_first(dir, &arguments->rules) &&
                     snprintf(path_list, sizeof path_list, "%s:%s", dir, arguments->path_list) <
                         (int)sizeof path_list;
    print_command(arguments, reordered ? path_list : arguments->path_list, material, metric, true);
}

int verify_report_damaged_at(const cli_arguments *arguments, const sit_path_walk *file,
                             const sit_error *error) {
    /* A damaged version number looks like a newer format, which a repair never replaces. */
    bool too_new = error->status == SIT_TOO_NEW;
    fprintf(stderr, "sitb: %s; %s, or run: ", error->message,
            too_new ? "upgrade sitb" : "copy it again");
    if (too_new) {
        verify_print_set_aside(file->path);
        fputs(" && ", stderr);
    }
    print_repair(arguments, file->dir, file->material, file->metric);
    return CLI_FAILED;
}

int verify_report_damaged(const cli_arguments *arguments, sit_material material, sit_metric metric,
                          const sit_error *error) {
    sit_path_walk file = {.material = material, .metric = metric};
    if ((error->status != SIT_TOO_NEW && error->status != SIT_CORRUPT &&
         error->status != SIT_WRONG_RULES) ||
        !find_refused(arguments, material, metric, &file))
        return cli_report(error);
    return verify_report_damaged_at(arguments, &file, error);
}
