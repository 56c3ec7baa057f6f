#include "gen/jobs/route.h"

#include "gen/parts/plan.h"
#include "tables/file/all_parts.h"

#include <unistd.h>

int sit_whole_men(const sit_generate_options *options) {
    return options->whole_men ? options->whole_men : SIT_WHOLE_MEN;
}

bool sit_suits_parts(const sit_rules *rules, sit_material material, int whole_men) {
    int men = sit_material_men(material);
    /* The endings that it leads to have fewer parts between them than it has. */
    return men > whole_men && sit_material_pawns(material) &&
           !sit_rules_promotion_changes_limit(rules, material) &&
           sit_least_parts(material) <= SIT_MAX_PLANNED_PARTS / 2;
}

/* Beside what a plan of parts would read, there may be a whole table that is damaged, or one that
 * is outdated and has the name that the parts would take. */
static sit_status ask_if_whole(const sit_generate_options *options, sit_material material,
                               bool *has_whole, sit_error *error) {
    bool has_other_file = false;
    bool has_parts = false;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++) {
        char path[SIT_PATH_BYTES];
        if (sit_table_path(options->dir, options->rules, material, metric, path, NULL) != SIT_OK ||
            access(path, F_OK) != 0)
            continue;
        bool of_parts = false;
        sit_status status = sit_ask_if_of_parts(path, &of_parts, error);
        if (status != SIT_OK)
            return status;
        *(of_parts ? &has_parts : &has_other_file) = true;
    }
    *has_whole =
        (has_other_file && !has_parts) ||
        sit_part_plan_takes_whole(
            &(sit_part_plan){.options = options, .whole_men = sit_whole_men(options)}, material);
    return SIT_OK;
}

/* Runs from positions can give any ending its last part. A finished table is kept in any form. */
static sit_status ask_if_finished_by_parts(const sit_generate_options *options, sit_job job,
                                           bool *finished, sit_error *error) {
    sit_status status = SIT_OK;
    *finished = sit_material_men(job.material) > sit_whole_men(options);
    for (sit_metric metric = 0; metric < SIT_METRICS && *finished; metric++)
        if (job.metrics >> metric & 1)
            status = sit_ask_if_all_parts(sit_read_dirs(options), options->rules, job.material,
                                          metric, finished, error);
    return status;
}

static sit_status route_alone(const sit_generate_options *options, sit_job job, bool *by_parts,
                              sit_error *error) {
    bool is_standard = options->form == SIT_FORM_STANDARD;
    sit_status status = SIT_OK;
    *by_parts =
        is_standard && sit_suits_parts(options->rules, job.material, sit_whole_men(options));
    if (!*by_parts && (is_standard || !options->recode))
        status = ask_if_finished_by_parts(options, job, by_parts, error);
    bool has_whole = false;
    if (*by_parts)
        status = ask_if_whole(options, job.material, &has_whole, error);
    *by_parts &= !has_whole;
    return status;
}

sit_status sit_route(const sit_generate_options *options, const sit_plan *plan, bool *by_parts,
                     sit_error *error) {
    for (size_t i = plan->count; i-- > 0;) {
        sit_material material = plan->jobs[i].material;
        sit_status status = route_alone(options, plan->jobs[i], &by_parts[i], error);
        if (status != SIT_OK)
            return status;
        for (size_t later = i + 1; later < plan->count && by_parts[i]; later++)
            by_parts[i] =
                by_parts[later] || !sit_material_leads_to(plan->jobs[later].material, material);
    }
    return SIT_OK;
}
