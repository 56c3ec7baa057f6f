#include "tools/cli/endings.h"

#include <stdlib.h>

static sit_status add_ending(const char *text, sit_material *endings, size_t *count,
                             sit_error *error) {
    sit_material material;
    char name[SIT_MATERIAL_NAME_BYTES];
    if (sit_material_parse(text, &material, error) != SIT_OK)
        return SIT_BAD_INPUT;
    int men = sit_material_men(material);
    if (men == 2)
        return sit_fail(error, SIT_BAD_INPUT, "KvK is always a draw, and has no table");
    if (men > SIT_MAX_TABLE_MEN)
        return sit_fail(error, SIT_BAD_INPUT, "%s has %d men; a table holds at most %d",
                        sit_material_name(material, name), men, SIT_MAX_TABLE_MEN);
    for (size_t i = 0; i < *count; i++)
        if (sit_material_equal(endings[i], material))
            return SIT_OK;
    endings[(*count)++] = material;
    return SIT_OK;
}

sit_status cli_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                       sit_error *error) {
    size_t listed = sit_material_list(arguments->men, NULL, 0);
    sit_material *list = calloc(listed + (size_t)arguments->operand_count + 1, sizeof *list);
    if (!list)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_material_list(arguments->men, list, listed);
    for (int i = 0; i < arguments->operand_count; i++) {
        if (add_ending(arguments->operands[i], list, &listed, error) != SIT_OK) {
            free(list);
            return SIT_BAD_INPUT;
        }
    }
    *endings = list;
    *count = listed;
    return SIT_OK;
}
