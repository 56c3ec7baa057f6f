#include "tools/generate/request.h"

#include "core/fen.h"
#include "core/text.h"
#include "tables/file/survey.h"
#include "tools/cli/endings.h"
#include "tools/cli/generation.h"
#include "tools/generate/sources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As they stand on the command line. */
typedef struct {
    cli_texts from;
    const char *within, *metrics, *checkpoint, *share;
    bool both_sides, smallest;
} given_options;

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

static sit_status parse_share(const char *text, sit_share *share, sit_error *error) {
    enum { MOST_SHARES = 1000000 };
    char *end = NULL;
    long number = strtol(text, &end, 10);
    const char *slash = sit_skip_blanks(end);
    long count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    char excerpt[SIT_EXCERPT_BYTES];
    if (*sit_skip_blanks(end) || number < 1 || number > count || count > MOST_SHARES)
        return sit_fail(
            error, SIT_BAD_INPUT,
            "--share takes K/N, such as 3/8, with K from 1 to N and N up to %d, not '%s'",
            MOST_SHARES, sit_excerpt(text, strlen(text), excerpt));
    *share = (sit_share){(int)number, (int)count};
    return SIT_OK;
}

static sit_status read_settings(generate_request *request, const given_options *given,
                                sit_error *error) {
    sit_generate_options *options = &request->settings.options;
    const cli_arguments *arguments = &request->arguments;
    options->dir = sit_survey_home(arguments->dir, &arguments->rules, request->home);
    options->path_list = arguments->path_list;
    options->rules = &arguments->rules;
    if (given->both_sides && given->smallest)
        return sit_fail(error, SIT_BAD_INPUT, "give --both-sides or --smallest, not both");
    options->form = given->both_sides ? SIT_FORM_BOTH_SIDES
                    : given->smallest ? SIT_FORM_SMALLEST
                                      : SIT_FORM_STANDARD;
    request->metrics = SIT_DEFAULT_METRICS;
    sit_status status =
        given->metrics ? cli_parse_metrics(given->metrics, &request->metrics, error) : SIT_OK;
    if (status == SIT_OK && given->checkpoint)
        status = parse_checkpoint(given->checkpoint, &options->checkpoint_milliseconds, error);
    if (status == SIT_OK && given->share)
        status = parse_share(given->share, &options->share, error);
    if (status == SIT_OK && given->within)
        status = cli_parse_time_or_size("--within", given->within, &request->within.seconds,
                                        &request->within.bytes, error);
    return status;
}

/* Without --metrics, endings that are named get their DTH too, unless one is so large that its file
 * would take tens of gigabytes. */
static sit_status read_endings(generate_request *request, const given_options *given,
                               sit_error *error) {
    sit_material *endings = NULL;
    size_t count = 0;
    sit_status status = (request_mends(request) ? cli_endings_or_parts : cli_endings)(
        &request->arguments, &endings, &count, error);
    bool with_dth = !request->arguments.men && !given->metrics;
    for (size_t i = 0; i < count && status == SIT_OK; i++) {
        with_dth &= sit_material_men(endings[i]) <= 5 || !sit_material_is_lone_king(endings[i]);
        status = sit_demand_add(&request->demand, sit_whole_goal(endings[i]), error);
        sit_demand_end_game(&request->demand);
    }
    request->metrics |= (unsigned)with_dth << SIT_DTH;
    request->of_endings = true;
    free(endings);
    return status;
}

static sit_status read_positions(generate_request *request, const given_options *given,
                                 sit_error *error) {
    const cli_arguments *arguments = &request->arguments;
    position_sources sources = {.rules = &arguments->rules};
    sit_status status = SIT_OK;
    if (arguments->operand_count) {
        char fen[SIT_MAX_FEN_INPUT_BYTES + 2];
        size_t length = (size_t)snprintf(fen, sizeof fen, "%s", given->from.items[0]);
        for (int i = 0; i < arguments->operand_count && length < sizeof fen; i++)
            length +=
                (size_t)snprintf(fen + length, sizeof fen - length, " %s", arguments->operands[i]);
        status = sources_add(&sources, fen, error);
    }
    for (int i = 0; !arguments->operand_count && i < given->from.count && status == SIT_OK; i++)
        status = sources_add(&sources, given->from.items[i], error);
    request->demand = sources.demand;
    request->has_games = sources.has_games;
    request->input_status = sources.faults ? CLI_BAD_INPUT : CLI_DONE;
    if (sources.has_games && !given->within)
        request->within.seconds = SIT_GAMES_SECONDS;
    for (size_t i = 0; i < request->demand.count && given->metrics; i++)
        request->demand.stays[i].goal.needs_dth = false;
    request->metrics |= sit_demand_metrics(&request->demand);
    /* A limit leaves such positions out, unless there is nothing else. */
    if (status == SIT_OK && sources.out_of_reach.status != SIT_OK &&
        (!request_is_limited(request) || !request->demand.count))
        status = (*error = sources.out_of_reach).status;
    return status;
}

/* A FEN without quotes comes as the value of --from and some operands. */
static bool continues_fen(const cli_arguments *arguments, const cli_texts *from) {
    return from->count == 1 && sources_is_fen(from->items[0]) &&
           (!strcmp(arguments->operands[0], "w") || !strcmp(arguments->operands[0], "b"));
}

