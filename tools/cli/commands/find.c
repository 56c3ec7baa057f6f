#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/find/filters.h"
#include "tools/find/run.h"

#include <limits.h>

#define RANGE "a number of moves from 1, or a range such as 3-5 or 3-"
#define KINDS "any, zugzwang, only-move, only-promotion, spoiled, longest or detour"
#define RESULTS "win, cursed-win, draw, blessed-loss and loss"

/* The options that a request does not hold as they are typed. */
typedef struct {
    const char *to_move, *results, *mate, *keeping;
    bool as_pgn, as_json;
} typed;

/* Each of these gives the cause, if the command line will not do. */
static const char *settle_operands(cli_arguments *arguments, sit_search *search) {
    if (!arguments->operand_count || !find_read_kind(arguments->operands[0], &search->kind))
        return "name the kind of position first: " KINDS;
    arguments->operands++;
    if (--arguments->operand_count && arguments->men)
        return "give --men or endings, not both";
    if (!arguments->operand_count && !arguments->men)
        return "name an ending after the kind, such as KSFvK, or give --men N";
    return NULL;
}

static const char *settle_output(const typed *given, find_request *request) {
    if (request->count && (request->limit || request->sample || given->as_pgn || given->as_json))
        return "--count prints only a number, so it goes with none of --limit, --sample, --pgn and "
               "--json";
    if (request->limit && request->sample)
        return "give only one of --limit and --sample";
    if (request->seed >= 0 && !request->sample)
        return "--seed goes with --sample";
    if (given->as_pgn && given->as_json)
        return "give only one of --pgn and --json";
    request->seed = request->seed < 0 ? 0 : request->seed;
    if (given->as_pgn || given->as_json)
        request->form = given->as_pgn ? FOUND_PGN : FOUND_JSON;
    return NULL;
}

static const char *settle_mate(const typed *given, sit_search *search) {
    if (search->least_plies >= 0 || search->most_plies >= 0)
        return "give --mate in moves, or --min-dtm and --max-dtm in plies, not both";
    int least = 0;
    int most = 0;
    if (!find_read_range(given->mate, SIT_MAX_PLIES / 2, &least, &most))
        return "--mate takes " RANGE;
    search->least_plies = 2 * least - 1;
    search->most_plies = 2 * most;
    /* A puzzle is the winner's to solve, but these two kinds hold no win. */
    if (!given->results && search->kind != SIT_ZUGZWANG && search->kind != SIT_SPOILED)
        search->results = 1U << SIT_STORED_WIN;
    return NULL;
}

static const char *settle_filters(const typed *given, sit_search *search) {
    if (!find_read_to_move(given->to_move, search->to_move))
        return "--to-move takes white or black";
    if (!find_read_results(given->results, &search->results))
        return "--result takes a list of " RESULTS;
    if (given->keeping && !find_read_range(given->keeping, SIT_MAX_MOVES, &search->least_keeping,
                                           &search->most_keeping))
        return "--keeping takes " RANGE;
    const char *cause = given->mate ? settle_mate(given, search) : NULL;
    search->by_distance = search->least_plies >= 0 || search->most_plies >= 0;
    search->least_plies = search->least_plies < 0 ? 0 : search->least_plies;
    search->most_plies = search->most_plies < 0 ? SIT_MAX_PLIES : search->most_plies;
    return search->least_plies > search->most_plies ? "--min-dtm is above --max-dtm" : cause;
}

int find_command(int argc, char **argv) {
    typed given = {0};
    int men = 0;
    find_request request = {
        .seed = -1, .margin = -1, .search = {.least_plies = -1, .most_plies = -1}};
    const cli_option options[] = {
        {"count", .help = "print only the number of placements, twins included",
         .flag = &request.count},
        {"limit", "N", "stop after the first N positions, which are much alike",
         .number = &request.limit, .least = 1, .most = INT_MAX},
        {"sample", "N", "draw N positions evenly at random, over all the endings",
         .number = &request.sample, .least = 1, .most = INT_MAX},
        {"seed", "N", "each seed gives a sample of its own (default: 0)", .number = &request.seed,
         .most = INT_MAX},
        {"pgn", .help = "print each as a game, with its solution", .flag = &given.as_pgn},
        {"json", .help = "print each as a line of JSON", .flag = &given.as_json},
        {"mate", "RANGE", "only wins that mate in so many moves: 3, 3-5 or 3-",
         .text = &given.mate},
        {"keeping", "RANGE", "only wins and draws that so many moves keep", .text = &given.keeping},
        {"to-move", "SIDE", "only with white, or black, to move", .text = &given.to_move},
        {"result", "LIST", "only these results for the side to move, of\n" RESULTS,
         .text = &given.results},
        {"min-dtm", "PLIES", "only with a DTM of at least this",
         .number = &request.search.least_plies, .most = SIT_MAX_PLIES},
        {"max-dtm", "PLIES", "only with a DTM of at most this",
         .number = &request.search.most_plies, .most = SIT_MAX_PLIES},
        {"quiet", .help = "only where nobody is in check and neither side could capture",
         .flag = &request.search.quiet},
        {"margin", "MOVES",
         "try a move rule up to so much longer, to say by how\nlittle it spoils (default: any, or "
         "above five men 0)",
         .number = &request.margin, .most = SIT_MAX_LIMIT_MOVES},
        {"threads", "N", "use N threads (default: one for each processor)",
         .number = &request.threads, .least = 1, .most = CLI_MAX_THREADS},
        {"men", "N", "every ending of up to N men", .number = &men, .least = 3,
         .most = SIT_MAX_TABLE_MEN},
        {0},
    };
    const cli_spec spec = {
        .usage = "KIND [OPTION]... (--men N | MATERIAL...)",
        .about = "Lists the positions of a kind as EPD, at fresh clocks and without symmetric "
                 "twins.\n\n"
                 "  any             every legal position that passes the filters\n"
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
    arguments.men = men;
    const char *cause = settle_operands(&arguments, &request.search);
    cause = cause ? cause : settle_output(&given, &request);
    cause = cause ? cause : settle_filters(&given, &request.search);
    return cause ? cli_usage_error(&arguments, "%s", cause) : find_run(&arguments, &request);
}
