#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/find/filters.h"
#include "tools/find/run.h"

#include <limits.h>

#define KINDS "zugzwang, only-move, only-promotion, spoiled, longest or detour"
#define RESULTS "win, cursed-win, draw, blessed-loss and loss"

/* The cause, if the command line will not do. */
static const char *settle(cli_arguments *arguments, const char *to_move, const char *results,
                          find_request *request) {
    sit_search *search = &request->search;
    if (!arguments->operand_count || !find_read_kind(arguments->operands[0], &search->kind))
        return "name the kind of position first: " KINDS;
    arguments->operands++;
    if (!--arguments->operand_count)
        return "name an ending after the kind, such as KSFvK";
    if (request->count && (request->limit || request->as_pgn))
        return "--count prints only a number, so it goes with neither --limit nor --pgn";
    if (!find_read_to_move(to_move, search->to_move))
        return "--to-move takes white or black";
    if (!find_read_results(results, &search->results))
        return "--result takes a list of " RESULTS;
    search->by_distance = search->least_plies >= 0 || search->most_plies >= 0;
    search->least_plies = search->least_plies < 0 ? 0 : search->least_plies;
    search->most_plies = search->most_plies < 0 ? SIT_MAX_PLIES : search->most_plies;
    return search->least_plies > search->most_plies ? "--min-dtm is above --max-dtm" : NULL;
}

int find_command(int argc, char **argv) {
    const char *to_move = NULL;
    const char *results = NULL;
    find_request request = {.margin = -1, .search = {.least_plies = -1, .most_plies = -1}};
    const cli_option options[] = {
        {"count", .help = "print only the number of placements, twins included",
         .flag = &request.count},
        {"limit", "N", "stop after N positions", .number = &request.limit, .least = 1,
         .most = INT_MAX},
        {"pgn", .help = "print each as a game, with its solution", .flag = &request.as_pgn},
        {"to-move", "SIDE", "only with white, or black, to move", .text = &to_move},
        {"result", "LIST", "only these results for the side to move, of\n" RESULTS,
         .text = &results},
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
    const char *cause = settle(&arguments, to_move, results, &request);
    return cause ? cli_usage_error(&arguments, "%s", cause) : find_run(&arguments, &request);
}
