#include "gen/parts/restorer.h"

#include "gen/machine/machine.h"
#include "gen/parts/solver.h"

#include <stdio.h>
#include <stdlib.h>

struct sit_restorer {
    sit_generate_options options;
    sit_page_store *pages;
    sit_score_room room;
    sit_part_files *files;
    sit_part_plan plan;
    sit_part_sources *sources; /* each part is one task */
    sit_need *needs;           /* by part; with no place if it leaves no side */
    const sit_part_scores **scores;
};

/* Returns through `any` whether some part leaves a side. */
static sit_status list_needs(sit_restorer *self, const sit_restorer_options *options, bool *any,
                             sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; i < 2 * options->count && status == SIT_OK; i++) {
        const sit_part *part = &options->parts[i / 2];
        bool leaves = false;
        status = sit_part_files_leave(self->files, part, SIT_DTM, i % 2, &leaves, error);
        if (leaves)
            self->needs[i / 2] =
                (sit_need){*part, i % 2, SIT_DTM, SIT_AS_FILED, &self->scores[i / 2]};
        *any |= leaves;
    }
    return status;
}

static sit_status open_sources(sit_restorer *self, const sit_restorer_options *options,
                               sit_error *error) {
    self->plan = (sit_part_plan){.options = &self->options, .wanted = 1U << SIT_DTM};
    sit_status status =
        sit_part_plan_make(&self->plan, self->files, options->parts, options->count, error);
    const sit_source_options sources = {
        &self->plan,
        self->files,
        {options->path_list, options->rules, &self->room, options->pool, NULL, NULL},
        false};
    if (status == SIT_OK && !(self->sources = sit_part_sources_new(&sources)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    for (size_t i = options->count; i-- > 0 && status == SIT_OK;)
        if (self->needs[i].place)
            status = sit_part_sources_expect(self->sources, &self->needs[i], i, error);
    return status;
}

sit_status sit_restorer_open(const sit_restorer_options *options, sit_restorer **restorer,
                             sit_error *error) {
    const sit_kernels *kernels = NULL;
    *restorer = NULL;
    sit_status status = sit_kernels_choose(NULL, &kernels, error);
    if (status != SIT_OK)
        return status;
    sit_restorer *self = *restorer = calloc(1, sizeof *self);
    if (!self)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    self->options =
        (sit_generate_options){.path_list = options->path_list, .rules = options->rules};
    self->pages = sit_page_store_new();
    sit_score_room_open(&self->room, kernels, self->pages, sit_default_budget() / 2);
    snprintf(self->room.work_path, sizeof self->room.work_path, "%s", options->work_path);
    self->needs = calloc(options->count + 1, sizeof *self->needs);
    self->scores = calloc(options->count + 1, sizeof(const sit_part_scores *));
    if (!self->pages || !self->needs || !self->scores)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    bool any = false;
    status = sit_part_files_open(&self->options, kernels, options->pool, &self->files, error);
    if (status == SIT_OK)
        status = list_needs(self, options, &any, error);
    return status == SIT_OK && any ? open_sources(self, options, error) : status;
}

void sit_restorer_close(sit_restorer *restorer) {
    if (!restorer)
        return;
    sit_part_sources_close(restorer->sources);
    sit_part_plan_free(&restorer->plan);
    sit_part_files_close(restorer->files);
    sit_score_room_close(&restorer->room);
    sit_page_store_free(restorer->pages);
    free(restorer->needs);
    free((void *)restorer->scores);
    free(restorer);
}

sit_status sit_restorer_take(sit_restorer *restorer, size_t first, size_t end, sit_error *error) {
    if (!restorer->sources)
        return SIT_OK;
    sit_part_sources_trim(restorer->sources, first, end,
                          sit_most_kept_bytes(&restorer->options, 0));
    sit_status status = SIT_OK;
    for (size_t i = first; i < end && status == SIT_OK; i++)
        if (restorer->needs[i].place)
            status = sit_part_sources_ask(restorer->sources, &restorer->needs[i], error);
    if (status == SIT_OK)
        status = sit_part_sources_load(restorer->sources, error);
    return status == SIT_OK ? sit_score_room_status(&restorer->room, error) : status;
}

const sit_part_scores *sit_restored_side(const sit_restorer *restorer, size_t number,
                                         sit_color side) {
    return restorer->needs[number].side == side ? restorer->scores[number] : NULL;
}
