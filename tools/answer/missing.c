#include "tools/answer/missing.h"

#include "tools/cli/generate_hint.h"

#include <stdlib.h>

static void add_ending(missing_endings *missing, sit_material material) {
    for (int i = 0; i < missing->count; i++)
        if (sit_material_equal(missing->endings[i], material))
            return;
    if (missing->count == MISSING_MOST_ENDINGS)
        return;
    int at = missing->count++;
    for (; at > 0 && sit_material_men(missing->endings[at - 1]) > sit_material_men(material); at--)
        missing->endings[at] = missing->endings[at - 1];
    missing->endings[at] = material;
}

void missing_add(missing_endings *missing, const sit_prober *prober, int most_men) {
    for (int i = 0; i < prober->missing_count; i++) {
        const sit_ending *ending = prober->missing[i].ending;
        if (ending && sit_material_men(ending->material) <= most_men)
            add_ending(missing, ending->material);
    }
}

void missing_tell(const missing_endings *missing, const cli_arguments *arguments,
                  const char *lead) {
    char *command = missing->count ? cli_generate_command(arguments, missing->endings[0]) : NULL;
    if (!command)
        return;
    fprintf(stderr, "sitb: %s, run: %s", lead, command);
    free(command);
    for (int i = 1; i < missing->count; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        fprintf(stderr, " %s", sit_material_name(missing->endings[i], name));
    }
    fputc('\n', stderr);
}
