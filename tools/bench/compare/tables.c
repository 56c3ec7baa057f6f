#include "tools/bench/compare/tables.h"

#include "gen/jobs/plan.h"
#include "tables/file/table.h"
#include "tools/bench/compare/programs.h"
#include "tools/bench/work.h"
#include "tools/cli/scratch.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sit_status generate(compare_entrant who, const char *dir, sit_material material,
                           double values[COMPARE_MEASURES], sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    const char *const argv[] = {COMPARE_SITB,
                                "generate",
                                "--dir",
                                dir,
                                "--rules",
                                BENCH_RULES,
                                "--metrics",
                                BENCH_METRICS,
                                "--threads",
                                who == OUR_ONE_THREAD_MAKING ? "1" : "2",
                                sit_material_name(material, name),
                                who == OUR_SMALLEST_MAKING ? "--smallest" : NULL,
                                NULL};
    return compare_run(argv, NULL, values, error);
}

sit_status compare_need(const comparison *c, sit_material material, sit_error *error) {
    double values[COMPARE_MEASURES];
    return generate(OUR_MAKING, c->tables, material, values, error);
}

static sit_status link_table(const comparison *c, sit_material material, sit_metric metric,
                             const char *dir, sit_error *error) {
    sit_table *table = NULL;
    sit_status status = sit_table_find(c->tables, c->rules, material, metric, &table, error);
    if (status != SIT_OK)
        return status == SIT_MISSING ? SIT_OK : status;
    char link[SIT_PATH_BYTES];
    char *target = realpath(sit_table_path_of(table), NULL);
    status = sit_table_path(dir, c->rules, material, metric, link, error);
    if (status == SIT_OK && (!target || symlink(target, link) != 0))
        status = sit_fail(error, SIT_SYSTEM, "cannot make the link %s: %s", link, strerror(errno));
    free(target);
    sit_table_close(table);
    return status;
}

/* Links, and not a path list, since the kept tables may include the ending's own. */
static sit_status link_smaller(const comparison *c, sit_material material, const char *dir,
                               sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    char path[SIT_PATH_BYTES + SIT_FOLDER_BYTES];
    snprintf(path, sizeof path, "%s/%s", dir, sit_rules_folder(c->rules, folder));
    if (mkdir(dir, 0700) != 0 || mkdir(path, 0700) != 0)
        return sit_fail(error, SIT_SYSTEM, "cannot make %s: %s", path, strerror(errno));
    sit_plan plan = {0};
    sit_status status = sit_plan_make(c->rules, &material, 1, 0, &plan, error);
    for (size_t i = 0; status == SIT_OK && i + 1 < plan.count; i++) {
        status = compare_need(c, plan.jobs[i].material, error);
        for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
            status = link_table(c, plan.jobs[i].material, metric, dir, error);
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

sit_status compare_time_making(const comparison *c, compare_entrant who, sit_material material,
                               double values[COMPARE_MEASURES], sit_error *error) {
    char dir[SIT_PATH_BYTES];
    snprintf(dir, sizeof dir, "%s/timed", c->scratch);
    sit_status status = link_smaller(c, material, dir, error);
    if (status == SIT_OK)
        status = generate(who, dir, material, values, error);
    values[FILE_BYTES] = bytes_under(dir);
    return status == SIT_OK ? cli_remove_tree(dir, error) : status;
}