static int read_request(generate_request *request, const given_options *given) {
    const cli_arguments *arguments = &request->arguments;
    bool has_endings = arguments->men || arguments->operand_count;
    if (!has_endings && !given->from.count)
        return cli_usage_error(arguments,
                               "give --men N, or endings such as KSFvKR, or --from and a position");
    if (has_endings && given->from.count &&
        (arguments->men || !continues_fen(arguments, &given->from)))
        return cli_usage_error(arguments, "give --from or endings, not both; each FEN or file "
                                          "takes a --from of its own, and a FEN takes quotes");
    if (given->share && (given->from.count || given->within || request->settings.repair ||
                         arguments->operand_count != 1))
        return cli_usage_error(
            arguments, "--share takes one ending, and no --men, --from, --within or --repair");
    if (given->from.count && request->settings.options.whole_men)
        return cli_usage_error(arguments, "give --from or --whole-men, not both");
    sit_error error;
    sit_status status = read_settings(request, given, &error);
    if (status == SIT_OK && given->within && request->settings.repair)
        return cli_usage_error(arguments, "give --repair or --within, not both");
    if (status == SIT_OK)
        status = given->from.count ? read_positions(request, given, &error)
                                   : read_endings(request, given, &error);
    request->settings.options.hurries = request->within.seconds > 0;
    return status == SIT_OK ? CLI_DONE : cli_report(&error);
}

bool request_parse(int argc, char **argv, cli_spec spec, generate_request *request,
                   int *exit_status) {
    given_options given = {.from.items = (const char **)calloc((size_t)argc, sizeof(char *))};
    sit_run *run = &request->settings;
    const cli_option options[] = {
        {"from", "FEN|FILE",
         "only what can follow this position, or those in a file\n"
         "of FENs, EPD or PGN; may be given several times",
         .texts = &given.from},
        {"within", "LIMIT",
         "only what is worth most inside a time (90s, 10min, 2h)\n"
         "or a size (50G) (default for a PGN: 10min)",
         .text = &given.within},
        {"threads", "N",
         "use N threads (default: one for each processor,\nor as many as memory allows)",
         .number = &run->options.threads, .least = 1, .most = CLI_MAX_THREADS},
        {"memory", "SIZE",
         "use at most this much memory, such as 20G, and spill\n"
         "the rest to disk (default: 90% of what is available)",
         .bytes = &run->options.memory_bytes},
        {"checkpoint", "SECONDS", "save a long table's state this often (default: 480)",
         .text = &given.checkpoint},
        {"overcommit", .help = "start even if the machine seems short of memory or disk",
         .flag = &run->overcommit},
        {"metrics", "LIST",
         "any of wdl,dtm,dtz,dth (default: the first three, where\n"
         "the rules have them); wdl is always made, and what a game's\n"
         "count needs. dth is for a count at any halfmove clock",
         .text = &given.metrics},
        {"repair",
         .help = "check every file that these endings have, and make\nthe damaged ones again",
         .flag = &run->repair},
        {"both-sides",
         .help = "store distances for both sides to move: over three\ntimes the bytes, but quick "
                 "root probes, for servers",
         .flag = &given.both_sides},
        {"smallest",
         .help = "spend more time for smaller files, which are slower\nto probe, for archives and "
                 "downloads",
         .flag = &given.smallest},
        {"recode",
         .help = "rewrite finished tables in the form asked for,\nwithout solving them again",
         .flag = &run->options.recode},
        {"share", "K/N",
         "make only the Kth of N shares of an ending that is made\n"
         "by parts; runs on different shares can work side by side",
         .text = &given.share},
        {"whole-men", "N",
         "store endings of up to N men as whole tables, and never\nas parts (default: 5)",
         .number = &run->options.whole_men, .least = 3, .most = SIT_MAX_TABLE_MEN},
        {"isa", "NAME", "use avx512, avx2 or portable (default: the best there is)",
         .text = &run->options.isa},
        {0},
    };
    spec.usage = REQUEST_USAGE;
    spec.more_options = options;
    spec.operands = CLI_OPTIONAL_ENDINGS;
    bool goes_on = false;
    if (!given.from.items)
        *exit_status = cli_fail(CLI_FAILED, "out of memory");
    else if (cli_parse(argc, argv, &spec, &request->arguments, exit_status))
        goes_on = (*exit_status = read_request(request, &given)) == CLI_DONE;
    free((void *)given.from.items);
    return goes_on;
}

void request_free(generate_request *request) {
    free(request->demand.stays);
    sit_part_damage_free(&request->damage);
}

sit_allowance request_allowance(const generate_request *request, uint64_t memory_bytes,
                                uint64_t free_disk_bytes) {
    sit_allowance allowance = sit_allowance_of(memory_bytes);
    /* The check before a run allows for files of twice the size that is forecast. */
    if (!request->settings.overcommit)
        allowance.most.bytes = 0.45 * (double)free_disk_bytes;
    allowance.by_bytes = request->within.bytes > 0;
    if (allowance.by_bytes)
        allowance.most.bytes = fmin(allowance.most.bytes, request->within.bytes);
    else
        allowance.most.seconds = request->within.seconds;
    return allowance;
}

sit_goal *request_goals(const generate_request *request) {
    sit_goal *goals = calloc(request->demand.count + 1, sizeof *goals);
    for (size_t i = 0; goals && i < request->demand.count; i++)
        goals[i] = request->demand.stays[i].goal;
    return goals;
}
