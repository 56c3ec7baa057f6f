#include "tools/cli/options.h"

#include "core/text.h"
#include "tools/cli/directories.h"

#include <assert.h>
#include <getopt.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_OPTIONS = 32, FIRST_OPTION_CODE = 256, HELP_COLUMN = 24 };

int cli_usage_error(const cli_arguments *arguments, const char *format, ...) {
    char cause[sizeof(sit_error)];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    return cli_fail(CLI_BAD_INPUT, "%s; see '%s --help'", cause, arguments->command);
}

static void print_help(const char *command, const cli_spec *spec, const cli_option *options) {
    printf("Usage: %s %s\n\n%s\n\nOptions:\n", command, spec->usage, spec->about);
    for (; options->name; options++) {
        int width =
            printf("  --%s %s", options->name, options->value_name ? options->value_name : "");
        printf("%*s", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "");
        for (const char *at = options->help; *at; at++)
            printf("%c%*s", *at, *at == '\n' ? HELP_COLUMN : 0, "");
        putchar('\n');
    }
}

static sit_status store(const cli_option *option, const char *value, sit_error *error) {
    char name[64];
    snprintf(name, sizeof name, "--%s", option->name);
    if (option->number)
        return cli_parse_number(name, value, option->least, option->most, option->number, error);
    if (option->bytes)
        return cli_parse_size(name, value, option->bytes, error);
    if (option->texts)
        option->texts->items[option->texts->count++] = value;
    else if (option->text)
        *option->text = value;
    else
        *option->flag = true;
    return SIT_OK;
}

static sit_status refuse_option(int code, const char *word, const cli_option *options,
                                sit_error *error) {
    char excerpt[SIT_EXCERPT_BYTES];
    if (optopt >= FIRST_OPTION_CODE)
        return sit_fail(error, SIT_BAD_INPUT, "--%s %s", options[optopt - FIRST_OPTION_CODE].name,
                        code == ':' ? "needs a value" : "takes no value");
    const char letter[] = {'-', (char)optopt, '\0'};
    const char *given = optopt ? letter : word;
    return sit_fail(error, SIT_BAD_INPUT, "unknown option '%s'",
                    sit_excerpt(given, strlen(given), excerpt));
}

/* The last of `options` is --help. */
static sit_status read_options(int argc, char **argv, const cli_option *options, int count,
                               sit_error *error) {
    struct option table[MAX_OPTIONS + 1] = {0};
    for (int i = 0; i < count; i++)
        table[i] = (struct option){.name = options[i].name,
                                   .has_arg = options[i].flag ? no_argument : required_argument,
                                   .val = FIRST_OPTION_CODE + i};
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return refuse_option(code, argv[optind - 1], options, error);
        const cli_option *option = &options[code == 'h' ? count - 1 : code - FIRST_OPTION_CODE];
        if (store(option, optarg, error) != SIT_OK)
            return SIT_BAD_INPUT;
    }
    return SIT_OK;
}

static sit_status check_operands(cli_operands kind, const cli_arguments *arguments,
                                 sit_error *error) {
    char excerpt[SIT_EXCERPT_BYTES];
    if (kind == CLI_NO_OPERANDS && arguments->operand_count)
        return sit_fail(
            error, SIT_BAD_INPUT, "unexpected argument '%s'",
            sit_excerpt(arguments->operands[0], strlen(arguments->operands[0]), excerpt));
    if (arguments->men && arguments->operand_count)
        return sit_fail(error, SIT_BAD_INPUT, "give --men or endings, not both");
    if (kind == CLI_ENDINGS && !arguments->men && !arguments->operand_count)
        return sit_fail(error, SIT_BAD_INPUT, "give --men N, or endings such as KSFvKR");
    return SIT_OK;
}

bool cli_parse(int argc, char **argv, const cli_spec *spec, cli_arguments *arguments,
               int *exit_status) {
    *arguments =
        (cli_arguments){.rules_argument = spec->default_rules ? spec->default_rules : "classic"};
    snprintf(arguments->command, sizeof arguments->command, "%s%s", spec->program ? "" : "sitb ",
             spec->program ? spec->program : argv[0]);
    const char *dir = NULL;
    bool help = false;
    char rules_help[192];
    snprintf(rules_help, sizeof rules_help,
             "one of " SIT_BUILTIN_RULES
             ",\na rule file, or the name of one that has tables\n(default: %s)",
             arguments->rules_argument);

    cli_option options[MAX_OPTIONS + 1] = {0};
    int count = 0;
    const cli_option *lists[] = {spec->options, spec->more_options};
    for (int list = 0; list < 2; list++)
        for (const cli_option *option = lists[list]; option && option->name; option++) {
            assert(count + 4 < MAX_OPTIONS);
            options[count++] = *option;
        }
    if (spec->operands == CLI_ENDINGS || spec->operands == CLI_OPTIONAL_ENDINGS)
        options[count++] = (cli_option){.name = "men",
                                        .value_name = "N",
                                        .help = "every ending of up to N men",
                                        .number = &arguments->men,
                                        .least = 3,
                                        .most = SIT_MAX_TABLE_MEN};
    options[count++] =
        (cli_option){"rules", "NAME|FILE", rules_help, .text = &arguments->rules_argument};
    options[count++] = (cli_option){"dir", "DIR",
                                    "where tables are kept (default: $SITB_PATH, else\n"
                                    "$XDG_DATA_HOME/sitb, else ~/.local/share/sitb)",
                                    .text = &dir};
    options[count++] = (cli_option){"help", .help = "print this help", .flag = &help};

    sit_error error;
    sit_status status = read_options(argc, argv, options, count, &error);
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    *exit_status = CLI_DONE;
    if (help)
        print_help(arguments->command, spec, options);
    else if (status != SIT_OK || check_operands(spec->operands, arguments, &error) != SIT_OK ||
             cli_find_directories(dir, arguments, &error) != SIT_OK)
        *exit_status = cli_usage_error(arguments, "%s", error.message);
    else if (cli_find_rules(arguments, arguments->rules_argument, &arguments->rules, &error) !=
                 SIT_OK ||
             (spec->writes_tables && cli_make_data_directory(arguments, &error) != SIT_OK))
        *exit_status = cli_report(&error);
    return !help && *exit_status == CLI_DONE;
}
