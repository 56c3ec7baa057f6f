#include "tools/uci/tables.h"

#include "probe/inventory.h"
#include "tools/cli/generate_hint.h"

#include <stdlib.h>

/* What a user with no tables is told to make: it takes seconds. */
enum { FIRST_MEN = 4 };

uci_tables *uci_tables_new(const cli_arguments *arguments, uint64_t cache_bytes, sit_set *set) {
    uci_tables *tables = calloc(1, sizeof *tables);
    if (!tables)
        return NULL;
    tables->arguments = *arguments;
    snprintf(tables->rules_argument, SIT_PATH_BYTES, "%s", arguments->rules_argument);
    tables->arguments.rules_argument = tables->rules_argument;
    if (arguments->rules.file)
        tables->arguments.rules.file = tables->rules_argument;
    tables->cache_bytes = cache_bytes;
    tables->estimator = sit_estimator_new(SIT_BRIEF_NODES);
    tables->holders = 1;
    tables->set = set;
    tables->borrowed = set != NULL;
    pthread_mutex_init(&tables->lock, NULL);
    return tables;
}

uci_tables *uci_tables_hold(uci_tables *tables) {
    tables->holders++;
    return tables;
}

void uci_tables_release(uci_tables *tables) {
    if (!tables || --tables->holders)
        return;
    if (!tables->borrowed)
        sit_set_close(tables->set);
    sit_estimator_free(tables->estimator);
    pthread_mutex_destroy(&tables->lock);
    free(tables);
}

sit_status uci_tables_open(uci_tables *tables, sit_set **set, sit_error *error) {
    const cli_arguments *arguments = &tables->arguments;
    sit_status status = SIT_OK;
    pthread_mutex_lock(&tables->lock);
    bool was_open = tables->set != NULL;
    if (!was_open) {
        status = sit_set_open(arguments->path_list, &arguments->rules, tables->cache_bytes,
                              &tables->set, error);
        if (tables->set)
            tables->set->remember_misses = true;
    }
    *set = tables->set;
    pthread_mutex_unlock(&tables->lock);
    if (was_open)
        sit_set_refresh(*set);
    return status;
}

typedef struct {
    uci_job job;
    uci_tables *tables;
} survey;

static void remark_on_none(const cli_arguments *arguments, sit_set *set, uci_queue *out) {
    char hint[SIT_HINT_BYTES];
    char *command = cli_generate_men_command(arguments, FIRST_MEN);
    uci_queue_remark(out, "no tables of the rules %s in %s%s%s%s", set->rules.name, set->path,
                     sit_set_hint(set, hint), command ? "; to make some, run: " : "",
                     command ? command : "");
    free(command);
}

static sit_status remark_on_some(const sit_set *set, size_t endings, uci_queue *out,
                                 sit_error *error) {
    sit_job *missing = NULL;
    size_t count = 0;
    int men = set->most_men;
    sit_status status = sit_inventory_missing(set, men, &missing, &count, error);
    if (status != SIT_OK)
        return status;
    char lack[128] = "";
    char name[SIT_MATERIAL_NAME_BYTES];
    if (count)
        snprintf(lack, sizeof lack, "; of that size, files are missing for %zu, such as %s", count,
                 sit_material_name(missing[0].material, name));
    uci_queue_remark(out, "found %zu ending%s of up to %d men under the rules %s in %s%s", endings,
                     endings == 1 ? "" : "s", men, set->rules.name, set->path, lack);
    free(missing);
    return SIT_OK;
}

static bool make_survey(uci_job *job, uci_queue *out) {
    uci_tables *tables = ((survey *)job)->tables;
    sit_set *set = NULL;
    sit_job *present = NULL;
    size_t count = 0;
    sit_error error;
    sit_status status = uci_tables_open(tables, &set, &error);
    if (status == SIT_OK)
        status = sit_inventory_present(set, &present, &count, &error);
    free(present);
    if (status == SIT_OK && count)
        status = remark_on_some(set, count, out, &error);
    else if (status == SIT_OK)
        remark_on_none(&tables->arguments, set, out);
    if (status != SIT_OK)
        uci_queue_remark(out, "error: %s", error.message);
    return false;
}

static void end_survey(uci_job *job) { uci_tables_release(((survey *)job)->tables); }

uci_job *uci_tables_survey(uci_tables *tables, int wake) {
    survey *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (survey){{.task = make_survey, .clean_up = end_survey}, uci_tables_hold(tables)};
    return uci_job_start(&made->job, wake) ? &made->job : NULL;
}
