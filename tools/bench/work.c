#include "tools/bench/work.h"

#include "tools/cli/endings.h"

#include <stdlib.h>

cli_option bench_positions_option(bench_probing *probing) {
    return (cli_option){"positions",
                        "N",
                        "probe N random positions (default: 262144)",
                        .number = &probing->positions,
                        .least = 1,
                        .most = 1 << 26};
}

cli_option bench_milliseconds_option(bench_probing *probing) {
    return (cli_option){"milliseconds",
                        "N",
                        "time each kind of probe for at least so long (default: 300)",
                        .number = &probing->milliseconds,
                        .least = 1,
                        .most = 3600 * 1000};
}

bool bench_parse(int argc, char **argv, const char *about, const cli_option *options,
                 cli_arguments *arguments, int *exit_status) {
    const cli_spec spec = {.usage = "[OPTION]... [--men N | MATERIAL...]",
                           .about = about,
                           .options = options,
                           .operands = CLI_OPTIONAL_ENDINGS,
                           .default_rules = BENCH_RULES};
    return cli_parse(argc, argv, &spec, arguments, exit_status);
}

sit_status bench_endings(const cli_arguments *arguments, char *const *usual, sit_material **endings,
                         size_t *count, sit_error *error) {
    cli_arguments asked = *arguments;
    if (!asked.men && !asked.operand_count)
        for (asked.operands = (char **)usual; usual[asked.operand_count];)
            asked.operand_count++;
    size_t listed = 0;
    sit_status status = cli_endings(&asked, endings, &listed, error);
    *count = 0;
    for (size_t i = 0; i < listed && status == SIT_OK; i++) {
        sit_material material = (*endings)[i];
        char name[SIT_MATERIAL_NAME_BYTES];
        if (sit_material_men(material) > 2 && !sit_rules_drawn_by_material(&asked.rules, material))
            (*endings)[(*count)++] = material;
        else if (!asked.men)
            status = sit_fail(error, SIT_BAD_INPUT, "%s is drawn by material, and has no tables",
                              sit_material_name(material, name));
    }
    return status;
}
