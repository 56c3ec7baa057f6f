/* sitb review: games in, verdicts out. */
#include "tables/os/disk.h"
#include "tools/answer/json.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/directories.h"
#include "tools/cli/options.h"
#include "tools/pgn/reader.h"
#include "tools/review/annotate.h"
#include "tools/review/comparison_report.h"
#include "tools/review/puzzles.h"
#include "tools/review/review_json.h"
#include "tools/review/summary.h"
#include "tools/review/unknown.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* All that --against adds. */
typedef struct {
    cli_arguments arguments; /* with the other rules */
    game_comparer comparer;
    game_comparison comparison;
    comparison_report report;
    sit_demand unknown;
} other_rules;

typedef struct {
    cli_arguments arguments;
    bool json;
    bool only_summary;
    bool puzzles;
    other_rules *against; /* or NULL */
    sit_set *set;
    const char *file; /* for messages */
    unsigned long long games;
    bool output_closed;
    game_record record;
    game_review review;
    review_summary summary;
    sit_demand unknown;
} review_run;

static bool prints_the_games(const review_run *run) {
    return !run->json && !run->only_summary && !run->puzzles && !run->against;
}

/* Prints what stands for a game that has no review, with the reason under `key` in JSON. */
static void pass_over(const review_run *run, const pgn_game *game, const char *key,
                      const char *reason) {
    if (run->only_summary)
        return;
    if (run->json)
        json_print_line(
            json_pack("{sI so}", "game", (json_int_t)run->games, key, text_json(reason)), NULL);
    else if (prints_the_games(run))
        annotate_nothing(stdout, game);
}

static int fail_game(review_run *run, const pgn_game *game, const sit_error *error) {
    sit_error told = cli_with_remedy(error);
    run->summary.totals[SUMMARY_FAILED]++;
    pass_over(run, game, "error", told.message);
    return cli_fail(cli_exit_status(told.status), "%s: game %llu: %s", run->file, run->games,
                    told.message);
}

static sit_status compare(review_run *run, const pgn_game *game, sit_error *error) {
    other_rules *other = run->against;
    sit_status status = comparison_make(&other->comparer, game, &run->record, &run->review,
                                        &other->comparison, error);
    if (status == SIT_OK && other->comparison.verdict == COMPARISON_OPEN)
        status = unknown_add_game(&other->unknown, &other->comparer.review.unknown, error);
    if (status == SIT_OK)
        comparison_add(&other->report, &other->comparison);
    return status;
}

static sit_status print_game(const review_run *run, const pgn_game *game, sit_error *error) {
    const other_rules *other = run->against;
    if (run->puzzles)
        return puzzles_write(stdout, run->set, run->games, game, &run->review, error);
    if (run->json) {
        json_t *line = review_json(run->games, game, &run->record, &run->review);
        if (other)
            json_put(&line, "against", comparison_json(&other->report, &other->comparison));
        return json_print_line(line, error);
    }
    if (other)
        comparison_print(stdout, &other->report, run->games, game, &other->comparison);
    else
        annotate_game(stdout, &run->arguments.rules, game, &run->record, &run->review);
    return SIT_OK;
}

static int review_one(review_run *run, const pgn_game *game) {
    const sit_rules *rules = &run->arguments.rules;
    run->games++;
    char name[SIT_EXCERPT_BYTES];
    const char *variant = record_other_variant(game, name);
    if (variant) {
        run->summary.totals[SUMMARY_SKIPPED]++;
        pass_over(run, game, "skipped", variant);
        return cli_fail(CLI_DONE, "%s: game %llu: line %llu: skipped, as its variant is %s",
                        run->file, run->games, game->line, variant);
    }
    sit_error error;
    if (record_read(game, rules, &run->record, &error) != SIT_OK ||
        review_game(run->set, &run->record, &run->review, &error) != SIT_OK ||
        unknown_add_game(&run->unknown, &run->review.unknown, &error) != SIT_OK ||
        (run->against && compare(run, game, &error) != SIT_OK))
        return fail_game(run, game, &error);
    if (pgn_game_check_result(game, &error) != SIT_OK)
        cli_fail(CLI_DONE, "%s: game %llu: %s", run->file, run->games, error.message);
    summary_add(&run->summary, game, &run->record, &run->review);
    return run->only_summary || print_game(run, game, &error) == SIT_OK ? CLI_DONE
                                                                        : cli_report(&error);
}

static void pass_text_between_games(const review_run *run, const pgn_game *text) {
    if (text->is_prose)
        cli_fail(CLI_DONE, "%s: line %llu: this text is no game", run->file, text->line);
    if (prints_the_games(run))
        annotate_nothing(stdout, text);
}

static int review_games(review_run *run, pgn_reader *reader) {
    unsigned long long games_before = run->games;
    bool has_prose = false;
    int status = CLI_DONE;
    while (!run->output_closed) {
        const pgn_game *game = NULL;
        sit_error error;
        if (pgn_reader_next(reader, &game, &error) != SIT_OK)
            return cli_merge_status(status, cli_fail(cli_exit_status(error.status), "%s: %s",
                                                     run->file, error.message));
        if (!game)
            break;
        has_prose |= game->is_prose;
        if (pgn_is_game(game))
            status = cli_merge_status(status, review_one(run, game));
        else
            pass_text_between_games(run, game);
        run->output_closed = fflush(stdout) != 0 || ferror(stdout);
        /* A reader that has seen enough is no failure. main() reports any other cause. */
        if (run->output_closed && errno == EPIPE)
            clearerr(stdout);
    }
    if (run->games == games_before && !run->output_closed)
        return cli_fail(has_prose ? CLI_BAD_INPUT : CLI_DONE, "%s: it holds no game in PGN",
                        run->file);
    return status;
}

