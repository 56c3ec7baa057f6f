#include "tools/audit/missing_tables.h"

#include "tables/file/all_parts.h"
#include "tables/file/table.h"
#include "tools/cli/generation.h"

#include <stdlib.h>

static sit_status find_whole_or_in_parts(const char *path_list, const sit_rules *rules,
                                         sit_material material, sit_metric metric,
                                         sit_error *error) {
    sit_table *table = NULL;
    sit_status status = sit_table_find(path_list, rules, material, metric, &table, error);
    sit_table_close(table);
    if (status != SIT_MISSING)
        return status;
    bool has_all = false;
    status = sit_ask_if_all_parts(path_list, rules, material, metric, &has_all, error);
    return status == SIT_OK && !has_all ? SIT_MISSING : status;
}

sit_status audit_make_missing(const audit_request *request, const sit_rules *rules,
                              const sit_material *endings, size_t count, unsigned metrics,
                              sit_error *error) {
    sit_plan plan;
    sit_status status = sit_plan_make(rules, endings, count, metrics, &plan, error);
    if (status != SIT_OK)
        return status;
    sit_material *missing = calloc(plan.count + 1, sizeof *missing);
    size_t missing_count = 0;
    if (!missing)
        status = sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = 0; missing && i < plan.count && status == SIT_OK; i++) {
        for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++) {
            if (plan.jobs[i].metrics >> metric & 1)
                status = find_whole_or_in_parts(request->path_list, rules, plan.jobs[i].material,
                                                metric, error);
        }
        if (status == SIT_MISSING) {
            missing[missing_count++] = plan.jobs[i].material;
            status = SIT_OK;
        }
    }
    sit_generate_options options = {.dir = request->dir,
                                    .path_list = request->path_list,
                                    .rules = rules,
                                    .threads = request->threads};
    if (status == SIT_OK && missing_count)
        status = cli_generate(options, missing, missing_count, SIT_DEFAULT_METRICS, error);
    free(missing);
    free(plan.jobs);
    return status;
}
