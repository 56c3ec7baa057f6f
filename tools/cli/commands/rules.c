#include "tools/cli/commands/commands.h"
#include "tools/cli/options.h"
#include "tools/cli/rule_file.h"

int rules_command(int argc, char **argv) {
    const cli_spec spec = {
        .usage = "[--rules NAME|FILE]",
        .about = "Prints a rule set as a rule file, to start your own from:\n"
                 "  sitb rules --rules fairy > mine.ini\n"
                 "The built-in rule sets are " SIT_BUILTIN_RULES ".",
    };
    cli_arguments arguments;
    int status;
    if (cli_parse(argc, argv, &spec, &arguments, &status))
        rule_file_write(stdout, &arguments.rules);
    return status;
}
