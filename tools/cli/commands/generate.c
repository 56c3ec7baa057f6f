#include "tools/cli/commands/commands.h"
#include "tools/generate/mending.h"
#include "tools/generate/within.h"

#include <stdlib.h>

static sit_status make_all(const generate_request *request, cli_making *making, sit_error *error) {
    sit_goal *goals = request_goals(request);
    sit_status status =
        goals ? cli_make(making, goals, request->demand.count, request->metrics, error)
              : sit_fail(error, SIT_NO_MEMORY, "out of memory");
    free(goals);
    return status;
}

static int generate(generate_request *request, double started_seconds) {
    sit_error error;
    if (mending_adjust(request, true, &error) != SIT_OK)
        return cli_report(&error);
    cli_making making = {.settings = request->settings, .started_seconds = started_seconds};
    if (mending_make_first(request, &making, &error) != SIT_OK ||
        (request_is_limited(request) ? within_make(request, &making, &error)
                                     : make_all(request, &making, &error)) != SIT_OK)
        return cli_report(&error);
    cli_making_tell(&making);
    return request->input_status;
}

int generate_command(int argc, char **argv) {
    double started_seconds = cli_seconds();
    const cli_spec spec = {
        .about = "Makes the tables of some endings, and first those that they depend on. With\n"
                 "--from it makes only the parts of them that can follow a position. Finished\n"
                 "tables are kept, in whatever form, unless --recode is given.",
        .writes_tables = true};
    generate_request request = {0};
    int exit_status = CLI_DONE;
    if (request_parse(argc, argv, spec, &request, &exit_status))
        exit_status = generate(&request, started_seconds);
    request_free(&request);
    return exit_status;
}
