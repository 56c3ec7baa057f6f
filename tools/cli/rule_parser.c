#include "tools/cli/rule_parser.h"

#include "core/text.h"
#include "tools/cli/numbers.h"

#include <ini.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum { TOP, COUNT_SECTION, DRAWS_SECTION, PROMOTION_SECTION, UNKNOWN_SECTION } section;
typedef enum {
    BASE,
    NO_COUNT,
    WITH_PAWNS,
    EXACT_FORCES,
    STOPS_MOVE_RULE,
    MOVE_RULE,
    MATERIAL,
    PROMOTION_STALEMATE,
    REPETITION,
    MAY_ATTACK,
    KEYS
} key;

typedef struct {
    const char *at;
    const char *end;
    int line;
    char text[RULE_FILE_MAX_LINE_BYTES + 1]; /* that line, whole */
    sit_error error;
    const sit_rules *base;
    sit_rules own; /* only what the file sets */
    int key_line[KEYS];
    int row_line[SIT_MAX_COUNT_ROWS];
} parser;

/* Cuts `text` short in place, and returns its new start. */
static char *trimmed(char *text) {
    text += sit_skip_blanks(text) - text;
    char *end = text;
    for (char *at = text; *at;) {
        size_t blank = sit_blank_bytes(at);
        at += blank ? blank : 1;
        if (!blank)
            end = at;
    }
    *end = '\0';
    return text;
}

static sit_status refuse(parser *p, const char *cause, const char *text) {
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(&p->error, SIT_BAD_INPUT, "%s, not '%s'", cause,
                    sit_excerpt(text, strlen(text), excerpt));
}

static section section_named(const char *name) {
    char copy[64];
    snprintf(copy, sizeof copy, "%s", name);
    if (!*name)
        return TOP;
    if (strcasecmp(trimmed(copy), "count") == 0)
        return COUNT_SECTION;
    if (strcasecmp(trimmed(copy), "promotion") == 0)
        return PROMOTION_SECTION;
    return strcasecmp(trimmed(copy), "draws") == 0 ? DRAWS_SECTION : UNKNOWN_SECTION;
}

static bool is_none(const char *value) { return strcasecmp(value, "none") == 0; }

static sit_status read_base(parser *p, char *value) {
    p->base = sit_rules_builtin(value);
    return p->base ? SIT_OK : refuse(p, "base is one of " SIT_BUILTIN_RULES, value);
}

static sit_status read_no_count(parser *p, char *value) {
    return is_none(value) ? SIT_OK : refuse(p, "rows go under [count]; here count is none", value);
}

static sit_status read_move_rule(parser *p, char *value) {
    int moves = 0;
    if (!is_none(value) &&
        cli_parse_number("move_rule", value, 0, SIT_MAX_LIMIT_MOVES, &moves, &p->error) != SIT_OK)
        return SIT_BAD_INPUT;
    p->own.move_rule_plies = 2 * moves;
    return SIT_OK;
}

