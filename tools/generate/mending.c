#include "tools/generate/mending.h"

#include "gen/jobs/route.h"
#include "tools/cli/endings.h"

#include <stdlib.h>

static sit_status add_goal(sit_demand *demand, sit_goal goal, sit_error *error) {
    sit_status status = sit_demand_add(demand, goal, error);
    sit_demand_end_game(demand);
    return status;
}

/* Whether the request's parts may lead to an ending. */
static bool is_concerned(const generate_request *request, sit_part_stock *stock,
                         const sit_stocked_ending *ending) {
    for (size_t i = 0; i < request->demand.count && sit_has_files_of_parts(ending); i++) {
        const sit_goal *goal = &request->demand.stays[i].goal;
        bool in_parts = !goal->whole || sit_suits_parts(stock->rules, goal->part.material,
                                                        sit_whole_men(&request->settings.options));
        for (const sit_stocked_ending *own = stock->endings; own && !in_parts; own = own->next)
            in_parts = sit_material_equal(own->material, goal->part.material) &&
                       sit_has_files_of_parts(own);
        sit_material material = sit_material_canonical(goal->part.material);
        if (in_parts && (sit_material_equal(material, ending->material) ||
                         sit_material_leads_to(material, ending->material)))
            return true;
    }
    return false;
}

static sit_status salvage(generate_request *request, const sit_stocked_ending *ending,
                          bool may_write, sit_error *error) {
    const sit_stocked_file *first = NULL;
    for (sit_metric metric = SIT_METRICS; metric-- > 0;)
        for (const sit_stocked_file *file = ending->files[metric]; file; file = file->next)
            first = file->file ? first : file;
    if (first && !may_write)
        return (*error = first->fault).status;
    request->metrics |= ending->broken;
    sit_status status = sit_salvage_parts(&request->settings.options, ending->material, error);
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        for (const sit_stocked_file *file = ending->files[metric]; file; file = file->next)
            if (!file->file)
                fprintf(stderr,
                        "%s was damaged or misnamed, and now has the parts that could be "
                        "saved.\n",
                        file->place.path);
    return status;
}

static sit_status find_damage(generate_request *request, const sit_stocked_ending *ending,
                              sit_error *error) {
    sit_status status = SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        for (const sit_stocked_file *file = ending->files[metric]; file && status == SIT_OK;
             file = file->next) {
            size_t found = 0;
            status = file->file
                         ? sit_part_damage_find(&request->damage, ending, file, &found, error)
                         : (*error = file->fault).status;
            request->metrics |= (unsigned)(found > 0) << metric;
            if (found)
                fprintf(stderr, "%s has %zu damaged part%s, to be made again.\n", file->place.path,
                        found, found == 1 ? "" : "s");
        }
    return status;
}

static sit_status repair(generate_request *request, sit_part_stock *stock, bool may_write,
                         sit_error *error) {
    sit_status status = SIT_OK;
    bool salvaged = false;
    for (const sit_stocked_ending *own = stock->endings; own && status == SIT_OK; own = own->next)
        if (own->broken && is_concerned(request, stock, own)) {
            salvaged = true;
            status = salvage(request, own, may_write, error);
        }
    if (status == SIT_OK && salvaged) {
        sit_stock_close(stock);
        status = sit_stock_survey(stock, error);
    }
    for (const sit_stocked_ending *own = stock->endings; own && status == SIT_OK; own = own->next)
        if (is_concerned(request, stock, own)) {
            status = find_damage(request, own, error);
            /* Parts are mended as parts, even where a new ending would be whole. */
            int men = sit_material_men(own->material);
            if (men <= sit_whole_men(&request->settings.options))
                request->settings.options.whole_men = men - 1;
        }
    request->settings.damaged_parts = &request->damage;
    return status;
}

static sit_status add_held_parts(sit_demand *demand, const sit_stocked_ending *ending,
                                 sit_error *error) {
    sit_buffer held = {0};
    sit_status status = sit_stock_list(ending, &held, error);
    const sit_part *parts = (const sit_part *)held.data;
    for (size_t i = 0; i < held.size / sizeof *parts && status == SIT_OK; i++)
        status = add_goal(demand, (sit_goal){.part = parts[i]}, error);
    free(held.data);
    return status;
}

/* --recode completes an ending that is made by parts, or makes it whole if a form is asked for. */
static bool is_recoded_as_table(const generate_request *request, sit_material material) {
    const sit_generate_options *options = &request->settings.options;
    return request->of_endings && options->recode && !request->settings.repair &&
           sit_material_men(material) <= SIT_MAX_TABLE_MEN &&
           sit_suits_parts(options->rules, material, sit_whole_men(options));
}

static sit_status narrow_endings(generate_request *request, sit_part_stock *stock,
                                 sit_error *error) {
    sit_demand named = request->demand;
    request->demand = (sit_demand){0};
    sit_status status = SIT_OK;
    for (size_t i = 0; i < named.count && status == SIT_OK; i++) {
        sit_goal goal = named.stays[i].goal;
        const sit_stocked_ending *ending = NULL;
        char name[SIT_MATERIAL_NAME_BYTES];
        if ((status = sit_stock_ending(stock, goal.part.material, &ending, error)) != SIT_OK)
            break;
        if (!sit_has_files_of_parts(ending) || is_recoded_as_table(request, ending->material) ||
            (request->arguments.men && !request->settings.options.recode)) {
            status = cli_check_table_men(goal.part.material, error);
            if (status == SIT_OK)
                status = add_goal(&request->demand, goal, error);
        } else if (request->settings.repair) {
            fprintf(stderr, "%s is there in parts, and --repair adds no others.\n",
                    sit_material_name(ending->material, name));
            status = add_held_parts(&request->demand, ending, error);
        }
    }
    free(named.stays);
    return status;
}

sit_status mending_adjust(generate_request *request, bool may_write, sit_error *error) {
    if (!request_mends(request))
        return SIT_OK;
    const sit_generate_options *options = &request->settings.options;
    sit_part_stock stock = {sit_read_dirs(options), options->rules, NULL};
    sit_status status = sit_stock_survey(&stock, error);
    size_t unrecoded = 0;
    for (const sit_stocked_ending *own = stock.endings; own && options->recode; own = own->next)
        unrecoded +=
            is_concerned(request, &stock, own) && !is_recoded_as_table(request, own->material);
    if (unrecoded)
        fprintf(stderr,
                "Files of parts have one form, so --recode leaves those of %zu ending%s as "
                "they are.\n",
                unrecoded, unrecoded == 1 ? "" : "s");
    if (status == SIT_OK && request->settings.repair)
        status = repair(request, &stock, may_write, error);
    if (status == SIT_OK && request->of_endings)
        status = narrow_endings(request, &stock, error);
    const sit_part_map *damaged = &request->damage.parts;
    for (uint32_t i = 0; i < damaged->count && status == SIT_OK; i++)
        status = add_goal(&request->demand, (sit_goal){.part = damaged->parts[i]}, error);
    sit_stock_close(&stock);
    return status;
}

sit_status mending_make_first(const generate_request *request, cli_making *making,
                              sit_error *error) {
    const sit_demand *demand = &request->demand;
    size_t damaged = request->damage.parts.count;
    bool any_whole = false;
    for (size_t i = 0; i < demand->count; i++)
        any_whole |= demand->stays[i].goal.whole;
    if (!damaged || !any_whole)
        return SIT_OK;
    sit_goal *goals = request_goals(request);
    if (!goals)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_status status =
        cli_make(making, goals + demand->count - damaged, damaged, request->metrics, error);
    free(goals);
    making->settings.damaged_parts = NULL;
    return status;
}
