#include "tools/generate/mending.h"

#include "gen/jobs/route.h"
#include "tables/file/all_parts.h"
#include "tools/cli/endings.h"

#include <stdlib.h>

static sit_status add_goal(sit_demand *demand, sit_goal goal, sit_error *error) {
    sit_status status = sit_demand_add(demand, goal, error);
    sit_demand_end_game(demand);
    return status;
}

static bool leads_to(const sit_goal *goal, sit_material ending) {
    sit_material material = sit_material_canonical(goal->part.material);
    return sit_material_equal(material, ending) || sit_material_leads_to(material, ending);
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
        if (in_parts && leads_to(goal, ending->material))
            return true;
    }
    return false;
}

static sit_status salvage(generate_request *request, sit_stocked_ending *ending, bool may_write,
                          sit_error *error) {
    sit_generate_options *options = &request->settings.options;
    request->metrics |= ending->broken;
    sit_status status = may_write ? sit_salvage_parts(options, ending->material, error) : SIT_OK;
    for (sit_metric metric = 0; metric < SIT_METRICS && status == SIT_OK; metric++)
        for (const sit_stocked_file *file = ending->files[metric]; file; file = file->next)
            if (!file->file)
                fprintf(
                    stderr,
                    may_write
                        ? "%s was damaged or misnamed, and now has the parts that could be saved.\n"
                        : "%s does not open, and is to keep the parts that can be saved.\n",
                    file->place.path);
    if (may_write)
        return status;
    options->salvaged = &request->damage.stock;
    return sit_salvage_in_memory(options->rules, ending, error);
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

/* Even where a new ending would be whole. */
static void keep_as_parts(generate_request *request, sit_material material) {
    int men = sit_material_men(material);
    if (men <= sit_whole_men(&request->settings.options))
        request->settings.options.whole_men = men - 1;
}

static sit_status repair(generate_request *request, sit_part_stock *stock, bool may_write,
                         sit_error *error) {
    sit_status status = SIT_OK;
    bool salvaged = false;
    for (sit_stocked_ending *own = stock->endings; own && status == SIT_OK; own = own->next)
        if (own->broken && is_concerned(request, stock, own)) {
            salvaged = true;
            status = salvage(request, own, may_write, error);
        }
    if (status == SIT_OK && salvaged && may_write) {
        sit_stock_close(stock);
        status = sit_stock_survey(stock, error);
    }
    for (const sit_stocked_ending *own = stock->endings; own && status == SIT_OK; own = own->next)
        if (is_concerned(request, stock, own)) {
            status = find_damage(request, own, error);
            keep_as_parts(request, own->material);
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

/* Only a whole table has forms, so one is solved for an ending that has all its parts. */
static sit_status ask_if_solved_again(const generate_request *request, sit_material material,
                                      bool *solved, sit_error *error) {
    const sit_generate_options *options = &request->settings.options;
    *solved = false;
    if (request->settings.repair || options->form == SIT_FORM_STANDARD ||
        sit_material_men(material) > SIT_MAX_TABLE_MEN)
        return SIT_OK;
    return sit_ask_if_all_parts(sit_read_dirs(options), options->rules, material, SIT_WDL, solved,
                                error);
}

static sit_status narrow_goal(generate_request *request, sit_part_stock *stock, sit_goal goal,
                              sit_error *error) {
    const sit_stocked_ending *ending = NULL;
    sit_status status = sit_stock_ending(stock, goal.part.material, &ending, error);
    if (status != SIT_OK)
        return status;
    bool whole = !sit_has_files_of_parts(ending) || request->arguments.men;
    if (!whole &&
        (status = ask_if_solved_again(request, ending->material, &whole, error)) != SIT_OK)
        return status;
    if (whole)
        return (status = cli_check_table_men(goal.part.material, error)) == SIT_OK
                   ? add_goal(&request->demand, goal, error)
                   : status;
    /* Else a file that does not open would pass for one with no parts. */
    for (sit_metric metric = 0; metric < SIT_METRICS; metric++)
        for (const sit_stocked_file *file = ending->files[metric]; file; file = file->next)
            if (!file->file)
                return (*error = file->fault).status;
    char name[SIT_MATERIAL_NAME_BYTES];
    fprintf(stderr, "%s is there in parts, and %s adds no others.\n",
            sit_material_name(ending->material, name),
            request->settings.repair ? "--repair" : "--recode");
    keep_as_parts(request, ending->material);
    return add_held_parts(&request->demand, ending, error);
}

static sit_status narrow_endings(generate_request *request, sit_part_stock *stock,
                                 sit_error *error) {
    sit_demand named = request->demand;
    request->demand = (sit_demand){0};
    sit_status status = SIT_OK;
    for (size_t i = 0; i < named.count && status == SIT_OK; i++)
        status = narrow_goal(request, stock, named.stays[i].goal, error);
    free(named.stays);
    return status;
}

static void tell_of_recoding(const generate_request *request, const sit_part_stock *stock) {
    bool has_form = request->settings.options.form != SIT_FORM_STANDARD;
    size_t left = 0;
    for (const sit_stocked_ending *own = stock->endings; own; own = own->next) {
        bool reached = false;
        bool solved = false;
        for (size_t i = 0; i < request->demand.count && sit_has_files_of_parts(own); i++) {
            const sit_goal *goal = &request->demand.stays[i].goal;
            bool leads = leads_to(goal, own->material);
            reached |= leads;
            solved |= leads && goal->whole && has_form;
        }
        char name[SIT_MATERIAL_NAME_BYTES];
        if (solved)
            fprintf(
                stderr,
                "%s is in parts, which have one form, so it is solved again as a whole table.\n",
                sit_material_name(own->material, name));
        left += reached && !solved;
    }
    if (left)
        fprintf(stderr,
                "Files of parts have one form, so --recode leaves those of %zu ending%s as "
                "they are.\n",
                left, left == 1 ? "" : "s");
}

sit_status mending_adjust(generate_request *request, bool may_write, sit_error *error) {
    if (!request_mends(request))
        return SIT_OK;
    const sit_generate_options *options = &request->settings.options;
    sit_part_stock *stock = &request->damage.stock;
    *stock = (sit_part_stock){sit_read_dirs(options), options->rules, NULL};
    sit_status status = sit_stock_survey(stock, error);
    if (status == SIT_OK && request->settings.repair)
        status = repair(request, stock, may_write, error);
    if (status == SIT_OK && request->of_endings)
        status = narrow_endings(request, stock, error);
    if (status == SIT_OK && options->recode)
        tell_of_recoding(request, stock);
    const sit_part_map *damaged = &request->damage.parts;
    for (uint32_t i = 0; i < damaged->count && status == SIT_OK; i++)
        status = add_goal(&request->demand, (sit_goal){.part = damaged->parts[i]}, error);
    if (!options->salvaged)
        sit_stock_close(stock);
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
