/* The report's answers in plain words: one for each limit, each drawn ending and each other rule.
 */
#include "tools/audit/report.h"

#include "tools/answer/json.h"
#include "tools/audit/words.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    json_t *list;
    bool failed;
    char detail[2048];
} writer;

__attribute__((format(printf, 2, 3))) static void say(writer *out, const char *format, ...) {
    size_t used = strlen(out->detail);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->detail + used, sizeof out->detail - used, format, arguments);
    va_end(arguments);
}

/* Adds a finding, with all that has been said since the last. */
static void conclude(writer *out, const char *topic, bool changes_results, phrase headline) {
    out->failed |=
        json_array_append_new(out->list, json_pack("{ss sb so ss}", "topic", topic,
                                                   "changes_results", changes_results, "headline",
                                                   text_json(phrase_capital(headline).text),
                                                   "detail", out->detail)) != 0;
    out->detail[0] = '\0';
}

static phrase moves_of(const json_t *object, const char *path) {
    return phrase_counted(field_number(object, path), "move");
}

static phrase attackers(const json_t *ending) {
    const char *material = field_text(ending, "material");
    return phrase_of("the %s (%s)", phrase_force(material, false).text, material);
}

static void say_counted_ending(writer *out, const json_t *ending) {
    json_int_t spoiled = field_of_both(ending, "spoiled_by_count");
    if (!field_of_both(ending, "forced_mates"))
        say(out, "With %s, mate can never be forced.", attackers(ending).text);
    else
        say(out, "With %s, the longest forced mate takes %s.", attackers(ending).text,
            moves_of(ending, "longest_mate_moves").text);
    if (spoiled)
        say(out,
            " The count turns %s of the wins into draws: %s with the attacker to move, and %s with "
            "the lone king to move.",
            phrase_percent(spoiled, field_of_both(ending, "forced_mates")).text,
            phrase_counted(field_number(ending, "white.spoiled_by_count"), "position").text,
            phrase_number(field_number(ending, "black.spoiled_by_count")).text);
}

static void say_inherited(writer *out, const json_t *ending) {
    const json_t *example = NULL;
    EACH_ITEM (example, field(ending, "examples")) {
        const char *rest = field_text(example, "ends_in");
        if (field_number(example, "dtm") == field_number(ending, "longest_mate_plies") &&
            strcmp(rest, field_text(ending, "material")) != 0) {
            say(out,
                " In that longest mate the lone king takes a man, and what is left (%s) must "
                "finish under the limit that the count began with.",
                rest);
            return;
        }
    }
}

/* `first` is the report's first ending with this limit: the smallest force, if sorted by men. */
static void judge_limit(writer *out, const json_t *counted, const json_t *first) {
    json_int_t limit = field_number(first, "limit_moves");
    const json_t *worst = first;
    int endings = 0;
    int spoiled = 0;
    const json_t *ending = NULL;
    EACH_ITEM (ending, counted) {
        if (field_number(ending, "limit_moves") != limit)
            continue;
        endings++;
        spoiled += field_of_both(ending, "spoiled_by_count") > 0;
        if (field_number(ending, "least_limit_moves") > field_number(worst, "least_limit_moves"))
            worst = ending;
    }
    say_counted_ending(out, first);
    if (endings > 1 && spoiled)
        say(out, " Of the %d endings with this limit, %d lose%s wins to it.", endings, spoiled,
            spoiled == 1 ? "s" : "");
    else if (endings > 1)
        say(out, " None of the %d endings with this limit loses a win to it.", endings);
    if (worst != first) {
        say(out, " The slowest force is %s, with up to %s", attackers(worst).text,
            moves_of(worst, "longest_mate_moves").text);
        if (spoiled)
            say(out, " and %s of its wins drawn",
                phrase_percent(field_of_both(worst, "spoiled_by_count"),
                               field_of_both(worst, "forced_mates"))
                    .text);
        say(out, ".");
    }
    if (spoiled)
        say_inherited(out, worst);
    if (field_number(worst, "least_limit_moves"))
        say(out, " The least limit that spoils no win is %s.",
            moves_of(worst, "least_limit_moves").text);

    phrase count = phrase_of("a count of %s is", moves_of(first, "limit_moves").text);
    phrase force = phrase_force(field_text(first, "material"), false);
    if (!spoiled && endings == 1)
        conclude(out, "count", false, phrase_of("%s enough for the %s.", count.text, force.text));
    else if (!spoiled)
        conclude(out, "count", false, phrase_of("%s enough in every ending audited.", count.text));
    else if (field_of_both(first, "spoiled_by_count") || !field_of_both(first, "forced_mates"))
        conclude(out, "count", true, phrase_of("%s not always enough.", count.text));
    else
        conclude(out, "count", true,
                 phrase_of("%s enough for the %s, but not for every force that has it.", count.text,
                           force.text));
}

