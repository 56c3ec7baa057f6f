#include "tools/review/unknown.h"

#include "gen/jobs/choice.h"
#include "gen/machine/machine.h"
#include "gen/parts/part_map.h"
#include "tools/answer/json.h"
#include "tools/cli/generate_hint.h"
#include "tools/cli/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* These keep the command short, and the planning quick. */
    MOST_ENDINGS_NAMED = 6,
    MOST_FILES_NAMED = 4,
    MOST_STEPS = 20000,
    MOST_NODES = 40000
};

sit_status unknown_add_game(sit_demand *all, const sit_demand *game, sit_error *error) {
    if (all->count > MOST_STEPS)
        return SIT_OK;
    sit_status status = SIT_OK;
    for (size_t i = 0; i < game->count; i++)
        for (uint32_t ply = 0; ply < game->stays[i].plies && status == SIT_OK; ply++)
            status = sit_demand_add(all, game->stays[i].goal, error);
    sit_demand_end_game(all);
    return status;
}

static sit_material ending_at(const sit_demand *unknown, size_t stay) {
    return sit_material_canonical(unknown->stays[stay].goal.part.material);
}

void unknown_put_endings(json_t **object, const sit_demand *unknown) {
    if (!unknown->count)
        return;
    json_t *names = json_array();
    sit_part_map met = {0};
    for (size_t i = 0; i < unknown->count; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        uint32_t known = met.count;
        int32_t number = sit_part_map_add(&met, &(sit_part){.material = ending_at(unknown, i)});
        if (number == SIT_NO_PART)
            json_append(&names, NULL);
        else if (met.count > known)
            json_append(&names, json_string(sit_material_name(ending_at(unknown, i), name)));
    }
    sit_part_map_free(&met);
    json_put(object, "missing", names);
}

static bool name_endings(const sit_demand *unknown, const sit_rules *rules,
                         missing_tables *missing) {
    for (size_t i = 0; i < unknown->count; i++)
        if (!missing_add_ending(missing, rules, ending_at(unknown, i)))
            return false;
    return missing->count <= MOST_ENDINGS_NAMED;
}

/* Whether the operands are few, and can be read again. */
static bool can_name_files(const cli_arguments *arguments) {
    for (int i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        struct stat file;
        if (!strcmp(path, "-") || !strncmp(path, "/dev/", 5) || stat(path, &file) != 0 ||
            !S_ISREG(file.st_mode))
            return false;
    }
    return arguments->operand_count <= MOST_FILES_NAMED;
}

static char *games_command(const cli_arguments *arguments, bool reads_input, const char *limit) {
    char *what = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&what, &length);
    if (!stream)
        return NULL;
    for (int i = 0; i < (reads_input ? 1 : arguments->operand_count); i++) {
        fputs("--from ", stream);
        cli_write_quoted(stream, reads_input ? "-" : arguments->operands[i]);
        fputc(' ', stream);
    }
    fprintf(stream, "--within %s", limit);
    char *command = fclose(stream) == 0 ? cli_generate_what_command(arguments, what) : NULL;
    free(what);
    return command;
}

/* With the shortest limit that gains anything. */
static review_advice advise_games(const sit_demand *unknown, const cli_arguments *arguments) {
    static const struct {
        double seconds;
        const char *text;
    } limits[] = {{SIT_GAMES_SECONDS, "10min"}, {3600, "1h"}, {36000, "10h"}};
    const sit_generate_options options = {
        .dir = arguments->dir, .path_list = arguments->path_list, .rules = &arguments->rules};
    review_advice found = {.reads_input = !can_name_files(arguments)};
    sit_chooser chooser;
    sit_error error;
    sit_status status = sit_chooser_open(&chooser, unknown, &options, SIT_DEFAULT_METRICS, &error);
    sit_allowance allowance = sit_allowance_of(sit_default_budget());
    allowance.most_nodes = MOST_NODES;
    for (size_t i = 0; i < sizeof limits / sizeof *limits && status == SIT_OK && !found.plies;
         i++) {
        allowance.most.seconds = limits[i].seconds;
        if ((status = sit_choose(&chooser, &allowance, &error)) != SIT_OK || !chooser.count)
            continue;
        found.plies = sit_chooser_coverage(&chooser, SIT_STAY_CHOSEN, NULL).plies;
        found.advice = (table_advice){games_command(arguments, found.reads_input, limits[i].text),
                                      {SIT_ESTIMATE_FULL,
                                       {chooser.tables.seconds + chooser.parts.seconds,
                                        chooser.tables.bytes + chooser.parts.bytes},
                                       .least_memory_bytes = chooser.least_memory_bytes}};
    }
    sit_chooser_close(&chooser);
    return found;
}

review_advice unknown_advise(const sit_demand *unknown, const cli_arguments *arguments) {
    missing_tables missing = {0};
    if (!unknown->count)
        return (review_advice){0};
    if (!name_endings(unknown, &arguments->rules, &missing))
        return advise_games(unknown, arguments);
    sit_estimator *estimator = sit_estimator_new(SIT_PATIENT_NODES);
    table_advice advice = advice_for_endings(estimator, arguments, &arguments->rules, &missing);
    sit_estimator_free(estimator);
    return (review_advice){.advice = advice};
}

void unknown_tell(const review_advice *advice) {
    if (!advice->advice.command)
        return;
    char aim[64] = "to make those";
    if (advice->plies)
        snprintf(aim, sizeof aim, "to judge some %" PRIu64 " more", advice->plies);
    char cost[ADVICE_WORDS_BYTES];
    advice_cost_words(&advice->advice.estimate, cost);
    cli_fail(CLI_DONE, "some plies are unknown for want of tables; %s%s%s, %s: %s", aim,
             *cost ? " in " : "", cost, advice->reads_input ? "pipe the same games into" : "run",
             advice->advice.command);
}
