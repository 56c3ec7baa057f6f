#include "core/text.h"
#include "tables/file/survey.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static sit_status parse_checkpoint(const char *text, int *milliseconds, sit_error *error) {
    char *end = NULL;
    double seconds = strtod(text, &end);
    char excerpt[SIT_EXCERPT_BYTES];
    if (*sit_skip_blanks(end) || !(seconds >= 0.001 && seconds <= 1e6))
        return sit_fail(error, SIT_BAD_INPUT,
                        "--checkpoint takes seconds from 0.001 to 1000000, not '%s'",
                        sit_excerpt(text, strlen(text), excerpt));
    *milliseconds = (int)lround(seconds * 1000);
    return SIT_OK;
}

int generate_command(int argc, char **argv) {
    sit_run run = {0};
    const char *checkpoint_text = NULL;
    const char *metrics_text = NULL;
    bool both_sides = false;
    bool smallest = false;
    const cli_option options[] = {
        {"threads", "N",
         "use N threads (default: one for each processor,\nor as many as memory allows)",
         .number = &run.options.threads, .least = 1, .most = CLI_MAX_THREADS},
        {"memory", "SIZE",
         "use at most this much memory, such as 20G, and spill\n"
         "the rest to disk (default: 90% of what is available)",
         .bytes = &run.options.memory_bytes},
        {"checkpoint", "SECONDS", "save a long table's state this often (default: 480)",
         .text = &checkpoint_text},
        {"overcommit", .help = "start even if the machine seems short of memory or disk",
         .flag = &run.overcommit},
        {"metrics", "LIST", CLI_METRICS_HELP, .text = &metrics_text},
        {"repair",
         .help = "check every file that these endings have, and make\nthe damaged ones again",
         .flag = &run.repair},
        {"both-sides",
         .help = "store distances for both sides to move: over three\ntimes the bytes, but quick "
                 "root probes, for servers",
         .flag = &both_sides},
        {"smallest",
         .help = "spend more time for smaller files, which are slower\nto probe, for archives and "
                 "downloads",
         .flag = &smallest},
        {"recode",
         .help = "rewrite finished tables in the form asked for,\nwithout solving them again",
         .flag = &run.options.recode},
        {"isa", "NAME", "use avx512, avx2 or portable (default: the best there is)",
         .text = &run.options.isa},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... (--men N | MATERIAL...)",
        .about = "Makes the tables of some endings, and first those that they depend on.\n"
                 "Finished tables are kept, in whatever form, unless --recode is given.",
        .options = options,
        .writes_tables = true,
        .operands = CLI_ENDINGS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    char home[SIT_PATH_BYTES];
    run.options.dir = sit_survey_home(arguments.dir, &arguments.rules, home);
    run.options.path_list = arguments.path_list;
    run.options.rules = &arguments.rules;

    sit_error error;
    unsigned metrics = 0;
    sit_material *endings = NULL;
    size_t count = 0;
    sit_status status = cli_wanted(&arguments, metrics_text, &endings, &count, &metrics, &error);
    if (status == SIT_OK)
        status = cli_form(both_sides, smallest, &run.options.form, &error);
    if (status == SIT_OK && checkpoint_text)
        status = parse_checkpoint(checkpoint_text, &run.options.checkpoint_milliseconds, &error);
    if (status == SIT_OK)
        status = cli_run(run, endings, count, metrics, &error);
    free(endings);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}
