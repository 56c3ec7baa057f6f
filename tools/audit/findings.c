#include "tools/audit/findings.h"

#include "tools/audit/advice.h"
#include "tools/audit/limit_findings.h"

/* A share too small to show is given as a number. */
static phrase share_won(const json_t *turn) {
    json_int_t wins = field_number(turn, "quiet.wins");
    json_int_t positions = field_number(turn, "quiet.positions");
    phrase of_all = phrase_percent(field_number(turn, "wins"), field_number(turn, "positions"));
    if (wins < positions / 10000)
        return phrase_of("%s (%s of all positions)", phrase_counted(wins, "quiet position").text,
                         of_all.text);
    return phrase_of("%s of quiet positions (%s of all)", phrase_percent(wins, positions).text,
                     of_all.text);
}

static void judge_drawn(finding_writer *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    finding_cover(out, material);
    finding_say(out, "Without the rule that draws %s, ", material);
    for (int black = 0; black < 2; black++) {
        const json_t *side = field(ending, black ? "black" : "white");
        finding_say(out, "%s (%s)", black ? " Black" : "White", phrase_force(material, black).text);
        if (!field_number(side, "with_move.wins"))
            finding_say(out, " would never win.");
        else
            finding_say(
                out, " would win %s with the move, and %s without it. His longest mate takes %s.",
                share_won(field(side, "with_move")).text,
                share_won(field(side, "without_move")).text,
                phrase_moves(side, "longest_mate_moves").text);
    }
    bool wins = field_of_both(ending, "with_move.wins") > 0;
    finding_conclude(out, "material", wins,
                     phrase_of("%s is %s.", phrase_ending(material).text,
                               wins ? "not always a draw on the board" : "a true draw"));
}

typedef struct {
    const char *key;
    json_int_t endings, positions, quiet;
    const json_t *most;
} losses;

static void add_losses(losses *sum, const json_t *endings) {
    phrase quiet_key = phrase_of("quiet.%s", sum->key);
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        json_int_t positions = field_of_both(ending, sum->key);
        json_int_t quiet = field_of_both(ending, quiet_key.text);
        json_int_t most_quiet = field_of_both(sum->most, quiet_key.text);
        sum->endings += positions > 0;
        sum->positions += positions;
        sum->quiet += quiet;
        if (quiet > most_quiet ||
            (quiet == most_quiet && positions > field_of_both(sum->most, sum->key)))
            sum->most = ending;
    }
}

static void say_losses(finding_writer *out, const losses *sum) {
    const char *material = field_text(sum->most, "material");
    finding_say(out, "The ending %s is %s (%s), with %s drawn: %s.",
                sum->endings > 1 ? "most affected" : "affected", phrase_ending(material).text,
                material,
                phrase_quiet_and_all(field_of_both(sum->most, phrase_of("quiet.%s", sum->key).text),
                                     field_of_both(sum->most, sum->key))
                    .text,
                phrase_share_spoiled(sum->most, sum->key).text);
    if (sum->endings > 1)
        finding_say(out, " Together they lose %s.",
                    phrase_quiet_and_all(sum->quiet, sum->positions).text);
}

static void judge_count_to_come(finding_writer *out) {
    losses sum = {.key = "spoiled_by_count"};
    add_losses(&sum, field(out->report, "uncounted"));
    if (!sum.endings) {
        finding_say(out,
                    "Outside the counted endings, every forced mate can be had inside the count.");
        finding_conclude(
            out, "count-to-come", false,
            phrase_of("No other ending audited loses a win to a count that has yet to start."));
        return;
    }
    finding_say(out, "Some wins lead only through a counted ending that cannot be won in time. ");
    say_losses(out, &sum);
    finding_conclude(out, "count-to-come", true,
                     phrase_of("%s lose%s wins to a count that has yet to start.",
                               phrase_counted(sum.endings, "other ending").text,
                               sum.endings == 1 ? "s" : ""));
}

/* Wins that a count spoils first are not laid to the move rule, until the count is longer. */
static bool say_left_by_longer_counts(finding_writer *out) {
    bool any = false;
    const json_t *proposal = NULL;
    EACH_ITEM (proposal, field(out->report, "proposals")) {
        json_int_t old = field_number(proposal, "replaces_moves");
        if (!old || old >= field_number(proposal, "limit_moves") ||
            !field_number(proposal, "spoiled_by_move_rule"))
            continue;
        any = true;
        finding_say(
            out,
            " If the count of %d were raised to %d, the move rule would draw %s in its endings.",
            (int)old, (int)field_number(proposal, "limit_moves"),
            phrase_positions(proposal, "spoiled_by_move_rule").text);
    }
    return any;
}

