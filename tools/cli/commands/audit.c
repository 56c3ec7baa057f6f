#include "tools/audit/report.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/generation.h"
#include "tools/cli/rule_file.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_MEN = 4 };

static int cannot_write(const char *path) {
    return cli_fail(CLI_FAILED, "cannot write %s: %s", path, strerror(errno));
}

/* Asked before the work, which may take hours, and without touching a page that is there. */
static bool can_write(const char *path) {
    if (access(path, W_OK) == 0)
        return true;
    char copy[SIT_PATH_BYTES];
    snprintf(copy, sizeof copy, "%s", path);
    return errno == ENOENT && *path && access(dirname(copy), W_OK) == 0;
}

static int write_page(const char *path, const json_t *report) {
    FILE *page = fopen(path, "w");
    if (!page)
        return cannot_write(path);
    audit_write_html(page, report);
    bool failed = ferror(page);
    if (fclose(page) != 0 || failed)
        return cannot_write(path);
    fprintf(stderr, "Wrote %s.\n", path);
    return CLI_DONE;
}

static int write_report(const json_t *report, bool as_json, const char *page) {
    if (page && strcmp(page, "-") != 0)
        return write_page(page, report);
    if (page) {
        audit_write_html(stdout, report);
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
    const char *against = NULL;
    const cli_option options[] = {
        {"json", .help = "print one line of JSON", .flag = &as_json},
        {"html", "FILE", "write a web page that needs no other file; - is standard output",
         .text = &page},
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
        .operands = CLI_OPTIONAL_ENDINGS};
    cli_arguments arguments;
    int exit_status = CLI_DONE;
    if (!cli_parse(argc, argv, &spec, &arguments, &exit_status))
        return exit_status;
    if (as_json && page)
        return cli_usage_error(&arguments, "give only one of --json and --html");
    if (page && strcmp(page, "-") != 0 && !can_write(page))
        return cannot_write(page);
    if (!arguments.men && !arguments.operand_count)
        arguments.men = DEFAULT_MEN;

    sit_error error;
    sit_rules other;
    sit_material *endings = NULL;
    if ((against && rule_set_load(against, &other, &error) != SIT_OK) ||
        cli_endings(&arguments, &endings, &request.count, &error) != SIT_OK)
        return cli_report(&error);
    request.path_list = arguments.path_list;
    request.dir = arguments.dir;
    request.rules = &arguments.rules;
    request.against = against ? &other : NULL;
    request.endings = endings;
    json_t *report = NULL;
    exit_status = audit_report_make(&request, &report, &error) == SIT_OK
                      ? write_report(report, as_json, page)
                      : cli_report(&error);
    json_decref(report);
    free(endings);
    return exit_status;
}
