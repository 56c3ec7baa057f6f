#include "tools/bench/work.h"

#include <stdlib.h>

sit_status bench_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                         sit_error *error) {
    char *usual[] = {"KRNvKR", "KRRvKR", "KNNvKR"};
    cli_arguments asked = *arguments;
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
