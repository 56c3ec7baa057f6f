#include "tools/audit/words.h"

#include "core/material.h"
#include "core/text.h"
#include "tables/file/paths.h"
#include "tools/cli/report.h"

#include <stdarg.h>
#include <string.h>

const json_t *field(const json_t *object, const char *path) {
    size_t length = strcspn(path, ".");
    const json_t *value = json_object_getn(object, path, length);
    return path[length] ? field(value, path + length + 1) : value;
}

json_int_t field_number(const json_t *object, const char *path) {
    return json_integer_value(field(object, path));
}

const char *field_text(const json_t *object, const char *path) {
    const char *text = json_string_value(field(object, path));
    return text ? text : "";
}

json_int_t field_quiet(const json_t *object, const char *key) {
    return field_number(field(object, "quiet"), key);
}

json_int_t field_of_both(const json_t *ending, const char *key) {
    return field_number(field(ending, "white"), key) + field_number(field(ending, "black"), key);
}

bool has_builtin_counts(const json_t *report) {
    const json_t *ending = NULL;
    for (int i = 0; i < 2; i++)
        EACH_ITEM (ending, field(report, i ? "no_limit" : "counted"))
            if (json_is_array(field(ending, "builtin_counts")))
                return true;
    return false;
}

phrase phrase_of(const char *format, ...) {
    phrase made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

phrase phrase_capital(phrase words) {
    if (words.text[0] >= 'a' && words.text[0] <= 'z')
        words.text[0] += 'A' - 'a';
    return words;
}

phrase phrase_number(json_int_t number) {
    return number < 1000
               ? phrase_of("%d", (int)number)
               : phrase_of("%s,%03d", phrase_number(number / 1000).text, (int)(number % 1000));
}

phrase phrase_counted(json_int_t number, const char *noun) {
    return phrase_of("%s %s%s", phrase_number(number).text, noun, number == 1 ? "" : "s");
}

phrase phrase_percent(json_int_t part, json_int_t whole) {
    if (part == 0 || part == whole)
        return phrase_of(part ? "100%%" : "0%%");
    double percent = 100.0 * (double)part / (double)whole;
    if (percent < 0.01 || percent > 99.9)
        return phrase_of(percent < 1 ? "under 0.01%%" : "over 99.9%%");
    return phrase_of("%.*f%%", percent < 1 ? 2 : 1, percent);
}

phrase phrase_share(const json_t *object, const char *key) {
    return phrase_percent(field_number(object, key), field_number(object, "positions"));
}

phrase phrase_quiet_and_all(json_int_t quiet, json_int_t all) {
    return phrase_of("%s (%s in all)", phrase_counted(quiet, "quiet position").text,
                     phrase_number(all).text);
}

phrase phrase_positions(const json_t *object, const char *key) {
    return phrase_quiet_and_all(field_quiet(object, key), field_number(object, key));
}

phrase phrase_moves(const json_t *object, const char *key) {
    phrase all = phrase_counted(field_number(object, key), "move");
    if (!json_is_integer(field(field(object, "quiet"), key)))
        return phrase_of("%s, and none is from a quiet position", all.text);
    if (field_quiet(object, key) == field_number(object, key))
        return all;
    return phrase_of("%s from a quiet position (%s from any)",
                     phrase_counted(field_quiet(object, key), "move").text,
                     phrase_number(field_number(object, key)).text);
}

phrase phrase_share_spoiled(const json_t *ending, const char *key) {
    return phrase_of(
        "%s of its quiet wins (%s of all its wins)",
        phrase_percent(field_of_both(ending, phrase_of("quiet.%s", key).text),
                       field_of_both(ending, "quiet.forced_mates"))
            .text,
        phrase_percent(field_of_both(ending, key), field_of_both(ending, "forced_mates")).text);
}

phrase phrase_promotion_into_row(const json_t *ending) {
    size_t limit = (size_t)field_number(ending, "limit_moves");
    json_int_t too_long =
        json_integer_value(json_array_get(field(ending, "spoiled_by_limit"), limit));
    if (!json_is_true(field(ending, "promotion_changes_limit")) ||
        field_of_both(ending, "spoiled_by_count") <= too_long)
        return phrase_of("%s", "");
    return phrase_of(" In %s some mates that this limit would allow are spoiled too: the attacker "
                     "must promote before the count starts, and so comes under another row.",
                     field_text(ending, "material"));
}

static const char *const several[] = {"two", "three", "four", "five", "six", "seven", "eight"};

phrase phrase_scope(const json_t *report) {
    json_int_t men = field_number(report, "men");
    return men ? phrase_of("every ending of up to %s men", several[men - 2])
               : phrase_counted((json_int_t)json_array_size(field(report, "endings")), "ending");
}

const char *list_joint(size_t number, const json_t *list) {
    return number + 1 < json_array_size(list) ? ", " : " and ";
}

const char *rule_aspect_title(int aspect) {
    static const char *const titles[RULE_ASPECTS] = {"Count, in moves", "Counts with pawns",
                                                     "Move rule", "Drawn by material",
                                                     "Promotion stalemate"};
    return titles[aspect];
}

/* Of count rows, or of names. */
static phrase listed(const json_t *list) {
    phrase all = phrase_of("%s", json_array_size(list) ? "" : "none");
    const json_t *item = NULL;
    EACH_ITEM (item, list) {
        phrase one = json_is_string(item) ? phrase_of("%s", json_string_value(item))
                                          : phrase_of("%s %d", field_text(item, "force"),
                                                      (int)field_number(item, "limit_moves"));
        all = phrase_of("%s%s%s", all.text, item_number ? ", " : "", one.text);
    }
    return all;
}

phrase phrase_rule_aspect(const json_t *rules, int aspect) {
    json_int_t move_rule = field_number(rules, "move_rule_moves");
    const phrase aspects[RULE_ASPECTS] = {
        listed(field(rules, "count")),
        phrase_of("%s", json_is_true(field(rules, "with_pawns")) ? "yes" : "no"),
        move_rule ? phrase_counted(move_rule, "move") : phrase_of("none"),
        listed(field(rules, "drawn_by_material")),
        phrase_of("%s", field_text(rules, "promotion_stalemate"))};
    return aspects[aspect];
}

phrase phrase_force(const char *material, bool black) {
    sit_material men = {0};
    sit_material_parse(material, &men, NULL);
    int left = sit_material_side_men(men, black) - 1;
    phrase force = phrase_of(left ? "%s" : "%sa lone king", "");
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
        int like = men.men[black][piece];
        if (!like)
            continue;
        left -= like;
        phrase kind = like == 1 ? phrase_of("%s", sit_piece_name(piece))
                                : phrase_of("%s %ss", several[like - 2], sit_piece_name(piece));
        const char *joint = left ? ", " : " and ";
        force = phrase_of("%s%s%s", force.text, force.text[0] ? joint : "", kind.text);
    }
    return force;
}

