#include "tools/bench/compare/tables.h"

#include "gen/jobs/plan.h"
#include "tables/file/table.h"
#include "tools/bench/compare/programs.h"
#include "tools/cli/scratch.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sit_status generate(const comparison *c, const compare_making *how, const char *dir,
                           const compare_work *work, double costs[COSTS], sit_error *error) {
    compare_program program = compare_sitb(c, how->who, "generate", dir);
    compare_add_word(&program, how->form);
    compare_add_option(&program, "--metrics", how->metrics);
    compare_add_option(&program, "--memory", how->memory);
    compare_add_option(&program, "--threads", how->threads);
    compare_add_option(&program, "--rules", how->rules);
    char name[SIT_MATERIAL_NAME_BYTES];
    if (work->men)
        snprintf(name, sizeof name, "--men=%d", work->men);
    compare_add_word(&program, work->men ? name : sit_material_name(work->material, name));
    return compare_run(&program, costs, error);
}

/* Generating keeps a finished table, whatever its form. */
static sit_status check_both_sides(const comparison *c, sit_material material, sit_metric metric,
                                   sit_error *error) {
    sit_table *table = NULL;
    sit_status status = sit_table_find(c->tables[BOTH_SIDES], &c->arguments->rules, material,
                                       metric, &table, error);
    if (status != SIT_OK)
        return metric == SIT_DTZ && status == SIT_MISSING ? SIT_OK : status;
    if (!(sit_table_stores(table, SIT_WHITE) && sit_table_stores(table, SIT_BLACK)) &&
        !sit_material_equal(material, sit_material_swapped(material)))
        status =
            sit_fail(error, SIT_BAD_INPUT, "--both-sides-tables: %s holds only one side to move",
                     sit_table_path_of(table));
    sit_table_close(table);
    return status;
}

sit_status compare_need(const comparison *c, compare_entrant who, const compare_work *work,
                        const char *metrics, sit_error *error) {
    if (who == EARLIER && !c->earlier)
        return SIT_OK;
    const compare_making how = {who, who == BOTH_SIDES ? "--both-sides" : NULL, .metrics = metrics};
    double costs[COSTS];
    sit_status status = generate(c, &how, c->tables[who], work, costs, error);
    if (status != SIT_OK || who != BOTH_SIDES)
        return status;
    status = check_both_sides(c, work->material, SIT_DTM, error);
    return status == SIT_OK ? check_both_sides(c, work->material, SIT_DTZ, error) : status;
}

static sit_status link_table(const comparison *c, compare_entrant who, sit_material material,
                             sit_metric metric, const char *dir, sit_error *error) {
    const sit_rules *rules = &c->arguments->rules;
    sit_table *table = NULL;
    sit_status status = sit_table_find(c->tables[who], rules, material, metric, &table, error);
    if (status != SIT_OK)
        return status == SIT_MISSING ? SIT_OK : status;
    char link[SIT_PATH_BYTES];
    char *target = realpath(sit_table_path_of(table), NULL);
    status = sit_table_path(dir, rules, material, metric, link, error);
    if (status == SIT_OK && (!target || symlink(target, link) != 0))
        status = sit_fail(error, SIT_SYSTEM, "cannot make the link %s: %s", link, strerror(errno));
    free(target);
    sit_table_close(table);
    return status;
}

/* Links, and not a path list, since the entrant's tables may include the ending's own. */
static sit_status link_smaller(const comparison *c, const compare_making *how,
                               sit_material material, const char *dir, sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    char path[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
    snprintf(path, sizeof path, "%s/%s", dir, sit_rules_folder(&c->arguments->rules, folder));
    if (mkdir(dir, 0700) != 0 || mkdir(path, 0700) != 0)
        return sit_fail(error, SIT_SYSTEM, "cannot make %s: %s", path, strerror(errno));
    sit_plan plan = {0};
    sit_status status = sit_plan_make(&c->arguments->rules, &material, 1, 0, &plan, error);
    for (size_t i = 0; status == SIT_OK && i + 1 < plan.count; i++) {
        const compare_work smaller = {.material = plan.jobs[i].material};
        status = compare_need(c, how->who, &smaller,
                              how->metrics ? how->metrics : COMPARE_ALL_METRICS, error);
        for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
            status = link_table(c, how->who, smaller.material, metric, dir, error);
    }
    free(plan.jobs);
    return status;
}

/* Without the links. */
static double bytes_under(char *dir) {
    double bytes = 0;
    FTS *walk = fts_open((char *[]){dir, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry = NULL; walk && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            bytes += (double)entry->fts_statp->st_size;
    if (walk)
        fts_close(walk);
    return bytes;
}

sit_status compare_time_making(const comparison *c, const compare_making *how,
                               const compare_work *work, double costs[COSTS], sit_error *error) {
    char dir[SIT_PATH_BYTES];
    snprintf(dir, sizeof dir, "%s/timed", c->scratch);
    sit_status status = work->men ? SIT_OK : link_smaller(c, how, work->material, dir, error);
    if (status == SIT_OK)
        status = generate(c, how, dir, work, costs, error);
    costs[BYTES] = bytes_under(dir);
    return status == SIT_OK ? cli_remove_tree(dir, error) : status;
}
