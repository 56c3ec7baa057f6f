#include "tools/cli/commands/commands.h"
#include "tools/generate/listing.h"
#include "tools/generate/mending.h"
#include "tools/generate/within.h"

#include <stdlib.h>

typedef struct {
    generate_request request;
    bool as_json;
    uint64_t free_disk_bytes; /* 0 for this machine's */
} planning;

static void report_nothing(void *context, const sit_run_report *report) {
    (void)context;
    (void)report;
}

static sit_status list(const planning *work, const sit_goal *goals, size_t count,
                       const sit_chooser *chooser, sit_error *error) {
    plan_listing listing = {&work->request, .run.tables = work->request.settings,
                            .chooser = chooser};
    sit_status status =
        sit_goal_run_prepare(&listing.run, goals, count, work->request.metrics, error);
    if (status == SIT_OK) {
        if (work->free_disk_bytes)
            listing.run.tables.forecast.free_disk_bytes = work->free_disk_bytes;
        cli_check_goal_memory(&listing.run, &listing.memory);
        cli_check_goal_disk(&listing.run, &listing.disk);
        if (work->as_json)
            status = listing_print_json(&listing, error);
        else
            listing_print_text(&listing);
    }
    /* A plan may be for another machine, so these are no failure. */
    fflush(stdout);
    if (listing.memory.status != SIT_OK)
        cli_fail(CLI_DONE, "%s", listing.memory.message);
    if (listing.disk.status != SIT_OK)
        cli_fail(CLI_DONE, "%s", listing.disk.message);
    sit_goal_run_free(&listing.run);
    return status;
}

static sit_status list_all(const planning *work, sit_error *error) {
    sit_goal *goals = request_goals(&work->request);
    sit_status status = goals ? list(work, goals, work->request.demand.count, NULL, error)
                              : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(goals);
    return status;
}

static sit_status list_choice(const planning *work, sit_error *error) {
    const generate_request *request = &work->request;
    sit_allowance allowance;
    sit_chooser chooser;
    sit_status status = sit_chooser_open(&chooser, &request->demand, &request->settings.options,
                                         request->metrics, error);
    if (status == SIT_OK)
        status = within_allowance(request, work->free_disk_bytes, &allowance, error);
    if (status == SIT_OK)
        status = sit_choose(&chooser, &allowance, error);
    if (status == SIT_OK)
        status = list(work, chooser.goals, chooser.count, &chooser, error);
    sit_chooser_close(&chooser);
    return status;
}

int plan_command(int argc, char **argv) {
    planning work = {.request.settings = {.only_plans = true, .on_report = report_nothing}};
    const cli_option options[] = {
        {"json", .help = "print one line of JSON", .flag = &work.as_json},
        {"cores", "N", "plan for a machine with N processors",
         .number = &work.request.settings.options.processors, .least = 1, .most = CLI_MAX_THREADS},
        {"disk", "SIZE", "plan for a machine with this much free disk",
         .bytes = &work.free_disk_bytes},
        {0},
    };
    const cli_spec spec = {
        .about = "Lists the tables and parts that generate would make with the same options, in\n"
                 "order, and what they will take. It makes nothing. Memory is a limit for whole\n"
                 "tables; the other figures are estimates.",
        .options = options};
    int exit_status = CLI_DONE;
    if (request_parse(argc, argv, spec, &work.request, &exit_status)) {
        sit_error error;
        sit_status status = mending_adjust(&work.request, false, &error);
        if (status == SIT_OK)
            status = request_is_limited(&work.request) ? list_choice(&work, &error)
                                                       : list_all(&work, &error);
        exit_status = status == SIT_OK ? work.request.input_status : cli_report(&error);
    }
    request_free(&work.request);
    return exit_status;
}
