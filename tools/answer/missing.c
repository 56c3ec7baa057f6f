#include "tools/answer/missing.h"

#include "core/fen.h"
#include "core/part.h"

#include <stdio.h>

/* Up to so many men --from makes whole tables too. */
enum { MOST_NAMED_MEN = 5 };

_Static_assert(MISSING_WHAT_BYTES > SIT_MAX_MISSING * (MOST_NAMED_MEN + 2), "the names must fit");

bool missing_add_ending(missing_tables *missing, const sit_rules *rules, sit_material ending) {
    int men = sit_material_men(ending);
    /* An ending that is named gets a DTH file, which only a small one has anyway. */
    if (men > MOST_NAMED_MEN || sit_metrics_of(rules, ending, SIT_ALL_METRICS) !=
                                    sit_metrics_of(rules, ending, SIT_DEFAULT_METRICS))
        return false;
    for (int i = 0; i < missing->count; i++)
        if (sit_material_equal(missing->endings[i], ending))
            return true;
    if (missing->count == SIT_MAX_MISSING)
        return false;
    int at = missing->count++;
    for (; at > 0 && sit_material_men(missing->endings[at - 1]) > men; at--)
        missing->endings[at] = missing->endings[at - 1];
    missing->endings[at] = ending;
    for (int i = 0, length = 0; i < missing->count; i++) {
        char name[SIT_MATERIAL_NAME_BYTES];
        length += snprintf(missing->what + length, sizeof missing->what - (size_t)length, "%s%s",
                           i ? " " : "", sit_material_name(missing->endings[i], name));
    }
    return true;
}

bool missing_of_probe(const sit_prober *prober, const sit_state *state, missing_tables *missing) {
    *missing = (missing_tables){0};
    bool named = true;
    for (int i = 0; i < prober->missing_count && named; i++) {
        const sit_ending *ending = prober->missing[i].ending;
        named = ending && missing_add_ending(missing, &prober->set->rules, ending->material);
    }
    if (named)
        return missing->count;
    missing->count = 0;
    /* A FEN with a running count has no room for the halfmove clock. */
    char clock[32] = "";
    if (state->clocks.count_limit_plies && !state->clocks.halfmove_unknown)
        snprintf(clock, sizeof clock, " hmvc %d;", state->clocks.halfmove);
    char fen[SIT_FEN_BYTES];
    snprintf(missing->what, sizeof missing->what, "--from '%s%s'", sit_fen_write(state, fen),
             clock);
    sit_material material = sit_position_material(&state->position);
    return sit_material_has_parts(material) &&
           (sit_material_men(material) <= SIT_MAX_TABLE_MEN ||
            !sit_rules_promotion_changes_limit(&prober->set->rules, material));
}
