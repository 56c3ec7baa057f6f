#include "tools/audit/limit_findings.h"

#include "tools/audit/advice.h"
#include "tools/audit/proposals.h"

#include <string.h>

static phrase attackers(const json_t *ending) {
    const char *material = field_text(ending, "material");
    return phrase_of("the %s (%s)", phrase_force(material, false).text, material);
}

static void say_counted_ending(finding_writer *out, const json_t *ending) {
    if (!field_of_both(ending, "forced_mates")) {
        finding_say(out, "With %s, mate can never be forced.", attackers(ending).text);
        return;
    }
    finding_say(out,
                "With %s and the move, the attacker wins %s. The longest forced mate takes %s.",
                attackers(ending).text, phrase_share_won(ending).text,
                phrase_moves(ending, "longest_mate_moves").text);
    if (field_of_both(ending, "spoiled_by_count"))
        finding_say(out,
                    " The count draws %s: %s with the attacker to move, and %s with the lone king "
                    "to move.",
                    phrase_share_spoiled(ending, "spoiled_by_count").text,
                    phrase_positions(field(ending, "white"), "spoiled_by_count").text,
                    phrase_positions(field(ending, "black"), "spoiled_by_count").text);
}

static void say_inherited(finding_writer *out, const json_t *ending) {
    const char *rest = field_text(ending, "longest_mate_ends_in");
    if (strlen(rest) < strlen(field_text(ending, "material")))
        finding_say(out,
                    " In the longest mate of all the lone king takes a man, and what is left (%s) "
                    "must finish under the limit that the count began with.",
                    rest);
}

/* The endings that share a limit. */
typedef struct {
    const json_t *first; /* the smallest force that can mate, if sorted by men */
    const json_t *slowest, *slowest_quiet;
    int endings, spoiled, spoiled_quiet;
} limit_group;

static limit_group gather(finding_writer *out, const json_t *first) {
    limit_group group = {.first = first, .slowest = first, .slowest_quiet = first};
    const json_t *ending = NULL;
    EACH_ITEM (ending, field(out->report, "counted")) {
        if (field_number(ending, "limit_moves") != field_number(first, "limit_moves"))
            continue;
        finding_cover(out, field_text(ending, "material"));
        group.endings++;
        if (!field_of_both(group.first, "forced_mates") && field_of_both(ending, "forced_mates"))
            group.first = ending;
        group.spoiled += field_of_both(ending, "spoiled_by_count") > 0;
        group.spoiled_quiet += field_of_both(ending, "quiet.spoiled_by_count") > 0;
        if (field_number(ending, "least_limit_moves") >
            field_number(group.slowest, "least_limit_moves"))
            group.slowest = ending;
        if (field_number(ending, "quiet.least_limit_moves") >
            field_number(group.slowest_quiet, "quiet.least_limit_moves"))
            group.slowest_quiet = ending;
    }
    return group;
}

static void say_group(finding_writer *out, const limit_group *group) {
    say_counted_ending(out, group->first);
    if (group->endings > 1 && group->spoiled)
        finding_say(out,
                    " Of the %d endings with this limit, it spoils quiet wins in %d, and some win "
                    "in %d.",
                    group->endings, group->spoiled_quiet, group->spoiled);
    else if (group->endings > 1)
        finding_say(out, " None of the %d endings with this limit loses a win to it.",
                    group->endings);
    if (field_number(group->slowest, "least_limit_moves") >
        field_number(group->first, "least_limit_moves")) {
        finding_say(out, " The slowest force is %s, with up to %s", attackers(group->slowest).text,
                    phrase_moves(group->slowest, "longest_mate_moves").text);
        if (group->spoiled)
            finding_say(out, "; the count draws %s",
                        phrase_share_spoiled(group->slowest, "spoiled_by_count").text);
        finding_say(out, ". With the move it wins %s.", phrase_share_won(group->slowest).text);
    }
    if (group->spoiled)
        say_inherited(out, group->slowest);
}

