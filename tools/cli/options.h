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

#include "core/rules.h"
#include "tables/file/paths.h"
#include "tools/cli/numbers.h"
#include "tools/cli/report.h"

/* One of the four targets is set. It keeps its value unless the option is given. */
typedef struct {
    const char *name;
    const char *value_name; /* for the help; NULL for a flag */
    const char *help;       /* may have several lines */
    bool *flag;
    const char **text;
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
    const char *usage;         /* what follows "sitb NAME" */
    const char *about;         /* a paragraph */
    const cli_option *options; /* ends with {0}; may be NULL */
    cli_operands operands;
    const char *default_rules; /* NULL for classic */
    bool writes_tables;        /* so the user's data directory is made, if it is the one in use */
} cli_spec;

typedef struct {
    const char *command;
    sit_rules rules;
    const char *rules_argument;     /* the name or the file, as given or by default */
    char path_list[SIT_PATH_BYTES]; /* the directories to read, with ':' between */
    char dir[SIT_PATH_BYTES];       /* the first of them, where tables are written */
    bool dir_given;
    bool is_data_directory; /* neither --dir nor $SITB_PATH names one */
    int men;                /* 0 without --men */
    int operand_count;
    char **operands;
} cli_arguments;

/* Returns false if the command is to end now with `*exit_status`: after --help, or after a mistake,
 * which has been reported. */
bool cli_parse(int argc, char **argv, const cli_spec *spec, cli_arguments *arguments,
               int *exit_status);

/* Sets the directories from `given`, which may be NULL, else $SITB_PATH, else the data directory.
 */
sit_status cli_find_directories(const char *given, cli_arguments *arguments, sit_error *error);
/* A built-in rule set, else a rule file, else the rule set of that name or folder that has tables
 * in the directories. The rules may keep a pointer to `name`. */
sit_status cli_find_rules(const cli_arguments *arguments, const char *name, sit_rules *rules,
                          sit_error *error);

/* Reports a mistake with a pointer to the command's help, and returns CLI_BAD_INPUT. */
int cli_usage_error(const cli_arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The endings asked for, canonical and each once: with --men, each after its successors, else in
 * the order given. `*count` is 0 if none was asked for. The caller frees `*endings`. */
sit_status cli_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                       sit_error *error);

/* The shell command that makes an ending's tables with these rules and this directory. The caller
 * frees it. NULL without memory. */
char *cli_generate_command(const cli_arguments *arguments, sit_material material);
/* The same for every ending of up to that many men. */
char *cli_generate_men_command(const cli_arguments *arguments, int men);

#endif