static void judge_limits(writer *out, const json_t *counted) {
    for (json_int_t done = 0;;) {
        const json_t *next = NULL;
        const json_t *ending = NULL;
        EACH_ITEM (ending, counted) {
            json_int_t limit = field_number(ending, "limit_moves");
            if (limit > done && (!next || limit < field_number(next, "limit_moves")))
                next = ending;
        }
        if (!next)
            return;
        judge_limit(out, counted, next);
        done = field_number(next, "limit_moves");
    }
}

/* A share too small to show is given as a number. */
static phrase share_won(const json_t *side, const char *turn) {
    const json_t *counts = field(side, turn);
    json_int_t wins = field_number(counts, "wins");
    json_int_t positions = field_number(counts, "positions");
    if (wins < positions / 10000)
        return phrase_counted(wins, "position");
    return phrase_of("%s of positions", phrase_percent(wins, positions).text);
}

static void judge_drawn(writer *out, const json_t *ending) {
    const char *material = field_text(ending, "material");
    say(out, "Without the rule that draws %s, ", material);
    for (int black = 0; black < 2; black++) {
        const json_t *side = field(ending, black ? "black" : "white");
        say(out, "%s (%s)", black ? " Black" : "White", phrase_force(material, black).text);
        if (!field_number(side, "with_move.wins"))
            say(out, " would never win.");
        else
            say(out, " would win %s with the move, and %s without it. His longest mate takes %s.",
                share_won(side, "with_move").text, share_won(side, "without_move").text,
                moves_of(side, "longest_mate_moves").text);
    }
    bool wins = field_of_both(ending, "with_move.wins") > 0;
    conclude(out, "material", wins,
             phrase_of("%s is %s.", phrase_ending(material).text,
                       wins ? "not always a draw on the board" : "a true draw"));
}

typedef struct {
    json_int_t endings, positions;
    const json_t *most;
} losses;

static void add_losses(losses *sum, const json_t *endings, const char *key) {
    const json_t *ending = NULL;
    EACH_ITEM (ending, endings) {
        json_int_t positions = field_of_both(ending, key);
        sum->endings += positions > 0;
        sum->positions += positions;
        if (positions > field_of_both(sum->most, key))
            sum->most = ending;
    }
}

static void say_losses(writer *out, losses sum, const char *key) {
    const char *material = field_text(sum.most, "material");
    say(out, "The ending %s is %s (%s), with %s drawn: %s of its forced mates.",
        sum.endings > 1 ? "most affected" : "affected", phrase_ending(material).text, material,
        phrase_counted(field_of_both(sum.most, key), "position").text,
        phrase_percent(field_of_both(sum.most, key), field_of_both(sum.most, "forced_mates")).text);
    if (sum.endings > 1)
        say(out, " In all, %s are drawn so.", phrase_counted(sum.positions, "position").text);
}

