#include "probe/endings.h"

#include <stdlib.h>

static uint64_t material_key(sit_material material) {
    uint64_t key = 0;
    for (int color = 0; color < 2; color++)
        for (int piece = SIT_KING + 1; piece < SIT_PIECE_KINDS; piece++)
            key += material.men[color][piece] * sit_key_of_kind(8 * color + piece);
    return key;
}

static void add_slot(sit_endings *index, sit_ending *ending, bool swapped) {
    uint64_t key =
        material_key(swapped ? sit_material_swapped(ending->material) : ending->material);
    *sit_endings_slot(index, key) =
        (sit_ending_slot){.key = key, .ending = ending, .swapped = swapped};
}

static void add_ending(sit_endings *index, const sit_rules *rules, sit_material material) {
    sit_ending *ending = &index->endings[index->count++];
    ending->material = material;
    ending->symmetric = sit_sides_are_alike(material);
    ending->drawn = sit_material_men(material) == 2 || sit_rules_drawn_by_material(rules, material);
    ending->count_can_run = sit_rules_count_can_run(rules, material);
    ending->can_restart_clock = sit_rules_can_restart_clock(rules, material);
    ending->promotion_changes_limit = sit_rules_promotion_changes_limit(rules, material);
    ending->longest_sure_win_plies = sit_rules_longest_sure_win_plies(rules, material);
    ending->running_metric = sit_running_metric(rules, material);
    ending->has_dtz = sit_rules_has_dtz(rules, material);
    ending->count_limit_plies = sit_rules_count_limit_plies(rules, material);
    ending->longest_counted_win_plies = sit_rules_longest_counted_win_plies(rules, material);
    add_slot(index, ending, false);
    if (!ending->symmetric)
        add_slot(index, ending, true);
}

sit_status sit_endings_init(sit_endings *index, const sit_rules *rules, sit_error *error) {
    size_t count = 1 + sit_material_list(SIT_MAX_TABLE_MEN, NULL, 0);
    int bits = 1;
    while (1ULL << bits < 3 * count)
        bits++;
    sit_material *materials = (sit_material *)calloc(count, sizeof *materials);
    *index =
        (sit_endings){.endings = (sit_ending *)calloc(count, sizeof *index->endings),
                      .slots = (sit_ending_slot *)calloc((size_t)1 << bits, sizeof *index->slots),
                      .slot_bits = bits};
    if (!materials || !index->endings || !index->slots) {
        free(materials);
        sit_endings_destroy(index);
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the list of endings");
    }
    materials[0].men[SIT_WHITE][SIT_KING] = materials[0].men[SIT_BLACK][SIT_KING] = 1;
    sit_material_list(SIT_MAX_TABLE_MEN, materials + 1, count - 1);
    /* Small endings go in first, and so are found in the first slot tried. */
    for (size_t i = 0; i < count; i++)
        add_ending(index, rules, materials[i]);
    free(materials);
    return SIT_OK;
}

void sit_endings_destroy(sit_endings *index) {
    for (size_t i = 0; i < index->count; i++)
        for (int metric = 0; metric < SIT_METRICS; metric++)
            sit_file_place_clear(&index->endings[i].files[metric]);
    free(index->endings);
    free(index->slots);
    *index = (sit_endings){0};
}

const sit_ending_slot *sit_endings_find_material(const sit_endings *index, sit_material material) {
    return sit_endings_slot(index, material_key(material));
}
