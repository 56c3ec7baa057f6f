#include "tools/audit/advice.h"

#include "tools/audit/proposals.h"

#include <string.h>

phrase phrase_share_won(const json_t *ending) {
    return phrase_of("%s of quiet positions (%s of all)",
                     phrase_share(field(ending, "white.quiet"), "wins").text,
                     phrase_share(field(ending, "white"), "wins").text);
}

phrase phrase_won_under(const json_t *ending, const json_t *count) {
    return phrase_percent(field_quiet(count, "wins_with_move"),
                          field_number(ending, "white.quiet.positions"));
}

bool is_seldom_won(const json_t *ending) {
    return 2 * field_number(ending, "white.quiet.wins") <
           field_number(ending, "white.quiet.positions");
}

/* A proposal for the quiet wins has no figure for all. */
static json_int_t left_to(const json_t *proposal, const char *key) {
    return field_number(proposal, key) ? field_number(proposal, key) : field_quiet(proposal, key);
}

bool leaves_wins(const json_t *proposal) {
    return left_to(proposal, "spoiled_by_count") || left_to(proposal, "spoiled_by_move_rule");
}

static phrase wins_left(const json_t *proposal, const char *key) {
    phrase quiet = phrase_counted(field_quiet(proposal, key), "quiet win");
    if (json_is_true(field(proposal, "quiet_only")))
        return quiet;
    return phrase_of("%s (%s in all)", quiet.text, phrase_number(field_number(proposal, key)).text);
}

phrase phrase_left_by(const json_t *report, const json_t *proposal) {
    int move_rule = (int)field_number(report, "move_rule_moves");
    int limit = (int)field_number(proposal, "limit_moves");
    phrase said = phrase_of("%s", "");
    if (left_to(proposal, "spoiled_by_move_rule"))
        said = phrase_of(" Under a limit of %d, the %d-move rule would still draw %s.", limit,
                         move_rule, wins_left(proposal, "spoiled_by_move_rule").text);
    else if (proposal && move_rule)
        said = phrase_of(" Under a limit of %d, the %d-move rule would draw no %swin.", limit,
                         move_rule, json_is_true(field(proposal, "quiet_only")) ? "quiet " : "");
    if (!left_to(proposal, "spoiled_by_count"))
        return said;
    return phrase_of("%s With %d moves the count would still draw %s, where the attacker must "
                     "first promote into another row.",
                     said.text, limit, wins_left(proposal, "spoiled_by_count").text);
}

phrase phrase_move_rule_aside(const json_t *report, const json_t *ending) {
    const char *material = field_text(ending, "material");
    const json_t *proposal = audit_proposal_for(report, material, false);
    int move_rule = (int)field_number(report, "move_rule_moves");
    const json_t *solved = NULL;
    EACH_ITEM (solved, field(proposal, "solved"))
        if (strcmp(field_text(solved, "material"), material) == 0 &&
            field_of_both(solved, "spoiled_by_move_rule"))
            return phrase_of(
                " The figures for each limit are the count's alone. From a limit of %d on, the "
                "%d-move rule draws wins too. With a limit of %d it draws %s.",
                move_rule, move_rule, (int)field_number(proposal, "limit_moves"),
                phrase_quiet_and_all(field_of_both(solved, "quiet.spoiled_by_move_rule"),
                                     field_of_both(solved, "spoiled_by_move_rule"))
                    .text);
    return phrase_of("%s", "");
}
