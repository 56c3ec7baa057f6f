#include "gen/machine/machine.h"
#include "gen/study/ending_stats.h"
#include "gen/study/quiet_stats.h"
#include "tables/file/survey.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/endings.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/options.h"
#include "tools/cli/progress.h"

#include <stdlib.h>

static const char *const sides[2] = {"white", "black"};

static void print_results(const json_t *ending) {
    static const char *const results[][2] = {{"win", "win"},
                                             {"cursed_win", "cursed win"},
                                             {"draw", "draw"},
                                             {"blessed_loss", "blessed loss"},
                                             {"loss", "loss"}};
    enum { RESULTS = sizeof results / sizeof *results };
    double counts[2][RESULTS];
    double totals[2] = {0};
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < RESULTS; i++)
            totals[side] += counts[side][i] = json_number_value(
                json_object_get(json_object_get(ending, sides[side]), results[i][0]));
    printf("  %-12s %23s %23s\n", "", "white to move", "black to move");
    for (int i = 0; i < RESULTS; i++) {
        printf("  %-12s", results[i][1]);
        for (int side = 0; side < 2; side++)
            printf(" %15.0f %6.2f%%", counts[side][i], 100 * counts[side][i] / totals[side]);
        putchar('\n');
    }
}

static void print_spoilers(const json_t *ending) {
    static const char *const limits[][2] = {{"spoiled_by_count", "the count"},
                                            {"spoiled_by_move_rule", "the move rule"}};
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < 2; i++) {
            const json_t *spoiled =
                json_object_get(json_object_get(ending, sides[side]), limits[i][0]);
            if (json_integer_value(spoiled))
                printf("  with %s to move, %s spoils %.0f\n", sides[side], limits[i][1],
                       json_number_value(spoiled));
            else if (json_is_null(spoiled) && i == 0)
                printf("  with %s to move, either limit may spoil a win; sitb audit says which\n",
                       sides[side]);
        }
}

static void print_count(const json_t *ending, const sit_rules *rules) {
    if (json_is_true(json_object_get(ending, "promotion_changes_limit")))
        puts("  the count starts with the lone king's move; a promotion before it changes the "
             "limit");
    else if (json_is_integer(json_object_get(ending, "count_limit")))
        puts("  the count starts with the lone king's move");
    else if (json_is_true(json_object_get(ending, "count_may_come")) &&
             !json_is_true(json_object_get(ending, "drawn_by_material")))
        printf("  no count yet: one starts when a lone king is to move against a counted force%s\n",
               rules->with_pawns ? "" : " with no pawn");
}

static void print_longest(const json_t *ending, const char *metric, const char *title) {
    static const char *const outcomes[][3] = {{"wins", "longest_win", "wins"},
                                              {"losses", "longest_loss", "loses"}};
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < 2; i++) {
            const json_t *distances = json_object_get(json_object_get(ending, sides[side]), metric);
            const json_t *pairs = json_object_get(distances, outcomes[i][0]);
            const json_t *last = json_array_get(pairs, json_array_size(pairs) - 1);
            if (last)
                printf("  longest %s, %s %-5s %4d plies  %s\n", title, sides[side], outcomes[i][2],
                       (int)json_integer_value(json_array_get(last, 0)),
                       json_string_value(json_object_get(distances, outcomes[i][1])));
        }
}

static void print_text(json_t *ending, const sit_rules *rules) {
    printf("%s under %s", json_string_value(json_object_get(ending, "material")),
           json_string_value(json_object_get(ending, "rules")));
    json_int_t limit_plies = json_integer_value(json_object_get(ending, "count_limit"));
    if (limit_plies)
        printf(", counted to %d moves", (int)limit_plies / 2);
    if (json_is_true(json_object_get(ending, "quiet")))
        fputs(", quiet positions only", stdout);
    puts(json_is_true(json_object_get(ending, "drawn_by_material")) ? ", drawn by material" : "");
    print_count(ending, rules);
    print_results(ending);
    print_spoilers(ending);
    print_longest(ending, "dtm", "DTM");
    print_longest(ending, "dtz", "DTZ");
    print_longest(ending, "dtr", "DTM in a running count");
    fputs("  files:", stdout);
    const char *metric = NULL;
    json_t *value = NULL;
    char size[32];
    json_object_foreach (json_object_get(ending, "bytes"), metric, value)
        printf("  %s %s", metric, cli_size(json_number_value(value), size));
    size_t i = 0;
    json_array_foreach (json_object_get(ending, "missing"), i, value)
        printf("  %s missing", json_string_value(value));
    puts("\n");
}

static sit_status keep_quiet(const cli_arguments *arguments, sit_material material, json_t *ending,
                             sit_error *error) {
    sit_set *set = NULL;
    sit_pool *pool = NULL;
    sit_status status = sit_set_open(arguments->path_list, &arguments->rules, 0, &set, error);
    if (status == SIT_OK)
        status = sit_pool_new(sit_default_threads(), NULL, &pool, error);
    if (status == SIT_OK)
        status = sit_stats_keep_quiet(set, pool, material, ending, error);
    sit_pool_free(pool);
    sit_set_close(set);
    return status;
}

static int print_ending(const cli_arguments *arguments, sit_material material, bool quiet,
                        bool as_json) {
    sit_error error;
    json_t *ending = NULL;
    sit_status status =
        ending_stats_json(arguments->path_list, &arguments->rules, material, &ending, &error);
    if (status == SIT_OK && quiet &&
        (status = keep_quiet(arguments, material, ending, &error)) != SIT_OK)
        json_decref(ending);
    if (status == SIT_MISSING) {
        char *command = cli_generate_command(arguments, material);
        char hint[SIT_HINT_BYTES];
        cli_fail(CLI_MISSING, "%s%s; make it with: %s", error.message,
                 sit_survey_hint(arguments->path_list, &arguments->rules, hint),
                 command ? command : "sitb generate");
        free(command);
        return CLI_MISSING;
    }
    if (status != SIT_OK)
        return cli_report(&error);
    if (as_json) {
        json_dumpf(ending, stdout, 0);
        putchar('\n');
    } else {
        print_text(ending, &arguments->rules);
    }
    json_decref(ending);
    return CLI_DONE;
}

int stats_command(int argc, char **argv) {
    bool as_json = false;
    bool quiet = false;
    const cli_option options[] = {
        {"json", .help = "print a line of JSON for each ending", .flag = &as_json},
        {"quiet", .help = "count only where nobody is in check and neither side could capture",
         .flag = &quiet},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... (--men N | MATERIAL...)",
        .about = "Counts the wins, draws and losses of some endings, and shows their longest wins.",
        .options = options,
        .operands = CLI_ENDINGS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    sit_error error;
    sit_material *endings = NULL;
    size_t count = 0;
    if (cli_endings(&arguments, &endings, &count, &error) != SIT_OK)
        return cli_report(&error);
    for (size_t i = 0; i < count; i++)
        exit_status =
            cli_merge_status(exit_status, print_ending(&arguments, endings[i], quiet, as_json));
    free(endings);
    return exit_status;
}
