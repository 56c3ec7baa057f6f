#include "tools/audit/words.h"

#include "core/material.h"
#include "core/text.h"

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

json_int_t field_of_both(const json_t *ending, const char *key) {
    return field_number(field(ending, "white"), key) + field_number(field(ending, "black"), key);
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

phrase phrase_force(const char *material, bool black) {
    static const char *const several[] = {"two", "three", "four", "five", "six", "seven", "eight"};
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

phrase phrase_example(const json_t *example) {
    const char *kind = field_text(example, "kind");
    phrase to_move = side_of(example, "to_move");
    phrase winner = side_of(example, "winner");
    json_int_t plies = field_number(example, "dtm");
    phrase moves = phrase_counted((plies + 1) / 2, "move");
    if (strcmp(kind, "spoiled-by-count") == 0)
        return phrase_of("%s to move. %s can force mate, but not inside the count to come.",
                         to_move.text, winner.text);
    if (strcmp(kind, "spoiled-by-move-rule") == 0)
        return phrase_of("%s to move. %s can force mate in %s, but not under the move rule.",
                         to_move.text, winner.text, moves.text);
    json_int_t allowed = field_number(example, "plies_allowed");
    /* Only a count gives an odd number, and only where the attacker has the move. */
    phrase late =
        phrase_of(", %s too late%s", phrase_counted((plies - allowed + 1) / 2, "move").text,
                  allowed % 2 ? " (his first move comes before the count starts)" : "");
    return phrase_of("%s with %s to move. %s mates in %s%s.",
                     strcmp(kind, "longest") == 0 ? "The longest win" : "The nearest miss",
                     to_move.text, winner.text, moves.text,
                     allowed && plies > allowed ? late.text : "");
}

static phrase result_of(const json_t *change, const char *key) {
    phrase result = phrase_of("%s", field_text(change, key));
    char *hyphen = strchr(result.text, '-');
    if (hyphen)
        *hyphen = ' ';
    return result;
}

phrase phrase_change(const json_t *report, const json_t *change) {
    return phrase_of("%s to move: a %s under %s, a %s under %s (%s).",
                     side_of(change, "to_move").text, result_of(change, "result").text,
                     field_text(report, "rules"), result_of(change, "other_result").text,
                     field_text(report, "against.rules"),
                     phrase_counted(field_number(change, "positions"), "position").text);
}

phrase phrase_move(const json_t *example, size_t ply) {
    const char *san = json_string_value(json_array_get(field(example, "line"), ply));
    size_t half = ply + (strcmp(field_text(example, "to_move"), "black") == 0);
    if (half % 2 && ply)
        return phrase_of("%s", san);
    return phrase_of("%zu%s%s", half / 2 + 1, half % 2 ? "..." : ".", san);
}
