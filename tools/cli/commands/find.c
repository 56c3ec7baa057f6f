#include "core/text.h"
#include "gen/machine/machine.h"
#include "tables/file/survey.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/found.h"
#include "tools/cli/generation.h"
#include "tools/cli/progress.h"
#include "tools/cli/scratch.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define KINDS "zugzwang, only-move, only-promotion, spoiled, longest or detour"
#define RESULTS "win, cursed-win, draw, blessed-loss and loss"

typedef struct {
    bool count, as_pgn;
    int limit; /* 0 for none */
    int threads;
    int margin; /* the longest to look for, or -1 if none is given */
    const char *to_move, *results;
    sit_search search;

    /* While it runs. */
    char scratch[SIT_PATH_BYTES];
    cli_progress progress;
    size_t ending, endings;
    char name[SIT_MATERIAL_NAME_BYTES];
    found_writer writer;
    uint64_t written;
} finding;

static sit_status write_position(void *context, const sit_position *position, bool *enough,
                                 sit_error *error) {
    finding *job = context;
    cli_progress_clear(&job->progress);
    sit_status status = found_write(&job->writer, position, error);
    *enough = ++job->written == (uint64_t)job->limit || ferror(stdout);
    return status;
}

static void show_progress(void *context, double done) {
    finding *job = context;
    cli_progress_update(&job->progress, ((double)job->ending + done) / (double)job->endings,
                        "searching %s", job->name);
}

static int report_missing(const cli_arguments *arguments, const finding *job, sit_material material,
                          const sit_error *error) {
    cli_arguments unlimited = *arguments;
    unlimited.rules_argument = "unlimited";
    char *command = cli_generate_command(arguments, material);
    char *more = job->search.unlimited ? cli_generate_command(&unlimited, material) : NULL;
    char hint[SIT_HINT_BYTES];
    sit_survey_hint(arguments->path_list, &arguments->rules, hint);
    cli_fail(CLI_MISSING, "%s%s; make it with: %s%s%s", error->message,
             strstr(error->message, hint) ? "" : hint, command ? command : "sitb generate",
             more ? " && " : "", more ? more : "");
    free(command);
    free(more);
    return CLI_MISSING;
}

/* Each longer move rule takes a solve, which above five men is no longer a matter of seconds. */
static int longest_margin(const finding *job, sit_material material) {
    if (job->margin >= 0)
        return job->margin;
    return sit_material_men(material) <= 5 ? SIT_MAX_LIMIT_MOVES : 0;
}

/* A count is printed only if it is whole. */
static int search_endings(const cli_arguments *arguments, finding *job,
                          const sit_material *endings) {
    int exit_status = CLI_DONE;
    uint64_t total = 0;
    job->progress = cli_progress_start();
    for (; job->ending < job->endings && !ferror(stdout); job->ending++) {
        sit_material_name(endings[job->ending], job->name);
        job->writer = (found_writer){.out = stdout,
                                     .search = &job->search,
                                     .as_pgn = job->as_pgn,
                                     .rule_margins = {&arguments->rules, job->scratch, job->threads,
                                                      longest_margin(job, endings[job->ending]),
                                                      &job->progress, NULL}};
        uint64_t placements = 0;
        sit_error error;
        sit_status status = sit_search_run(&job->search, endings[job->ending], &placements, &error);
        cli_progress_clear(&job->progress);
        found_writer_close(&job->writer);
        total += placements;
        if (status != SIT_OK)
            exit_status = cli_merge_status(
                exit_status, status == SIT_MISSING
                                 ? report_missing(arguments, job, endings[job->ending], &error)
                                 : cli_report(&error));
        if (job->limit && job->written == (uint64_t)job->limit)
            break;
    }
    if (job->count && exit_status == CLI_DONE)
        printf("%" PRIu64 "\n", total);
    return exit_status;
}

static int run(const cli_arguments *arguments, finding *job) {
    sit_search *search = &job->search;
    search->on_position = job->count ? NULL : write_position;
    search->on_progress = show_progress;
    search->context = job;
    sit_error error;
    sit_material *endings = NULL;
    sit_status status = cli_endings(arguments, &endings, &job->endings, &error);
    if (status == SIT_OK)
        status = sit_set_open(arguments->path_list, &arguments->rules, 0, &search->set, &error);
    if (status == SIT_OK && search->kind == SIT_DETOUR)
        status = sit_set_open(arguments->path_list, sit_rules_builtin("unlimited"), 0,
                              &search->unlimited, &error);
    if (status == SIT_OK)
        status = sit_pool_new(job->threads ? job->threads : sit_default_threads(), NULL,
                              &search->pool, &error);
    int exit_status =
        status == SIT_OK ? search_endings(arguments, job, endings) : cli_report(&error);
    sit_pool_free(search->pool);
    sit_set_close(search->unlimited);
    sit_set_close(search->set);
    free(endings);
    return exit_status;
}

