/* sitb probe: one position, or a batch of them. */
#include "core/fen.h"
#include "tables/os/disk.h"
#include "tools/answer/advice.h"
#include "tools/answer/answer_json.h"
#include "tools/answer/game_text.h"
#include "tools/answer/json.h"
#include "tools/answer/text.h"
#include "tools/answer/words.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/options.h"
#include "tools/pgn/line.h"
#include "tools/text/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A batch tells of this many faults on standard error; each line's answer has its own anyway. */
enum { MOST_BATCH_MESSAGES = 20 };

typedef struct {
    cli_arguments arguments;
    bool json;
    bool pgn;
    bool brief;
    const char *batch;
    game_text game;
    sit_set *set;
    sit_estimator *estimator;
    int messages;
    sit_missing_file last_missing;
} probe_run;

static bool may_tell(probe_run *run) {
    if (run->messages == MOST_BATCH_MESSAGES)
        cli_fail(CLI_DONE, "further faults are shown only in the answers");
    return run->messages <= MOST_BATCH_MESSAGES && run->messages++ < MOST_BATCH_MESSAGES;
}

static void tell_missing(probe_run *run, const sit_prober *prober, const table_advice *advice) {
    const sit_missing_file *first = &prober->missing[0];
    if ((first->ending == run->last_missing.ending && first->metric == run->last_missing.metric) ||
        !may_tell(run))
        return;
    run->last_missing = *first;
    sit_error error;
    sit_prober_fail_missing(prober, &error);
    cli_report(&error);
    char lead[ADVICE_WORDS_BYTES];
    if (advice->command)
        cli_fail(CLI_DONE, "%s%s", advice_lead(&advice->estimate, lead), advice->command);
}

/* The game is headed by the verdict. */
static sit_status print_best_line(const sit_game *game, position_report *report) {
    const sit_rules *rules = &report->prober.set->rules;
    char verdict[WORDS_BYTES];
    verdict_words(rules, &game->state, &report->root.answer, report->inexact, verdict);
    sit_status status = pgn_best_line_write(stdout, &report->prober, game, "Best line", verdict);
    if (status != SIT_MISSING)
        return status;
    /* A maybe is an answer, though its line may stop short. */
    sitb_result result = report->root.answer.result;
    report->lacks_table =
        report->prober.missing_count && result != SITB_MAYBE_WIN && result != SITB_MAYBE_LOSS;
    return SIT_OK;
}

/* Prints the answer, even with SIT_MISSING. Any other failure prints nothing. */
static sit_status answer_game(probe_run *run, sit_error *error) {
    sit_game game;
    sit_status status = game_text_read(&run->game, &run->arguments.rules, &game, error);
    if (status != SIT_OK)
        return status;
    position_report report;
    status = position_report_make(run->set, &game, run->brief || run->pgn, &report, error);
    if (status == SIT_OK && run->pgn)
        status = print_best_line(&game, &report);
    sit_game_free(&game);
    if (status != SIT_OK)
        return status;
    table_advice advice =
        advice_for_probe(run->estimator, &run->arguments, &report.prober, &report.state);
    if (run->json && !run->pgn) {
        json_t *answer = answer_json(&report);
        advice_put(&answer, &advice);
        status = json_print_line(answer, error);
    } else if (!run->pgn) {
        answer_text_print(&report);
    }
    if (status == SIT_OK &&
        (report.lacks_table || report.inexact || (!run->json && report.prober.missing_count))) {
        fflush(stdout);
        tell_missing(run, &report.prober, &advice);
    }
    free(advice.command);
    if (status != SIT_OK)
        return status;
    return report.lacks_table ? SIT_MISSING : SIT_OK;
}

/* The operands are joined, since a FEN without quotes comes as several. */
static int probe_operands(probe_run *run) {
    char fen[SIT_MAX_FEN_INPUT_BYTES + 2];
    size_t length = 0;
    for (int i = 0; i < run->arguments.operand_count && length < sizeof fen; i++)
        length += (size_t)snprintf(fen + length, sizeof fen - length, "%s%s", i ? " " : "",
                                   run->arguments.operands[i]);
    run->game.fen = fen;
    sit_error error;
    sit_status status = answer_game(run, &error);
    run->game.fen = NULL;
    return status == SIT_OK || status == SIT_MISSING ? cli_exit_status(status) : cli_report(&error);
}