static void judge_count_to_come(writer *out, const json_t *report) {
    losses sum = {0};
    add_losses(&sum, field(report, "uncounted"), "spoiled_by_count");
    if (!sum.endings) {
        say(out, "Outside the counted endings, every forced mate can be had inside the count.");
        conclude(out, "count-to-come", false,
                 phrase_of("No other ending loses a win to a count that has yet to start."));
        return;
    }
    say(out, "Some wins lead only through a counted ending that cannot be won in time. ");
    say_losses(out, sum, "spoiled_by_count");
    conclude(out, "count-to-come", true,
             phrase_of("%s lose%s wins to a count that has yet to start.",
                       phrase_counted(sum.endings, "other ending").text,
                       sum.endings == 1 ? "s" : ""));
}

static void judge_move_rule(writer *out, const json_t *report) {
    losses sum = {0};
    add_losses(&sum, field(report, "counted"), "spoiled_by_move_rule");
    add_losses(&sum, field(report, "uncounted"), "spoiled_by_move_rule");
    phrase rule = phrase_of("the %d-move rule", (int)field_number(report, "move_rule_moves"));
    if (!sum.endings) {
        say(out, "Every win that the count allows can also be had under the move rule.");
        conclude(out, "move-rule", false, phrase_of("%s spoils no further win.", rule.text));
        return;
    }
    say(out, "Some wins that no count spoils need too long a run without a capture, a pawn move or "
             "a promotion. ");
    say_losses(out, sum, "spoiled_by_move_rule");
    conclude(
        out, "move-rule", true,
        phrase_of("%s spoils wins in %s.", rule.text, phrase_counted(sum.endings, "ending").text));
}

static void judge_against(writer *out, const json_t *report) {
    const json_t *endings = field(report, "against.endings");
    const json_t *most = NULL;
    const json_t *ending = NULL;
    json_int_t positions = 0;
    EACH_ITEM (ending, endings) {
        positions += field_number(ending, "differ");
        if (field_number(ending, "differ") > field_number(most, "differ"))
            most = ending;
    }
    const char *material = field_text(most, "material");
    if (json_array_size(endings) == 1)
        say(out, "The result differs in %s of %s (%s), or %s of them.",
            phrase_counted(positions, "position").text, phrase_ending(material).text, material,
            phrase_percent(positions, field_number(most, "positions")).text);
    else if (most)
        say(out, "The result differs in %s. The most are in %s (%s): %s, or %s of that ending.",
            phrase_counted(positions, "position").text, phrase_ending(material).text, material,
            phrase_number(field_number(most, "differ")).text,
            phrase_percent(field_number(most, "differ"), field_number(most, "positions")).text);
    else
        say(out, "Every position has the same result under both.");
    phrase verdict = phrase_of("differ in %s",
                               phrase_counted((json_int_t)json_array_size(endings), "ending").text);
    conclude(out, "against", most != NULL,
             phrase_of("The rule sets %s and %s %s.", field_text(report, "rules"),
                       field_text(report, "against.rules"), most ? verdict.text : "agree"));
}

json_t *audit_findings(const json_t *report) {
    writer out = {.list = json_array()};
    const json_t *counted = field(report, "counted");
    const json_t *drawn = field(report, "drawn_by_material");
    judge_limits(&out, counted);
    const json_t *ending = NULL;
    EACH_ITEM (ending, drawn)
        judge_drawn(&out, ending);
    if (json_is_true(field(report, "has_count")) &&
        json_array_size(field(report, "endings")) >
            json_array_size(counted) + json_array_size(drawn))
        judge_count_to_come(&out, report);
    if (field_number(report, "move_rule_moves"))
        judge_move_rule(&out, report);
    if (!json_array_size(out.list)) {
        say(&out, "No count, move rule or draw by material applies to these endings.");
        conclude(&out, "none", false, phrase_of("These rules set no limit on a win."));
    }
    if (json_is_object(field(report, "against")))
        judge_against(&out, report);
    if (!out.failed)
        return out.list;
    json_decref(out.list);
    return NULL;
}
