#include "probe/endings.h"

#include <stdlib.h>

enum { LARGE_CHAIN_BITS = 10 };

typedef struct sit_large_ending {
    struct sit_large_ending *next;
    sit_ending_slot slot[2]; /* by whether it is swapped */
    sit_ending ending;
} sit_large_ending;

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

static void describe_ending(sit_ending *ending, const sit_rules *rules, sit_material material) {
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
    ending->has_parts = sit_material_has_parts(material);
}

static void add_ending(sit_endings *index, const sit_rules *rules, sit_material material) {
    sit_ending *ending = &index->endings[index->count++];
    describe_ending(ending, rules, material);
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
                      .slot_bits = bits,
                      .rules = rules,
                      .chains = (_Atomic(sit_large_ending *) *)calloc(1U << LARGE_CHAIN_BITS,
                                                                      sizeof *index->chains)};
    if (!materials || !index->chains || !index->endings || !index->slots) {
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

static sit_material material_of_key(uint64_t key) {
    sit_material material = sit_bare_kings();
    for (int color = 0; color < 2; color++)
        for (int piece = SIT_KING + 1; piece < SIT_PIECE_KINDS; piece++)
            material.men[color][piece] = (uint8_t)(key / sit_key_of_kind(8 * color + piece) % 16);
    return material;
}

static const sit_ending_slot *slot_in_chain(const sit_large_ending *large, uint64_t key) {
    for (; large; large = large->next)
        if (large->slot[0].key == key || large->slot[1].key == key)
            return &large->slot[large->slot[0].key != key];
    return NULL;
}

const sit_ending_slot *sit_endings_large(const sit_endings *index, uint64_t key,
                                         const sit_ending_slot *empty) {
    /* Each colour has half of the key, so this is the same either way round. */
    uint64_t hash = (key + (key << 32 | key >> 32)) * 0x9E3779B97F4A7C15ULL;
    _Atomic(sit_large_ending *) *chain = &index->chains[hash >> (64 - LARGE_CHAIN_BITS)];
    sit_large_ending *first = atomic_load(chain);
    const sit_ending_slot *found = slot_in_chain(first, key);
    if (found)
        return found;
    sit_material material = material_of_key(key);
    if (!sit_material_has_parts(material))
        return empty;
    sit_large_ending *made = (sit_large_ending *)calloc(1, sizeof *made);
    if (!made)
        return empty;
    material = sit_material_canonical(material);
    describe_ending(&made->ending, index->rules, material);
    made->slot[0] = (sit_ending_slot){material_key(material), &made->ending, false};
    made->slot[1] =
        (sit_ending_slot){material_key(sit_material_swapped(material)), &made->ending, true};
    do
        made->next = first;
    while (!atomic_compare_exchange_strong(chain, &first, made) &&
           !(found = slot_in_chain(first, key)));
    if (!found)
        return slot_in_chain(made, key);
    free(made);
    return found;
}

void sit_endings_visit(const sit_endings *index, void (*visit)(sit_ending *ending)) {
    for (size_t i = 0; i < index->count; i++)
        visit(&index->endings[i]);
    for (size_t i = 0; index->chains && i < 1U << LARGE_CHAIN_BITS; i++)
        for (sit_large_ending *large = atomic_load(&index->chains[i]); large; large = large->next)
            visit(&large->ending);
}

static void close_files_of(sit_ending *ending) {
    for (int metric = 0; metric < SIT_METRICS; metric++)
        sit_file_place_clear(&ending->files[metric]);
    for (int metric = 0; metric < SIT_METRICS; metric++)
        sit_parts_place_clear(&ending->parts[metric]);
}

void sit_endings_destroy(sit_endings *index) {
    sit_endings_visit(index, close_files_of);
    for (size_t i = 0; index->chains && i < 1U << LARGE_CHAIN_BITS; i++)
        for (sit_large_ending *large = atomic_load(&index->chains[i]), *next; large; large = next) {
            next = large->next;
            free(large);
        }
    free((void *)index->chains);
    free(index->endings);
    free(index->slots);
    *index = (sit_endings){0};
}

const sit_ending_slot *sit_endings_find_material(const sit_endings *index, sit_material material) {
    return sit_endings_slot(index, material_key(material));
}