static int answer_line(probe_run *run, const line_reader *line) {
    sit_error error;
    sit_status status = SIT_BAD_INPUT;
    if (line->has_zero_byte)
        sit_fail(&error, status, "the line holds a zero byte, as UTF-16 does; save it as UTF-8");
    else if (sit_fen_is_blank(line->text) && strlen(line->text) <= SIT_MAX_FEN_INPUT_BYTES)
        return CLI_DONE;
    else
        status = answer_game(run, &error);
    if (status == SIT_OK || status == SIT_MISSING)
        return cli_exit_status(status);
    error = cli_with_remedy(&error);
    if (run->pgn)
        return cli_fail(cli_exit_status(status), "line %llu: %s", line->number, error.message);
    if (may_tell(run))
        cli_fail(CLI_DONE, "line %llu: %s", line->number, error.message);
    if (json_print_line(error_json(error.message), &error) != SIT_OK) {
        /* Whoever drives the batch waits for a line. */
        puts("{\"error\": \"no memory for the answer\"}");
        return CLI_FAILED;
    }
    return cli_exit_status(status);
}

static int probe_lines(probe_run *run, text_decoder *decoder) {
    line_reader line = {.decoder = decoder};
    int status = CLI_DONE;
    sit_error error;
    sit_status reading = SIT_OK;
    bool found = false;
    run->game.fen = line.text;
    while ((reading = line_reader_next(&line, &found, &error)) == SIT_OK && found) {
        status = cli_merge_status(status, answer_line(run, &line));
        if (fflush(stdout) != 0 || ferror(stdout)) {
            /* A reader that has seen enough is no failure. main() reports any other cause. */
            if (errno == EPIPE)
                clearerr(stdout);
            break;
        }
    }
    run->game.fen = NULL;
    if (reading != SIT_OK)
        return cli_fail(cli_exit_status(reading), "%s: %s", run->batch, error.message);
    return status;
}

static int probe_batch(probe_run *run) {
    run->json = !run->pgn;
    bool is_input = strcmp(run->batch, "-") == 0;
    int descriptor = is_input ? STDIN_FILENO : sit_disk_open(run->batch, O_RDONLY, 0);
    if (descriptor < 0)
        return cli_fail(sit_is_shortage(errno) ? CLI_FAILED : CLI_BAD_INPUT, "cannot open %s: %s",
                        run->batch, strerror(errno));
    text_decoder *decoder = text_decoder_of_descriptor(descriptor);
    int status = decoder ? probe_lines(run, decoder) : cli_fail(CLI_FAILED, "out of memory");
    text_decoder_free(decoder);
    if (!is_input)
        close(descriptor);
    return status;
}

int probe_command(int argc, char **argv) {
    probe_run run = {.last_missing.metric = SIT_METRICS};
    uint64_t cache_bytes = SITB_DEFAULT_CACHE_BYTES;
    const cli_option options[] = {
        {"json", .help = "print one line of JSON", .flag = &run.json},
        {"pgn", .help = "print the best line as a game in PGN", .flag = &run.pgn},
        {"brief", .help = "leave out the moves", .flag = &run.brief},
        {"halfmove", "N", "the halfmove clock in plies, which a FEN with a count cannot hold",
         .text = &run.game.halfmove},
        {"moves", "MOVES",
         "play these first, in UCI, SAN or the move text of PGN;\nthey count for repetition",
         .text = &run.game.moves},
        {"batch", "FILE", "answer one FEN a line, each as a line of JSON; - is standard input",
         .text = &run.batch},
        {"cache", "SIZE", "the most memory for decoded blocks (default 256M)",
         .bytes = &cache_bytes},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... (FEN | --batch FILE)",
        .about = "Says who wins a position and how fast, and lists its moves best first.",
        .options = options,
        .operands = CLI_ANY_OPERANDS};
    int status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &run.arguments, &status))
        return status;
    if (!run.batch == !run.arguments.operand_count)
        return cli_usage_error(&run.arguments, "give either a FEN or --batch FILE");
    if (run.pgn && (run.json || run.brief))
        return cli_usage_error(&run.arguments, "--pgn goes with neither --json nor --brief");

    sit_error error;
    int halfmove = 0;
    if (run.game.halfmove && game_text_read_halfmove(run.game.halfmove, &halfmove, &error))
        return cli_report(&error);
    if (sit_set_open(run.arguments.path_list, &run.arguments.rules, cache_bytes, &run.set, &error))
        return cli_report(&error);
    run.estimator = sit_estimator_new(SIT_PATIENT_NODES);
    status = run.batch ? probe_batch(&run) : probe_operands(&run);
    sit_estimator_free(run.estimator);
    sit_set_close(run.set);
    return status;
}
