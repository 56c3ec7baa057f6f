/* sitb review: games in, verdicts out. */
#include "tools/answer/json.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/options.h"
#include "tools/pgn/reader.h"
#include "tools/review/annotate.h"
#include "tools/review/review_json.h"
#include "tools/review/summary.h"
#include "tools/review/unknown.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    cli_arguments arguments;
    bool json;
    bool only_summary;
    sit_set *set;
    const char *file; /* for messages */
    unsigned long long games;
    bool output_closed;
    game_record record;
    game_review review;
    review_summary summary;
    sit_demand unknown;
} review_run;

/* Prints what stands for a game that has no review, with the reason under `key` in JSON. */
static void pass_over(const review_run *run, const pgn_game *game, const char *key,
                      const char *reason) {
    if (run->only_summary)
        return;
    if (run->json)
        json_print_line(
            json_pack("{sI so}", "game", (json_int_t)run->games, key, text_json(reason)), NULL);
    else
        annotate_nothing(stdout, game);
}

static int fail_game(review_run *run, const pgn_game *game, const sit_error *error) {
    sit_error told = cli_with_remedy(error);
    run->summary.totals[SUMMARY_FAILED]++;
    pass_over(run, game, "error", told.message);
    return cli_fail(cli_exit_status(told.status), "%s: game %llu: %s", run->file, run->games,
                    told.message);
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
        unknown_add_game(&run->unknown, &run->review.unknown, &error) != SIT_OK)
        return fail_game(run, game, &error);
    if (pgn_game_check_result(game, &error) != SIT_OK)
        cli_fail(CLI_DONE, "%s: game %llu: %s", run->file, run->games, error.message);
    summary_add(&run->summary, game, &run->record, &run->review);
    if (run->only_summary)
        return CLI_DONE;
    if (!run->json)
        annotate_game(stdout, rules, game, &run->record, &run->review);
    else if (json_print_line(review_json(run->games, game, &run->record, &run->review), &error))
        return cli_report(&error);
    return CLI_DONE;
}

static void pass_text_between_games(const review_run *run, const pgn_game *text) {
    if (text->is_prose)
        cli_fail(CLI_DONE, "%s: line %llu: this text is no game", run->file, text->line);
    if (!run->json && !run->only_summary)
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
    int descriptor = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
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

static int finish(const review_run *run) {
    const sit_rules *rules = &run->arguments.rules;
    review_advice advice = unknown_advise(&run->unknown, &run->arguments);
    sit_error error;
    sit_status status = SIT_OK;
    if (run->only_summary && run->json) {
        json_t *summary = summary_json(&run->summary, rules);
        unknown_put_endings(&summary, &run->unknown);
        advice_put(&summary, &advice.advice);
        status = json_print_line(summary, &error);
    } else if (run->only_summary || run->games) {
        summary_print(run->only_summary ? stdout : stderr, &run->summary, rules);
    }
    fflush(stdout);
    unknown_tell(&advice);
    free(advice.advice.command);
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}

int review_command(int argc, char **argv) {
    review_run run = {0};
    uint64_t cache_bytes = SITB_DEFAULT_CACHE_BYTES;
    const cli_option options[] = {
        {"json", .help = "print one line of JSON a game, in place of PGN", .flag = &run.json},
        {"summary", .help = "print only the summary over all games", .flag = &run.only_summary},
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
    sit_error error;
    if (sit_set_open(run.arguments.path_list, &run.arguments.rules, cache_bytes, &run.set, &error))
        return cli_report(&error);
    for (int i = 0; i < run.arguments.operand_count && !run.output_closed; i++)
        status = cli_merge_status(status, review_file(&run, run.arguments.operands[i]));
    if (!run.output_closed)
        status = cli_merge_status(status, finish(&run));
    review_free(&run.review);
    free(run.unknown.steps);
    sit_set_close(run.set);
    return status;
}