static void say_least_limit(finding_writer *out, const limit_group *group) {
    const char *material = field_text(group->first, "material");
    const json_t *for_all = audit_proposal_for(out->report, material, false);
    const json_t *for_quiet = audit_proposal_for(out->report, material, true);
    json_int_t quiet = field_number(group->slowest_quiet, "quiet.least_limit_moves");
    json_int_t all = field_number(group->slowest, "least_limit_moves");
    if (!all)
        return;
    finding_say(out, " The least limit that %s is %s",
                leaves_wins(for_all) ? "is as long as every mate" : "spoils no win",
                phrase_counted(all, "move").text);
    if (quiet == all)
        finding_say(out, ", even for quiet positions alone");
    finding_say(out, ".%s", phrase_left_by(out->report, for_all).text);
    if (for_quiet)
        finding_say(out, " For quiet positions alone it is %s.%s",
                    phrase_counted(quiet, "move").text,
                    phrase_left_by(out->report, for_quiet).text);
}

static void judge_limit(finding_writer *out, const json_t *any) {
    limit_group group = gather(out, any);
    const json_t *first = group.first;
    say_group(out, &group);
    say_least_limit(out, &group);
    const json_t *ending = NULL;
    EACH_ITEM (ending, field(out->report, "counted"))
        if (field_number(ending, "limit_moves") == field_number(first, "limit_moves"))
            finding_say(out, "%s", phrase_promotion_into_row(ending).text);
    phrase force = phrase_force(field_text(first, "material"), false);
    phrase verdict = phrase_of("not always enough");
    if (!group.spoiled && group.endings == 1)
        verdict = phrase_of("enough for the %s", force.text);
    else if (!group.spoiled && field_number(out->report, "men"))
        verdict = phrase_of("enough in %s", phrase_scope(out->report).text);
    else if (!group.spoiled)
        verdict = phrase_of("enough in the %d endings audited that have it", group.endings);
    else if (!field_of_both(first, "spoiled_by_count") && field_of_both(first, "forced_mates"))
        verdict = phrase_of("enough for the %s, but not for every force that has it", force.text);
    phrase caution = phrase_of("%s", "");
    if (field_of_both(first, "forced_mates") && is_seldom_won(first))
        caution = phrase_of(" With the move, the %s can win only %s of quiet positions.",
                            force.text, phrase_share(field(first, "white.quiet"), "wins").text);
    finding_conclude(out, "count", group.spoiled > 0,
                     phrase_of("a count of %s is %s.%s",
                               phrase_counted(field_number(first, "limit_moves"), "move").text,
                               verdict.text, caution.text));
}

static void say_uncounted_force(finding_writer *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    finding_say(out, " With %s and the move, the attacker wins %s", attackers(ending).text,
                phrase_share_won(ending).text);
    if (!field_number(ending, "least_limit_moves")) {
        finding_say(out, ", and only by a mate in one, which no limit spoils.");
        return;
    }
    /* Only a pawn keeps a force from having a row. */
    bool waits = !audit_proposal_for(out->report, material, false);
    finding_say(out,
                waits ? ", and would need a limit of %s if the count ran with pawns."
                      : ", and needs a limit of %s.",
                phrase_moves(ending, "least_limit_moves").text);
    for (int quiet = 0; quiet < 2; quiet++) {
        const json_t *proposal = audit_proposal_for(out->report, material, quiet);
        if (leaves_wins(proposal))
            finding_say(out, "%s", phrase_left_by(out->report, proposal).text);
    }
}

static void judge_no_limit(finding_writer *out, const json_t *endings) {
    finding_say(out, "No row of the count applies to these men against a lone king.");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        finding_cover(out, field_text(ending, "material"));
        say_uncounted_force(out, ending);
    }
    size_t count = json_array_size(endings);
    if (count > 1)
        finding_say(out,
                    " Each limit is for just those men, so put the rows of larger forces first.");
    finding_conclude(out, "no-limit", false,
                     phrase_of("%s that can force mate %s no count.",
                               phrase_counted((json_int_t)count, "force").text,
                               count == 1 ? "has" : "have"));
}

void audit_judge_limits(finding_writer *out) {
    for (json_int_t done = 0;;) {
        const json_t *next = NULL;
        const json_t *ending = NULL;
        EACH_ITEM (ending, field(out->report, "counted")) {
            json_int_t limit = field_number(ending, "limit_moves");
            if (limit > done && (!next || limit < field_number(next, "limit_moves")))
                next = ending;
        }
        if (!next)
            break;
        judge_limit(out, next);
        done = field_number(next, "limit_moves");
    }
    if (json_array_size(field(out->report, "no_limit")))
        judge_no_limit(out, field(out->report, "no_limit"));
}
