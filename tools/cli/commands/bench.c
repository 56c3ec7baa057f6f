#include "tools/bench/bandwidth.h"
#include "tools/bench/ending.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/cli/scratch.h"

#include <stdlib.h>

static sit_status add_machine(const bench_settings *settings, json_t *report, sit_error *error) {
    sit_generator *generator = NULL;
    sit_status status = sit_generator_new(&settings->generate, &generator, error);
    if (status != SIT_OK)
        return status;
    json_object_set_new(report, "isa", json_string(sit_generator_isa(generator)));
    sit_generator_free(generator);
    json_t *timings = json_array();
    json_object_set_new(report, "memory_bandwidth", timings);
    for (int threads = 1; threads && status == SIT_OK;
         threads = bench_next_threads(threads, settings->generate.threads)) {
        double rate = 0;
        status = bench_bandwidth(threads, settings->milliseconds / 1000.0, &rate, error);
        json_array_append_new(timings,
                              json_pack("{si sf}", "threads", threads, "bytes_per_second", rate));
    }
    return status;
}

static int run_bench(const bench_settings *settings, const sit_material *endings, size_t count,
                     bool json) {
    json_t *report = json_pack("{ss si}", "rules", settings->generate.rules->name,
                               "sample_positions", settings->positions);
    sit_error error;
    sit_status status = add_machine(settings, report, &error);
    json_t *list = json_array();
    json_object_set_new(report, "endings", list);
    for (size_t i = 0; i < count && status == SIT_OK; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        fprintf(stderr, "[%zu/%zu] %s\n", i + 1, count, sit_material_name(endings[i], name));
        json_array_append_new(list, json_object());
        status = bench_ending(settings, endings[i], json_array_get(list, i), &error);
    }
    if (status == SIT_OK && json) {
        json_dumpf(report, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    } else if (status == SIT_OK) {
        bench_print(report);
    }
    json_decref(report);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}

int bench_command(int argc, char **argv) {
    bench_settings settings = {.generate.threads = sit_default_threads(),
                               .positions = BENCH_POSITIONS,
                               .milliseconds = 300};
    bool json = false;
    bool smallest = false;
    bool both_sides = false;
    const char *metrics_text = BENCH_METRICS;
    const cli_option options[] = {
        {"json", .help = "print JSON", .flag = &json},
        {"threads", "N", "try 1, 2, 4 and so on up to N threads (default: every processor)",
         .number = &settings.generate.threads, .least = 1, .most = CLI_MAX_THREADS},
        {"metrics", "LIST", "any of wdl,dtm,dtz,dth (default: " BENCH_METRICS ")",
         .text = &metrics_text},
        {"smallest", .help = "make the smallest files", .flag = &smallest},
        {"both-sides", .help = "store distances for both sides to move", .flag = &both_sides},
        {"isa", "NAME", "use avx512, avx2 or portable (default: the best there is)",
         .text = &settings.generate.isa},
        bench_positions_option(&settings.positions),
        {"milliseconds", "N", "time each kind of probe for at least so long (default: 300)",
         .number = &settings.milliseconds, .least = 1, .most = BENCH_MOST_MILLISECONDS},
        {0},
    };
    const cli_spec spec = {
        .usage = BENCH_USAGE,
        .about = "Measures generation and probing on this machine, by default on KRNvKR, KRRvKR\n"
                 "and KNNvKR.\n" BENCH_ABOUT_DIRECTORY,
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS,
        .default_rules = BENCH_RULES};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    if (smallest && both_sides)
        return cli_usage_error(&arguments, "give --smallest or --both-sides, not both");
    if (smallest || both_sides)
        settings.generate.form = smallest ? SIT_FORM_SMALLEST : SIT_FORM_BOTH_SIDES;
    char dir[SIT_PATH_BYTES];
    settings.generate.dir = dir;
    settings.generate.rules = &arguments.rules;

    sit_error error;
    sit_material *endings = NULL;
    size_t count = 0;
    if (cli_parse_metrics(metrics_text, &settings.metrics, &error) != SIT_OK ||
        bench_endings(&arguments, &endings, &count, &error) != SIT_OK)
        exit_status = cli_report(&error);
    else if (cli_enter_scratch(arguments.dir_given ? arguments.dir : NULL, dir, &exit_status))
        exit_status = run_bench(&settings, endings, count, json);
    free(endings);
    return exit_status;
}