static sit_status read_material(parser *p, char *value) {
    if (is_none(value))
        return SIT_OK;
    for (char *at = value; *at; at++)
        memset(at, ' ', *at == ',' ? 1 : sit_blank_bytes(at));
    char *rest = NULL;
    for (char *name = strtok_r(value, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        sit_material material;
        if (sit_material_parse(name, &material, &p->error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (sit_rules_drawn_by_material(&p->own, material))
            continue;
        if (p->own.drawn_endings == SIT_MAX_DRAWN_ENDINGS)
            return sit_fail(&p->error, SIT_BAD_INPUT, "material lists more than %d endings",
                            SIT_MAX_DRAWN_ENDINGS);
        p->own.drawn[p->own.drawn_endings++] = material;
    }
    if (!p->own.drawn_endings)
        return sit_fail(&p->error, SIT_BAD_INPUT, "material needs a list of endings, or none");
    return SIT_OK;
}

static sit_status read_switch(parser *p, const char *value, const char *cause, bool *on) {
    static const char *const words[] = {"no", "yes", "false", "true", "off",
                                        "on", "0",   "1",     "none"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(value, words[i]) == 0) {
            *on = i % 2;
            return SIT_OK;
        }
    }
    return refuse(p, cause, value);
}

static sit_status read_with_pawns(parser *p, char *value) {
    return read_switch(p, value, "with_pawns is yes or no", &p->own.with_pawns);
}

static sit_status read_exact_forces(parser *p, char *value) {
    return read_switch(p, value, "exact_forces is yes or no", &p->own.exact_forces);
}

static sit_status read_stops_move_rule(parser *p, char *value) {
    return read_switch(p, value, "stops_move_rule is yes or no", &p->own.stops_move_rule);
}

static sit_status read_promotion_stalemate(parser *p, char *value) {
    bool automatic = strcasecmp(value, "automatic") == 0;
    bool claimed = strcasecmp(value, "claimed") == 0;
    if (!automatic && !claimed &&
        read_switch(p, value, "promotion_stalemate is yes, no or automatic", &claimed) != SIT_OK)
        return SIT_BAD_INPUT;
    p->own.promotion_stalemate = automatic ? SIT_AUTOMATIC_PROMOTION_STALEMATE
                                 : claimed ? SIT_CLAIMED_PROMOTION_STALEMATE
                                           : SIT_NO_PROMOTION_STALEMATE;
    return SIT_OK;
}

static sit_status read_repetition(parser *p, char *value) {
    return read_switch(p, value, "repetition is yes or no", &p->own.repetition);
}

static sit_status read_may_attack(parser *p, char *value) {
    bool after_step = strcasecmp(value, "after_step") == 0;
    bool always = false;
    if (!after_step &&
        read_switch(p, value, "may_attack is no, after_step or yes", &always) != SIT_OK)
        return SIT_BAD_INPUT;
    p->own.may_attack = after_step ? SIT_ATTACK_AFTER_STEP
                        : always   ? SIT_ATTACK_ALWAYS
                                   : SIT_ATTACK_NEVER;
    return SIT_OK;
}

static const struct {
    const char *name;
    section section;
    sit_status (*read)(parser *p, char *value);
} keys[KEYS] = {
    [BASE] = {"base", TOP, read_base},
    [NO_COUNT] = {"count", TOP, read_no_count},
    [WITH_PAWNS] = {"with_pawns", COUNT_SECTION, read_with_pawns},
    [EXACT_FORCES] = {"exact_forces", COUNT_SECTION, read_exact_forces},
    [STOPS_MOVE_RULE] = {"stops_move_rule", COUNT_SECTION, read_stops_move_rule},
    [MOVE_RULE] = {"move_rule", DRAWS_SECTION, read_move_rule},
    [MATERIAL] = {"material", DRAWS_SECTION, read_material},
    [PROMOTION_STALEMATE] = {"promotion_stalemate", DRAWS_SECTION, read_promotion_stalemate},
    [REPETITION] = {"repetition", DRAWS_SECTION, read_repetition},
    [MAY_ATTACK] = {"may_attack", PROMOTION_SECTION, read_may_attack},
};

static sit_status read_force(parser *p, const char *name, uint8_t force[SIT_PIECE_KINDS]) {
    bool empty = true;
    for (const char *at = name; *at; at = sit_skip_blanks(at + 1)) {
        sit_piece piece = sit_piece_of_letter(*at);
        if (*at == '+')
            continue;
        empty = piece == SIT_KING || piece == SIT_PIECE_KINDS;
        if (empty)
            break;
        if (++force[piece] > sit_most_men(piece))
            return refuse(p, "a force has at most two R, two N, two S, one F and eight P", name);
    }
    return empty ? refuse(p,
                          "a key under [count] is a force of R, N, S, F and P, or with_pawns, "
                          "exact_forces or stops_move_rule",
                          name)
                 : SIT_OK;
}

static sit_status read_count_row(parser *p, const char *name, const char *value) {
    sit_count_row row = {0};
    int moves = 0;
    if (read_force(p, name, row.force) != SIT_OK ||
        cli_parse_number("a count row", value, 1, SIT_MAX_LIMIT_MOVES, &moves, &p->error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (p->key_line[NO_COUNT])
        return sit_fail(&p->error, SIT_BAD_INPUT, "a count row, but line %d says count = none",
                        p->key_line[NO_COUNT]);
    for (int i = 0; i < p->own.count_rows; i++)
        if (memcmp(p->own.count[i].force, row.force, sizeof row.force) == 0)
            return sit_fail(&p->error, SIT_BAD_INPUT, "this force already has a row, on line %d",
                            p->row_line[i]);
    if (p->own.count_rows == SIT_MAX_COUNT_ROWS)
        return sit_fail(&p->error, SIT_BAD_INPUT, "[count] has more than %d rows",
                        SIT_MAX_COUNT_ROWS);
    row.limit_moves = (uint16_t)moves;
    p->row_line[p->own.count_rows] = p->line;
    p->own.count[p->own.count_rows++] = row;
    return SIT_OK;
}

static sit_status read_setting(parser *p, section within, const char *name, char *value) {
    static const char *const places[] = {[TOP] = "above the first section",
                                         [COUNT_SECTION] = "under [count]",
                                         [DRAWS_SECTION] = "under [draws]",
                                         [PROMOTION_SECTION] = "under [promotion]"};
    for (key k = BASE; k < KEYS; k++) {
        if (strcasecmp(name, keys[k].name) != 0)
            continue;
        if (within != keys[k].section)
            return sit_fail(&p->error, SIT_BAD_INPUT, "%s belongs %s", keys[k].name,
                            places[keys[k].section]);
        if (p->key_line[k])
            return sit_fail(&p->error, SIT_BAD_INPUT, "%s is already set, on line %d", keys[k].name,
                            p->key_line[k]);
        p->key_line[k] = p->line;
        return keys[k].read(p, value);
    }
    if (within == COUNT_SECTION)
        return read_count_row(p, name, value);
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(
        &p->error, SIT_BAD_INPUT, "unknown key '%s'; %s", sit_excerpt(name, strlen(name), excerpt),
        within == TOP ? "above the first section the keys are base and count"
                      : "[draws] has move_rule, material, promotion_stalemate and repetition");
}

/* inih's copy of the value may be cut short, so the value is taken from the whole line. */
static int handle_setting(void *user, const char *section_name, const char *name,
                          const char *value) {
    (void)value;
    parser *p = user;
    char name_copy[RULE_FILE_MAX_LINE_BYTES + 1];
    snprintf(name_copy, sizeof name_copy, "%s", name);
    char *bare = trimmed(strpbrk(p->text, "=:") + 1);
    size_t length = strlen(bare);
    if (length > 1 && strchr("\"'", *bare) && bare[length - 1] == *bare) {
        bare[length - 1] = '\0';
        bare = trimmed(bare + 1);
    }
    return read_setting(p, section_named(section_name), trimmed(name_copy), bare) == SIT_OK;
}

/* inih says nothing of a section without keys, or of text after the bracket. */
static sit_status check_heading(parser *p, char *line) {
    char *last = line + strlen(line) - 1;
    section named = UNKNOWN_SECTION;
    if (*last == ']' && last - line < 32) {
        *last = '\0';
        named = section_named(line + 1);
        *last = ']';
    }
    char excerpt[SIT_EXCERPT_BYTES];
    if (named == TOP || named == UNKNOWN_SECTION)
        return sit_fail(&p->error, SIT_BAD_INPUT,
                        "unknown section '%s'; the sections are [count], [draws] and [promotion]",
                        sit_excerpt(line, strlen(line), excerpt));
    return SIT_OK;
}

/* Hands inih one line at a time, so that we know its number. The line goes without its comment,
 * which may then be of any length, and without its indent, which inih would take for a value's
 * continuation. inih's buffer, of 200 bytes unless it was built otherwise, gets the line's start,
 * with each run of spaces as one. */
static char *next_line(char *line, int room, void *user) {
    parser *p = user;
    if (p->at == p->end || p->error.status != SIT_OK)
        return NULL;
    p->line++;
    size_t length = 0;
    for (bool comment = false; p->at < p->end && *p->at != '\n' && *p->at != '\r'; p->at++) {
        comment |= *p->at == '#' || *p->at == ';';
        if (!*p->at) {
            sit_fail(&p->error, SIT_BAD_INPUT, "this is not UTF-8 text; save it as UTF-8");
            return NULL;
        }
        if (!comment && length == RULE_FILE_MAX_LINE_BYTES) {
            sit_fail(&p->error, SIT_BAD_INPUT, "the line is longer than %zu bytes", length);
            return NULL;
        }
        if (!comment)
            p->text[length++] = *p->at;
    }
    p->at += p->at < p->end && *p->at == '\r';
    p->at += p->at < p->end && *p->at == '\n';
    p->text[length] = '\0';
    int used = 0;
    /* inih takes a full buffer for a line that goes on. */
    for (const char *at = trimmed(p->text); *at && used < room - 2; at++)
        if (*at != ' ' || at[1] != ' ')
            line[used++] = *at;
    line[used] = '\0';
    return *line == '[' && check_heading(p, line) != SIT_OK ? NULL : line;
}

/* The file's name without its extension, fit to be a folder's name and a JSON string. */
static void name_after(const char *path, char name[SIT_RULES_NAME_BYTES]) {
    const char *slash = strrchr(path, '/');
    const char *start = slash ? slash + 1 : path;
    start += strspn(start, ".");
    const char *dot = strrchr(start, '.');
    size_t length = dot ? (size_t)(dot - start) : strlen(start);
    if (length >= SIT_RULES_NAME_BYTES)
        length = sit_whole_characters(start, SIT_RULES_NAME_BYTES - 1);
    snprintf(name, SIT_RULES_NAME_BYTES, "%.*s", length ? (int)length : 5,
             length ? start : "rules");
    json_t *utf8 = json_string(name);
    for (char *at = name; *at; at++)
        if (*at & 0x80 ? !utf8 : *at < ' ' || *at == 0x7F)
            *at = '_';
    json_decref(utf8);
}

static void fill_from_base(parser *p) {
    if (!p->own.count_rows && !p->key_line[NO_COUNT]) {
        p->own.count_rows = p->base->count_rows;
        memcpy(p->own.count, p->base->count, sizeof p->own.count);
    }
    if (!p->key_line[MATERIAL]) {
        p->own.drawn_endings = p->base->drawn_endings;
        memcpy(p->own.drawn, p->base->drawn, sizeof p->own.drawn);
    }
    if (!p->key_line[WITH_PAWNS])
        p->own.with_pawns = p->base->with_pawns;
    if (!p->key_line[EXACT_FORCES])
        p->own.exact_forces = p->base->exact_forces;
    if (!p->key_line[STOPS_MOVE_RULE])
        p->own.stops_move_rule = p->base->stops_move_rule;
    if (!p->key_line[MOVE_RULE])
        p->own.move_rule_plies = p->base->move_rule_plies;
    if (!p->key_line[PROMOTION_STALEMATE])
        p->own.promotion_stalemate = p->base->promotion_stalemate;
    if (!p->key_line[REPETITION])
        p->own.repetition = p->base->repetition;
}

sit_status rule_file_parse(const char *path, const char *text, size_t size, sit_rules *rules,
                           sit_error *error) {
    if (size > RULE_FILE_MAX_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "%s: a rule file has at most %d bytes", path,
                        RULE_FILE_MAX_BYTES);
    parser p = {.at = text, .end = text + size, .base = sit_rules_builtin("classic")};
    int bad_line = ini_parse_stream(next_line, &p, handle_setting, &p);
    /* inih reads on past a line that it cannot split, and returns the first bad one. */
    if (bad_line && (p.error.status == SIT_OK || bad_line < p.line))
        return sit_fail(error, SIT_BAD_INPUT, "%s:%d: expected 'key = value' or '[section]'", path,
                        bad_line);
    if (p.error.status != SIT_OK)
        return sit_fail(error, SIT_BAD_INPUT, "%s:%d: %s", path, p.line, p.error.message);
    fill_from_base(&p);
    name_after(path, p.own.name);
    p.own.file = path;
    *rules = p.own;
    return SIT_OK;
}