/* In any letter case, and with '_' for '-'. */
static bool is_word(const char *text, size_t length, const char *word) {
    size_t at = 0;
    while (at < length && (text[at] == '_' ? '-' : sit_lower(text[at])) == word[at])
        at++;
    return at == length && !word[at];
}

static bool read_kind(const char *text, sit_search_kind *kind) {
    for (*kind = 0; *kind < SIT_SEARCH_KINDS; ++*kind)
        if (is_word(text, strlen(text), sit_search_kind_name(*kind)))
            return true;
    return false;
}

static bool read_to_move(const char *text, bool to_move[2]) {
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        to_move[side] = !text || is_word(text, strlen(text), sit_color_name(side)) ||
                        is_word(text, strlen(text), side == SIT_WHITE ? "w" : "b");
    return to_move[SIT_WHITE] || to_move[SIT_BLACK];
}

static bool read_results(const char *text, unsigned *results) {
    *results = text ? 0 : SIT_EVERY_RESULT;
    for (size_t length = 0; text && *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ", ");
        sit_stored_result result = 0;
        while (!is_word(text, length, sit_stored_result_name(result)))
            if (++result == SIT_STORED_RESULTS)
                return false;
        *results |= 1U << result;
    }
    return *results;
}

/* The cause, if the command line will not do. */
static const char *settle(cli_arguments *arguments, finding *job) {
    sit_search *search = &job->search;
    if (!arguments->operand_count || !read_kind(arguments->operands[0], &search->kind))
        return "name the kind of position first: " KINDS;
    arguments->operands++;
    if (!--arguments->operand_count)
        return "name an ending after the kind, such as KSFvK";
    if (job->count && (job->limit || job->as_pgn))
        return "--count prints only a number, so it goes with neither --limit nor --pgn";
    if (!read_to_move(job->to_move, search->to_move))
        return "--to-move takes white or black";
    if (!read_results(job->results, &search->results))
        return "--result takes a list of " RESULTS;
    search->by_distance = search->least_plies >= 0 || search->most_plies >= 0;
    search->least_plies = search->least_plies < 0 ? 0 : search->least_plies;
    search->most_plies = search->most_plies < 0 ? SIT_MAX_PLIES : search->most_plies;
    return search->least_plies > search->most_plies ? "--min-dtm is above --max-dtm" : NULL;
}

int find_command(int argc, char **argv) {
    finding job = {.margin = -1, .search = {.least_plies = -1, .most_plies = -1}};
    const cli_option options[] = {
        {"count", .help = "print only the number of placements, twins included",
         .flag = &job.count},
        {"limit", "N", "stop after N positions", .number = &job.limit, .least = 1, .most = INT_MAX},
        {"pgn", .help = "print each as a game, with its solution", .flag = &job.as_pgn},
        {"to-move", "SIDE", "only with white, or black, to move", .text = &job.to_move},
        {"result", "LIST", "only these results for the side to move, of\n" RESULTS,
         .text = &job.results},
        {"min-dtm", "PLIES", "only with a DTM of at least this", .number = &job.search.least_plies,
         .most = SIT_MAX_PLIES},
        {"max-dtm", "PLIES", "only with a DTM of at most this", .number = &job.search.most_plies,
         .most = SIT_MAX_PLIES},
        {"quiet", .help = "only where nobody is in check and neither side could capture",
         .flag = &job.search.quiet},
        {"margin", "MOVES",
         "try a move rule up to so much longer, to say by how\nlittle it spoils (default: any, or "
         "above five men 0)",
         .number = &job.margin, .most = SIT_MAX_LIMIT_MOVES},
        {"threads", "N", "use N threads (default: one for each processor)", .number = &job.threads,
         .least = 1, .most = CLI_MAX_THREADS},
        {0},
    };
    const cli_spec spec = {
        .usage = "KIND [OPTION]... MATERIAL...",
        .about = "Lists the positions of a kind as EPD, at fresh clocks and without symmetric "
                 "twins.\n\n"
                 "  zugzwang        each side would do better if the other had the move\n"
                 "  only-move       a win or a draw that just one of several moves keeps\n"
                 "  only-promotion  a win that just one move keeps, one of several promotions\n"
                 "  spoiled         a forced mate that the count or the move rule makes a draw\n"
                 "  longest         the greatest DTM\n"
                 "  detour          a win that the fastest mate with no limits lets slip",
        .options = options,
        .operands = CLI_ANY_OPERANDS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    const char *cause = settle(&arguments, &job);
    if (cause)
        return cli_usage_error(&arguments, "%s", cause);
    bool may_solve = job.search.kind == SIT_SPOILED && !job.count && job.margin &&
                     arguments.rules.move_rule_plies;
    return !may_solve || cli_enter_scratch(NULL, job.scratch, &exit_status) ? run(&arguments, &job)
                                                                            : exit_status;
}
