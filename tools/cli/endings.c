#include "tools/cli/endings.h"

#include "core/part.h"

#include <stdlib.h>

sit_status cli_check_table_men(sit_material material, sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    int men = sit_material_men(material);
    return men <= SIT_MAX_TABLE_MEN
               ? SIT_OK
               : sit_fail(error, SIT_BAD_INPUT, "%s has %d men; a table holds at most %d",
                          sit_material_name(material, name), men, SIT_MAX_TABLE_MEN);
}

static sit_status add_ending(const char *text, bool or_parts, sit_material *endings, size_t *count,
                             sit_error *error) {
    sit_material material;
    if (sit_material_parse(text, &material, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (sit_material_men(material) == 2)
        return sit_fail(error, SIT_BAD_INPUT, "KvK is always a draw, and has no table");
    if (!(or_parts && sit_material_has_parts(material)) &&
        cli_check_table_men(material, error) != SIT_OK)
        return SIT_BAD_INPUT;
    for (size_t i = 0; i < *count; i++)
        if (sit_material_equal(endings[i], material))
            return SIT_OK;
    endings[(*count)++] = material;
    return SIT_OK;
}

static sit_status list_endings(const cli_arguments *arguments, bool or_parts,
                               sit_material **endings, size_t *count, sit_error *error) {
    size_t listed = sit_material_list(arguments->men, NULL, 0);
    sit_material *list = calloc(listed + (size_t)arguments->operand_count + 1, sizeof *list);
    if (!list)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    sit_material_list(arguments->men, list, listed);
    for (int i = 0; i < arguments->operand_count; i++) {
        if (add_ending(arguments->operands[i], or_parts, list, &listed, error) != SIT_OK) {
            free(list);
            return SIT_BAD_INPUT;
        }
    }
    *endings = list;
    *count = listed;
    return SIT_OK;
}

sit_status cli_endings(const cli_arguments *arguments, sit_material **endings, size_t *count,
                       sit_error *error) {
    return list_endings(arguments, false, endings, count, error);
}

sit_status cli_endings_or_parts(const cli_arguments *arguments, sit_material **endings,
                                size_t *count, sit_error *error) {
    return list_endings(arguments, true, endings, count, error);
}