static int review_file(review_run *run, const char *path) {
    bool is_input = strcmp(path, "-") == 0;
    run->file = is_input ? "standard input" : path;
    int descriptor = is_input ? STDIN_FILENO : sit_disk_open(path, O_RDONLY, 0);
    if (descriptor < 0)
        return cli_fail(sit_is_shortage(errno) ? CLI_FAILED : CLI_BAD_INPUT, "cannot open %s: %s",
                        path, strerror(errno));
    pgn_reader *reader = pgn_reader_of_descriptor(descriptor);
    int status = reader ? review_games(run, reader) : cli_fail(CLI_FAILED, "out of memory");
    pgn_reader_free(reader);
    if (!is_input)
        close(descriptor);
    return status;
}

static void print_totals(const review_run *run) {
    bool lists_changes = run->against && !run->json && !run->only_summary;
    FILE *stream = run->only_summary || lists_changes ? stdout : stderr;
    if (!lists_changes)
        summary_print(stream, &run->summary, &run->arguments.rules);
    if (run->against) {
        fputc('\n', stream);
        comparison_print_totals(stream, &run->against->report);
    }
}

static void advise_on_open_games(const other_rules *other) {
    review_advice advice = unknown_advise(&other->unknown, &other->arguments);
    unknown_tell(&advice);
    free(advice.advice.command);
}

static int finish(const review_run *run) {
    const sit_rules *rules = &run->arguments.rules;
    review_advice advice = unknown_advise(&run->unknown, &run->arguments);
    sit_error error;
    sit_status status = SIT_OK;
    if (run->only_summary && run->json) {
        json_t *summary = summary_json(&run->summary, rules);
        unknown_put_endings(&summary, &run->unknown);
        advice_put(&summary, &advice.advice);
        if (run->against)
            json_put(&summary, "against", comparison_totals_json(&run->against->report));
        status = json_print_line(summary, &error);
    } else if (run->only_summary || run->games) {
        print_totals(run);
    }
    fflush(stdout);
    unknown_tell(&advice);
    free(advice.advice.command);
    if (run->against)
        advise_on_open_games(run->against);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}

static int review_files(review_run *run) {
    int status = CLI_DONE;
    for (int i = 0; i < run->arguments.operand_count && !run->output_closed; i++)
        status = cli_merge_status(status, review_file(run, run->arguments.operands[i]));
    return run->output_closed ? status : cli_merge_status(status, finish(run));
}

static sit_status open_other_rules(review_run *run, const char *name, uint64_t cache_bytes,
                                   other_rules *other, sit_error *error) {
    cli_arguments *arguments = &other->arguments;
    *arguments = run->arguments;
    arguments->rules_argument = name;
    other->comparer.sets[OWN_RULES] = run->set;
    other->report.names[OWN_RULES] = run->arguments.rules.name;
    other->report.names[OTHER_RULES] = arguments->rules.name;
    run->against = other;
    sit_status status = cli_find_rules(arguments, name, &arguments->rules, error);
    return status == SIT_OK ? sit_set_open(arguments->path_list, &arguments->rules, cache_bytes,
                                           &other->comparer.sets[OTHER_RULES], error)
                            : status;
}

int review_command(int argc, char **argv) {
    review_run run = {0};
    const char *against = NULL;
    uint64_t cache_bytes = SITB_DEFAULT_CACHE_BYTES;
    const cli_option options[] = {
        {"json", .help = "print one line of JSON a game, in place of PGN", .flag = &run.json},
        {"summary", .help = "print only the summary over all games", .flag = &run.only_summary},
        {"against", "RULES", "list the games whose result these rules change, in place of PGN",
         .text = &against},
        {"puzzles", .help = "print each mistake as a puzzle, with its solution",
         .flag = &run.puzzles},
        {"cache", "SIZE", "the most memory for decoded blocks (default 256M)",
         .bytes = &cache_bytes},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... FILE...",
        .about = "Judges games in PGN, and prints them with the moves that changed the outcome,\n"
                 "the count, and the result with best play. The file - is standard input.",
        .options = options,
        .operands = CLI_ANY_OPERANDS};
    int status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &run.arguments, &status))
        return status;
    if (!run.arguments.operand_count)
        return cli_usage_error(&run.arguments, "give a PGN file, or - for standard input");
    if (run.puzzles && (run.json || run.only_summary || against))
        return cli_usage_error(&run.arguments,
                               "--puzzles goes with none of --json, --summary and --against");
    sit_error error;
    other_rules other = {0};
    if (sit_set_open(run.arguments.path_list, &run.arguments.rules, cache_bytes, &run.set,
                     &error) != SIT_OK ||
        (against && open_other_rules(&run, against, cache_bytes, &other, &error) != SIT_OK))
        status = cli_report(&error);
    else
        status = review_files(&run);
    review_free(&other.comparer.review);
    free(other.unknown.stays);
    sit_set_close(other.comparer.sets[OTHER_RULES]);
    review_free(&run.review);
    free(run.unknown.stays);
    sit_set_close(run.set);
    return status;
}