phrase phrase_ending(const char *material) {
    return phrase_of("%s against %s", phrase_force(material, false).text,
                     phrase_force(material, true).text);
}

static phrase side_of(const json_t *object, const char *key) {
    return phrase_capital(phrase_of("%s", field_text(object, key)));
}

static const char *quiet_remark(const json_t *example) {
    return json_is_true(field(example, "quiet")) ? "" : " No such position is quiet.";
}

/* What the limits make of the example's mate. */
static phrase lateness(const json_t *example) {
    json_int_t plies = field_number(example, "dtm");
    json_int_t allowed = field_number(example, "plies_allowed");
    const char *result = field_text(example, "result");
    bool stands = strcmp(result, "win") == 0 || strcmp(result, "loss") == 0;
    if (!allowed || plies <= allowed)
        return phrase_of("%s", stands ? "" : ", but a limit ends the game first");
    if (stands)
        return phrase_of(" if no limit applies; inside the limits he wins another way");
    /* Only a count gives an odd number, and only where the attacker has the move. */
    bool free_move = allowed % 2 && strcmp(field_text(example, "to_move"), "white") == 0;
    return phrase_of(", %s too late%s", phrase_counted((plies - allowed + 1) / 2, "move").text,
                     free_move ? " (his first move comes before the count starts)" : "");
}

phrase phrase_example(const json_t *example) {
    const char *kind = field_text(example, "kind");
    phrase to_move = side_of(example, "to_move");
    phrase winner = side_of(example, "winner");
    phrase moves = phrase_counted((field_number(example, "dtm") + 1) / 2, "move");
    if (strcmp(kind, "spoiled-by-count") == 0)
        return phrase_of("%s to move. %s can force mate, but not inside the count to come.%s",
                         to_move.text, winner.text, quiet_remark(example));
    if (strcmp(kind, "spoiled-by-move-rule") == 0)
        return phrase_of("%s to move. %s can force mate in %s, but not under the move rule.%s",
                         to_move.text, winner.text, moves.text, quiet_remark(example));
    return phrase_of("%s with %s to move. %s mates in %s%s.",
                     strcmp(kind, "longest") == 0 ? "The longest quiet win"
                                                  : "The nearest quiet miss",
                     to_move.text, winner.text, moves.text, lateness(example).text);
}

static phrase result_of(const json_t *change, const char *key) {
    phrase result = phrase_of("%s", field_text(change, key));
    char *hyphen = strchr(result.text, '-');
    if (hyphen)
        *hyphen = ' ';
    return result;
}

phrase phrase_change(const json_t *report, const json_t *change) {
    return phrase_of("%s to move: a %s under %s, a %s under %s, in %s.",
                     side_of(change, "to_move").text, result_of(change, "result").text,
                     field_text(report, "rules"), result_of(change, "other_result").text,
                     field_text(report, "against.rules"),
                     phrase_quiet_and_all(field_number(change, "quiet_positions"),
                                          field_number(change, "positions"))
                         .text);
}

phrase phrase_probe(const char *folder, const char *fen) {
    char word[4 * SIT_FOLDER_BYTES + 3] = "";
    cli_shell_word(folder, strlen(folder), word, sizeof word);
    return phrase_of("sitb probe --rules %s '%s'", word, fen);
}

phrase phrase_move(const json_t *example, size_t ply) {
    const char *san = json_string_value(json_array_get(field(example, "line"), ply));
    size_t half = ply + (strcmp(field_text(example, "to_move"), "black") == 0);
    if (half % 2 && ply)
        return phrase_of("%s", san);
    return phrase_of("%zu%s%s", half / 2 + 1, half % 2 ? "..." : ".", san);
}
