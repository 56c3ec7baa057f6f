#include "core/text.h"
#include "tables/file/header.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/report.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"generate", generate_command, "make tables, whole or for your own positions and games"},
    {"plan", plan_command, "list the tables to make, and what they will take"},
    {"stats", stats_command, "count the wins, draws and losses of endings"},
    {"probe", probe_command, "say who wins a position, and list its moves best first"},
    {"review", review_command, "judge games in PGN, and show the moves that changed the outcome"},
    {"verify", verify_command, "check that tables are whole and right"},
    {"publish", publish_command,
     "list the tables with their hashes, for others to fetch and check"},
    {"find", find_command, "list zugzwangs, only moves and other notable positions"},
    {"audit", audit_command, "show which wins the drawing rules take away"},
    {"serve", serve_command, "serve the tables over HTTP, with a board"},
    {"uci", uci_command, "play from the tables, alone or in front of a UCI engine"},
    {"rules", rules_command, "print a rule set as a rule file"},
    {"bench", bench_command, "measure generation and probing on this machine"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(FILE *stream) {
    fputs("Usage: sitb COMMAND [OPTION]...\n\nSittuyin endgame tablebases.\n\nCommands:\n", stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'sitb COMMAND --help' describes a command; 'sitb --version' prints the version.\n\n"
          "Exit status: 0 done, 1 the work failed, 2 bad usage or input, 3 a table is missing.\n",
          stream);
}

static int run_command(int argc, char **argv) {
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
    char excerpt[SIT_EXCERPT_BYTES];
    sit_excerpt(argv[0], strlen(argv[0]), excerpt);
    if (argv[0][0] == '-')
        return cli_fail(CLI_BAD_INPUT, "a command must come before '%s'; see 'sitb --help'",
                        excerpt);
    return cli_fail(CLI_BAD_INPUT, "unknown command '%s'; see 'sitb --help'", excerpt);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return CLI_BAD_INPUT;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL});
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return CLI_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("sitb " SITB_COMMAND_VERSION "\nReads table formats %d to %d. Writes format %d for "
               "whole tables, and %d for parts.\n",
               SIT_OLDEST_FORMAT_VERSION, SIT_FORMAT_VERSION, SIT_WHOLE_VERSION, SIT_PARTS_VERSION);
        return CLI_DONE;
    }
    return run_command(argc - 1, argv + 1);
}

/* jansson leaves out whatever it had no memory for, and what remains would pass for an answer. */
static void *allocate_or_exit(size_t bytes) {
    void *block = malloc(bytes);
    if (!block) {
        fflush(stdout);
        _exit(cli_fail(CLI_FAILED, "out of memory"));
    }
    return block;
}

int main(int argc, char **argv) {
    json_set_alloc_funcs(allocate_or_exit, free);
    /* A limit on the size of files is then an error like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    int status = run(argc, argv);
    /* Results that did not reach a full disk must not pass for done. */
    if (fflush(stdout) != 0)
        return cli_fail(CLI_FAILED, "cannot write the output: %s", strerror(errno));
    if (ferror(stdout))
        return cli_fail(CLI_FAILED, "cannot write the output");
    return status;
}