static void judge_move_rule(finding_writer *out) {
    losses sum = {.key = "spoiled_by_move_rule"};
    add_losses(&sum, field(out->report, "counted"));
    add_losses(&sum, field(out->report, "uncounted"));
    phrase rule = phrase_of("the %d-move rule", (int)field_number(out->report, "move_rule_moves"));
    if (!sum.endings) {
        finding_say(out, "Every win that the count allows can also be had under the move rule.");
        bool would = say_left_by_longer_counts(out);
        finding_conclude(out, "move-rule", false,
                         phrase_of("%s spoils no further win in the endings audited%s.", rule.text,
                                   would ? ", but would under a longer count" : ""));
        return;
    }
    finding_say(out, "Some wins that no count spoils need too long a run without a capture, a pawn "
                     "move or a promotion. ");
    say_losses(out, &sum);
    say_left_by_longer_counts(out);
    finding_conclude(
        out, "move-rule", true,
        phrase_of("%s spoils wins in %s.", rule.text, phrase_counted(sum.endings, "ending").text));
}

static void judge_mostly_drawn(finding_writer *out, const json_t *endings) {
    finding_say(out, "Even with the move, the side that leads can only draw most quiet "
                     "positions. " AUDIT_LEAD_MEANS);
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings)
        finding_cover(out, field_text(ending, "material"));
    size_t count = json_array_size(endings);
    finding_conclude(out, "mostly-drawn", false,
                     phrase_of("%s %s mostly drawn despite a lead in material.",
                               phrase_counted((json_int_t)count, "ending").text,
                               count == 1 ? "is" : "are"));
}

static void judge_against(finding_writer *out) {
    const json_t *endings = field(out->report, "against.endings");
    const json_t *most = json_array_get(endings, 0);
    const json_t *ending = NULL;
    json_int_t positions = 0;
    json_int_t quiet = 0;
    EACH_ITEM (ending, endings) {
        positions += field_number(ending, "differ");
        quiet += field_number(ending, "quiet.differ");
        if (field_number(ending, "quiet.differ") > field_number(most, "quiet.differ"))
            most = ending;
    }
    const char *material = field_text(most, "material");
    if (most)
        finding_say(
            out, "The result differs in %s. %s in %s (%s): %s of its quiet positions (%s of all).",
            phrase_quiet_and_all(quiet, positions).text,
            json_array_size(endings) == 1 ? "They are" : "The most are",
            phrase_ending(material).text, material,
            phrase_percent(field_number(most, "quiet.differ"),
                           field_number(most, "quiet.positions"))
                .text,
            phrase_percent(field_number(most, "differ"), field_number(most, "positions")).text);
    else
        finding_say(out, "Every position has the same result under both.");
    phrase verdict = phrase_of("differ in %s",
                               phrase_counted((json_int_t)json_array_size(endings), "ending").text);
    finding_conclude(out, "against", most != NULL,
                     phrase_of("The rule sets %s and %s %s.", field_text(out->report, "rules"),
                               field_text(out->report, "against.rules"),
                               most ? verdict.text : "agree in the endings audited"));
}

json_t *audit_findings(const json_t *report) {
    finding_writer out = {.report = report, .list = json_array()};
    const json_t *counted = field(report, "counted");
    const json_t *drawn = field(report, "drawn_by_material");
    audit_judge_limits(&out);
    const json_t *ending = NULL;
    EACH_ITEM (ending, drawn)
        judge_drawn(&out, ending);
    bool has_count = json_is_true(field(report, "has_count"));
    if (has_count && json_array_size(field(report, "endings")) >
                         json_array_size(counted) + json_array_size(drawn))
        judge_count_to_come(&out);
    if (field_number(report, "move_rule_moves")) {
        judge_move_rule(&out);
    } else if (!has_count && !json_array_size(drawn)) {
        finding_say(&out, "No count, move rule or draw by material applies to these endings.");
        finding_conclude(&out, "none", false, phrase_of("These rules set no limit on a win."));
    }
    if (json_array_size(field(report, "mostly_drawn")))
        judge_mostly_drawn(&out, field(report, "mostly_drawn"));
    if (json_is_object(field(report, "against")))
        judge_against(&out);
    if (!out.failed)
        return out.list;
    json_decref(out.list);
    return NULL;
}
