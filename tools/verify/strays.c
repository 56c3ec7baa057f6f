#include "tools/verify/strays.h"

#include "core/part.h"
#include "core/text.h"
#include "tables/file/survey.h"
#include "tables/file/table.h"
#include "tables/file/writer.h"
#include "tools/publish/list.h"
#include "tools/verify/remedy.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool names_table(const sit_rules *rules, const char *name) {
    sit_material material;
    char stem[SIT_MATERIAL_NAME_BYTES];
    snprintf(stem, sizeof stem, "%.*s", (int)strcspn(name, "."), name);
    if (sit_material_parse(stem, &material, NULL) != SIT_OK || sit_material_men(material) < 3 ||
        (sit_material_men(material) > SIT_MAX_TABLE_MEN && !sit_material_has_parts(material)))
        return false;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        char proper[SIT_MATERIAL_NAME_BYTES + 4];
        snprintf(proper, sizeof proper, "%s.%s", sit_material_name(material, stem),
                 sit_metric_name(metric));
        if (sit_metrics_of(rules, material, SIT_ALL_METRICS) >> metric & 1 &&
            strcmp(name, proper) == 0)
            return true;
    }
    return false;
}

/* Other files, such as a list of checksums or what a run is still writing, are the user's affair.
 */
static bool is_stray_table(const char *folder, const char *name) {
    const char *suffix = strrchr(name, '.');
    if (name[0] == '.' || strcmp(name, PUBLISH_INDEX) == 0 || strcmp(name, PUBLISH_SUMS) == 0 ||
        (suffix && strcmp(suffix, SIT_UNFINISHED_SUFFIX) == 0))
        return false;
    for (sit_metric metric = 0; suffix && metric < SIT_METRICS; metric++)
        if (strcasecmp(suffix + 1, sit_metric_name(metric)) == 0)
            return true;
    char path[2 * SIT_PATH_BYTES];
    sit_rules rules;
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path &&
           sit_table_rules_at(path, &rules, NULL) == SIT_OK;
}

/* A name with control characters is not put on a terminal, and so not in a command. */
static bool is_printable(const char *name) {
    while (*name && !iscntrl((unsigned char)*name))
        name++;
    return !*name;
}

static int report_stray(const char *folder, const char *name) {
    char excerpt[SIT_EXCERPT_BYTES];
    fprintf(stderr, "sitb: %s/%s: no table of these rules has this name; rename it", folder,
            sit_excerpt(name, strlen(name), excerpt));
    char path[SIT_PATH_BYTES];
    if (is_printable(name) &&
        snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path) {
        fputs(", or set it aside with: ", stderr);
        verify_print_set_aside(path);
    }
    fputc('\n', stderr);
    return CLI_FAILED;
}

static int report_strays(const char *folder, const sit_rules *rules, size_t *strays) {
    struct dirent **entries = NULL;
    int count = (int)TEMP_FAILURE_RETRY(scandir(folder, &entries, NULL, alphasort));
    if (count < 0 && errno != ENOENT && errno != ENOTDIR)
        return cli_fail(CLI_FAILED, "cannot read %s: %s", folder, strerror(errno));
    int exit_status = CLI_DONE;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!names_table(rules, name) && is_stray_table(folder, name)) {
            ++*strays;
            exit_status = report_stray(folder, name);
        }
        free(entries[i]);
    }
    free(entries);
    return exit_status;
}

int verify_strays(const cli_arguments *arguments, size_t *count) {
    const sit_rules *rules = &arguments->rules;
    int exit_status = CLI_DONE;
    const char *dirs = arguments->path_list;
    for (char dir[SIT_PATH_BYTES]; sit_next_dir(&dirs, dir);) {
        char home[SIT_PATH_BYTES];
        char name[SIT_FOLDER_BYTES];
        char folder[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
        snprintf(folder, sizeof folder, "%s/%s", sit_survey_home(dir, rules, home),
                 sit_rules_folder(rules, name));
        exit_status = cli_merge_status(exit_status, report_strays(folder, rules, count));
    }
    return exit_status;
}
