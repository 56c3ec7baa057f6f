/* A subcommand's command line: its own options, those that all share, and its --help.
 *
 *     bool json = false;
 *     int threads = 0;
 *     const cli_option options[] = {
 *         {"json", .help = "print JSON", .flag = &json},
 *         {"threads", "N", "use N threads", .number = &threads, .least = 1, .most = 1024},
 *         {0},
 *     };
 *     const cli_spec spec = {.usage = "[OPTION]...", .about = "Does it.", .options = options};
 *     cli_arguments arguments;
 *     int status;
 *     if (!cli_parse(argc, argv, &spec, &arguments, &status))
 *         return status;
 */
#ifndef SIT_TOOLS_CLI_OPTIONS_H
#define SIT_TOOLS_CLI_OPTIONS_H

#include "tools/cli/arguments.h"
#include "tools/cli/numbers.h"
#include "tools/cli/report.h"

/* The values of an option that may be given several times. `items` has room for argc of them. */
typedef struct {
    const char **items;
    int count;
} cli_texts;

/* One of the five targets is set. It keeps its value unless the option is given. */
typedef struct {
    const char *name;
    const char *value_name; /* for the help; NULL for a flag */
    const char *help;       /* may have several lines */
    bool *flag;
    const char **text;
    cli_texts *texts;
    uint64_t *bytes;
    int *number;
    int least, most; /* for `number` */
} cli_option;

typedef enum {
    CLI_NO_OPERANDS,
    CLI_ANY_OPERANDS,
    CLI_ENDINGS,         /* --men N or MATERIAL..., for cli_endings() */
    CLI_OPTIONAL_ENDINGS /* the same, or neither */
} cli_operands;

typedef struct {
    const char *program;            /* its name, if it is no subcommand of sitb */
    const char *usage;              /* what follows "sitb NAME" */
    const char *about;              /* a paragraph */
    const cli_option *options;      /* ends with {0}; may be NULL */
    const cli_option *more_options; /* the same, for those that it shares with another */
    cli_operands operands;
    const char *default_rules; /* NULL for classic */
    bool writes_tables;        /* so the user's data directory is made, if it is the one in use */
} cli_spec;

/* Returns false if the command is to end now with `*exit_status`: after --help, or after a mistake,
 * which has been reported. */
bool cli_parse(int argc, char **argv, const cli_spec *spec, cli_arguments *arguments,
               int *exit_status);

/* Reports a mistake with a pointer to the command's help, and returns CLI_BAD_INPUT. */
int cli_usage_error(const cli_arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
