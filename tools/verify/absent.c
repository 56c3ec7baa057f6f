#include "tools/verify/absent.h"

#include <stdlib.h>

/* All those of up to five men are named. */
enum { MOST_NAMED_ENDINGS = 100 };

/* The parts that follow one position say nothing of the other endings of as many men. */
static int most_complete_men(const verify_files *files) {
    int most = 0;
    for (size_t i = 0; i < files->set.count; i++) {
        int men = sit_material_men(files->set.endings[i].job.material);
        if (files->set.endings[i].asked && men > most)
            most = men;
    }
    for (size_t i = 0; i < files->parts.count; i++) {
        int men = sit_material_men(files->parts.endings[i].stocked->material);
        char share[VERIFY_SHARE_BYTES];
        if (men > most && men <= SIT_MAX_TABLE_MEN &&
            verify_share_text(&files->parts.endings[i], share))
            most = men;
    }
    return most;
}

static bool is_held(const verify_files *files, sit_material material) {
    const verify_ending *whole = verify_find_ending(&files->set, material);
    for (size_t i = 0; i < files->parts.count; i++) {
        const sit_stocked_ending *own = files->parts.endings[i].stocked;
        if (sit_material_equal(own->material, material) && sit_has_files_of_parts(own))
            return true;
    }
    return whole && whole->asked;
}

bool verify_print_absent(const verify_files *files, FILE *out) {
    int most = most_complete_men(files);
    size_t count = sit_material_list(most, NULL, 0);
    sit_material *endings = calloc(count + 1, sizeof *endings);
    if (!endings)
        return false;
    sit_material_list(most, endings, count);
    for (int men = 3; men <= most; men++) {
        size_t absent = 0;
        for (const sit_material *ending = endings; ending < endings + count; ending++) {
            char name[SIT_MATERIAL_NAME_BYTES];
            if (sit_material_men(*ending) != men || is_held(files, *ending) ||
                ++absent > MOST_NAMED_ENDINGS)
                continue;
            if (absent == 1)
                fprintf(out, "Endings of %d men that are absent:", men);
            fprintf(out, " %s", sit_material_name(*ending, name));
        }
        if (absent > MOST_NAMED_ENDINGS)
            fprintf(out, " and %zu more", absent - MOST_NAMED_ENDINGS);
        if (absent)
            fputs(".\n", out);
    }
    free(endings);
    return true;
}
