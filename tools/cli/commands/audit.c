#include "tools/audit/html.h"
#include "tools/audit/page_file.h"
#include "tools/audit/report.h"
#include "tools/audit/text.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/directories.h"
#include "tools/cli/endings.h"
#include "tools/cli/generation.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MEN = 4 };
#define DEFAULT_BOARD "http://127.0.0.1:9000/"

/* Any other scheme could make a link run a script. */
static bool is_board_address(const char *text) {
    return (strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0) &&
           !strpbrk(text, "?# \t\r\n");
}

static int write_report(const json_t *report, bool as_json, const char *page, const char *board) {
    if (page && strcmp(page, "-") != 0) {
        sit_error error;
        if (audit_page_publish(page, report, board, &error) != SIT_OK)
            return cli_report(&error);
        fprintf(stderr, "Wrote %s.\n", page);
    } else if (page) {
        audit_write_html(stdout, report, board);
    } else if (as_json) {
        json_dumpf(report, stdout, 0);
        putchar('\n');
    } else {
        audit_write_text(stdout, report);
    }
    return CLI_DONE;
}

int audit_command(int argc, char **argv) {
    audit_request request = {0};
    bool as_json = false;
    const char *page = NULL;
    const char *board = DEFAULT_BOARD;
    const char *against = NULL;
    const cli_option options[] = {
        {"json", .help = "print one line of JSON", .flag = &as_json},
        {"html", "FILE", "write a web page that needs no other file; - is standard output",
         .text = &page},
        {"board", "URL",
         "where sitb serve runs, for the page's examples to link to\n(default: " DEFAULT_BOARD ")",
         .text = &board},
        {"against", "RULES", "also list the results that differ under these rules",
         .text = &against},
        {"threads", "N", "use N threads (default: one for each processor)",
         .number = &request.threads, .least = 1, .most = CLI_MAX_THREADS},
        {0},
    };
    const cli_spec spec = {
        .usage = "[OPTION]... [--men N | MATERIAL...]",
        .about = "Shows which wins the count, the move rule and the draws by material take away.\n"
                 "It first makes the tables that are missing. The default is --men 4.",
        .options = options,
        .operands = CLI_OPTIONAL_ENDINGS,
        .writes_tables = true};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    if (as_json && page)
        return cli_usage_error(&arguments, "give only one of --json and --html");
    if (!is_board_address(board))
        return cli_usage_error(&arguments,
                               "--board takes an http:// or https:// address with no '?', '#' or "
                               "blank, such as " DEFAULT_BOARD);
    sit_error error;
    if (page && strcmp(page, "-") != 0 && audit_page_check(page, &error) != SIT_OK)
        return cli_report(&error);
    if (!arguments.men && !arguments.operand_count)
        arguments.men = DEFAULT_MEN;

    sit_rules other;
    sit_material *endings = NULL;
    if ((against && cli_find_rules(&arguments, against, &other, &error) != SIT_OK) ||
        cli_endings(&arguments, &endings, &request.count, &error) != SIT_OK)
        return cli_report(&error);
    request.path_list = arguments.path_list;
    request.dir = arguments.dir;
    request.rules = &arguments.rules;
    request.against = against ? &other : NULL;
    request.endings = endings;
    request.men = arguments.men;
    json_t *report = NULL;
    exit_status = audit_report_make(&request, &report, &error) == SIT_OK
                      ? write_report(report, as_json, page, board)
                      : cli_report(&error);
    json_decref(report);
    free(endings);
    return exit_status;
}
