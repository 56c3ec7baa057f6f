#include "tools/audit/limit_findings.h"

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
    finding_say(out, "With %s, the longest forced mate takes %s.", attackers(ending).text,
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
        finding_say(out, ".");
    }
    if (group->spoiled)
        say_inherited(out, group->slowest);
    json_int_t quiet = field_number(group->slowest_quiet, "quiet.least_limit_moves");
    json_int_t all = field_number(group->slowest, "least_limit_moves");
    if (all && quiet == all)
        finding_say(out, " The least limit that spoils no win, quiet or not, is %s.",
                    phrase_counted(all, "move").text);
    else if (all)
        finding_say(out, " The least limit that spoils no quiet win is %s, and no win at all, %s.",
                    phrase_counted(quiet, "move").text, phrase_number(all).text);
}

static void judge_limit(finding_writer *out, const json_t *any) {
    limit_group group = gather(out, any);
    const json_t *first = group.first;
    say_group(out, &group);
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
    finding_conclude(out, "count", group.spoiled > 0,
                     phrase_of("a count of %s is %s.",
                               phrase_counted(field_number(first, "limit_moves"), "move").text,
                               verdict.text));
}

static void judge_no_limit(finding_writer *out, const json_t *endings) {
    finding_say(out, "No row of the count applies to these men against a lone king. The least "
                     "limit that would spoil no win is:");
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        finding_cover(out, field_text(ending, "material"));
        finding_say(out, "%s for %s, %s", ending_number ? ";" : "", attackers(ending).text,
                    field_number(ending, "least_limit_moves")
                        ? phrase_moves(ending, "least_limit_moves").text
                        : "any at all");
    }
    finding_say(out, ".");
    size_t count = json_array_size(endings);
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
