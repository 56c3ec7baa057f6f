#include "tools/bench/work.h"

#include "tools/cli/endings.h"

#include <stdlib.h>

cli_option bench_positions_option(int *positions) {
    return (cli_option){
        "positions",         "N",        "probe N random positions (default: 262144)",
        .number = positions, .least = 1, .most = 1 << 26};
}

sit_status bench_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                         sit_error *error) {
    cli_arguments asked = *arguments;
    char *usual[] = {"KRNvKR", "KRRvKR", "KNNvKR"};
    if (!asked.men && !asked.operand_count) {
        asked.operands = usual;
        asked.operand_count = sizeof usual / sizeof *usual;
    }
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
