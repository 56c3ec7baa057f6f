#include "tools/cli/rule_parser.h"

#include "core/text.h"
#include "tools/cli/numbers.h"
#include "tools/text/decoder.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Debian's inih takes its longest line from here. Upstream's has no such variable, and 200 bytes.
 */
extern int ini_max_line __attribute__((weak)); /* NOLINT(readability-redundant-declaration) */

/* What inih needs beside a line's text: a CR, an LF and a terminator. */
enum { LINE_END_BYTES = 3 };

typedef enum { TOP, COUNT_SECTION, DRAWS_SECTION, PROMOTION_SECTION, SECTIONS } section;

static const struct {
    const char *name, *place, *keys;
} sections[SECTIONS] = {
    [TOP] = {"", "above the first section", "base and count"},
    [COUNT_SECTION] = {"count", "under [count]", NULL},
    [DRAWS_SECTION] = {"draws", "under [draws]",
                       "move_rule, material, promotion_stalemate and repetition"},
    [PROMOTION_SECTION] = {"promotion", "under [promotion]", "may_attack"},
};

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
    char *unread; /* NULL after the last line */
    int line;
    sit_error error;
    sit_rules rules; /* the base's, with what the file has set so far */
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

/* SECTIONS for none. */
static section section_named(const char *name, size_t length) {
    char copy[64];
    snprintf(copy, sizeof copy, "%.*s", (int)length, name);
    section named = TOP;
    while (named < SECTIONS && strcasecmp(trimmed(copy), sections[named].name) != 0)
        named++;
    return named;
}

static bool is_none(const char *value) { return strcasecmp(value, "none") == 0; }

/* Of the other keys, only `count` can come before this one. */
static sit_status read_base(parser *p, char *value) {
    const sit_rules *base = sit_rules_builtin(value);
    if (!base)
        return refuse(p, "base is one of " SIT_BUILTIN_RULES, value);
    p->rules = *base;
    p->rules.count_rows = p->key_line[NO_COUNT] ? 0 : base->count_rows;
    return SIT_OK;
}

static sit_status read_no_count(parser *p, char *value) {
    p->rules.count_rows = 0;
    return is_none(value) ? SIT_OK : refuse(p, "rows go under [count]; here count is none", value);
}

static sit_status read_move_rule(parser *p, char *value) {
    int moves = 0;
    if (!is_none(value) &&
        cli_parse_number("move_rule", value, 0, SIT_MAX_LIMIT_MOVES, &moves, &p->error) != SIT_OK)
        return SIT_BAD_INPUT;
    p->rules.move_rule_plies = 2 * moves;
    return SIT_OK;
}

static sit_status read_material(parser *p, char *value) {
    p->rules.drawn_endings = 0;
    if (is_none(value))
        return SIT_OK;
    for (char *at = value; *at; at++)
        memset(at, ' ', *at == ',' ? 1 : sit_blank_bytes(at));
    char *rest = NULL;
    for (char *name = strtok_r(value, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        sit_material material;
        if (sit_material_parse(name, &material, &p->error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (sit_rules_drawn_by_material(&p->rules, material))
            continue;
        if (p->rules.drawn_endings == SIT_MAX_DRAWN_ENDINGS)
            return sit_fail(&p->error, SIT_BAD_INPUT, "material lists more than %d endings",
                            SIT_MAX_DRAWN_ENDINGS);
        p->rules.drawn[p->rules.drawn_endings++] = material;
    }
    if (!p->rules.drawn_endings)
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
    return read_switch(p, value, "with_pawns is yes or no", &p->rules.with_pawns);
}

static sit_status read_exact_forces(parser *p, char *value) {
    return read_switch(p, value, "exact_forces is yes or no", &p->rules.exact_forces);
}

static sit_status read_stops_move_rule(parser *p, char *value) {
    return read_switch(p, value, "stops_move_rule is yes or no", &p->rules.stops_move_rule);
}

static sit_status read_promotion_stalemate(parser *p, char *value) {
    bool automatic = strcasecmp(value, "automatic") == 0;
    bool claimed = strcasecmp(value, "claimed") == 0;
    if (!automatic && !claimed &&
        read_switch(p, value, "promotion_stalemate is yes, no or automatic", &claimed) != SIT_OK)
        return SIT_BAD_INPUT;
    p->rules.promotion_stalemate = automatic ? SIT_AUTOMATIC_PROMOTION_STALEMATE
                                   : claimed ? SIT_CLAIMED_PROMOTION_STALEMATE
                                             : SIT_NO_PROMOTION_STALEMATE;
    return SIT_OK;
}

static sit_status read_repetition(parser *p, char *value) {
    return read_switch(p, value, "repetition is yes or no", &p->rules.repetition);
}

static sit_status read_may_attack(parser *p, char *value) {
    bool after_step = strcasecmp(value, "after_step") == 0;
    bool always = false;
    if (!after_step &&
        read_switch(p, value, "may_attack is no, after_step or yes", &always) != SIT_OK)
        return SIT_BAD_INPUT;
    p->rules.may_attack = after_step ? SIT_ATTACK_AFTER_STEP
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
    if (!p->row_line[0])
        p->rules.count_rows = 0;
    for (int i = 0; i < p->rules.count_rows; i++)
        if (memcmp(p->rules.count[i].force, row.force, sizeof row.force) == 0)
            return sit_fail(&p->error, SIT_BAD_INPUT, "this force already has a row, on line %d",
                            p->row_line[i]);
    if (p->rules.count_rows == SIT_MAX_COUNT_ROWS)
        return sit_fail(&p->error, SIT_BAD_INPUT, "[count] has more than %d rows",
                        SIT_MAX_COUNT_ROWS);
    row.limit_moves = (uint16_t)moves;
    p->row_line[p->rules.count_rows] = p->line;
    p->rules.count[p->rules.count_rows++] = row;
    return SIT_OK;
}

static sit_status read_setting(parser *p, section within, const char *name, char *value) {
    for (key k = BASE; k < KEYS; k++) {
        if (strcasecmp(name, keys[k].name) != 0)
            continue;
        if (within != keys[k].section)
            return sit_fail(&p->error, SIT_BAD_INPUT, "%s belongs %s", keys[k].name,
                            sections[keys[k].section].place);
        if (p->key_line[k])
            return sit_fail(&p->error, SIT_BAD_INPUT, "%s is already set, on line %d", keys[k].name,
                            p->key_line[k]);
        p->key_line[k] = p->line;
        return keys[k].read(p, value);
    }
    if (within == COUNT_SECTION)
        return read_count_row(p, name, value);
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(&p->error, SIT_BAD_INPUT, "unknown key '%s'; %s, write %s",
                    sit_excerpt(name, strlen(name), excerpt), sections[within].place,
                    sections[within].keys);
}

static char *unquoted(char *value) {
    size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value)
        return value;
    value[length - 1] = '\0';
    return trimmed(value + 1);
}

static int handle_setting(void *user, const char *section_name, const char *name,
                          const char *value) {
    char own_name[RULE_FILE_MAX_LINE_BYTES + 1];
    char own_value[RULE_FILE_MAX_LINE_BYTES + 1];
    snprintf(own_name, sizeof own_name, "%s", name);
    snprintf(own_value, sizeof own_value, "%s", value);
    return read_setting(user, section_named(section_name, strlen(section_name)), trimmed(own_name),
                        unquoted(trimmed(own_value))) == SIT_OK;
}

/* inih says nothing of a section without keys, or of text after the bracket. It keeps only the
 * start of a long name. */
static bool is_heading(const char *line) {
    size_t length = strlen(line);
    section named =
        line[length - 1] == ']' && length <= 32 ? section_named(line + 1, length - 2) : TOP;
    return named != TOP && named != SECTIONS;
}

/* As fgets(), and counts the lines. Each goes without its comment, which may then follow a value
 * with no blank between, and without its indent, which inih would take for a continuation. */
static char *next_line(char *buffer, int room, void *user) {
    parser *p = user;
    if (!p->unread || p->error.status != SIT_OK)
        return NULL;
    p->line++;
    char *line = strsep(&p->unread, "\n");
    line = trimmed(strsep(&line, "#;"));
    char excerpt[SIT_EXCERPT_BYTES];
    if (snprintf(buffer, (size_t)room, "%s", line) > room - LINE_END_BYTES)
        sit_fail(&p->error, SIT_BAD_INPUT, "the line is longer than %d bytes",
                 room - LINE_END_BYTES);
    else if (*line == '[' && !is_heading(line))
        sit_fail(&p->error, SIT_BAD_INPUT,
                 "unknown section '%s'; the sections are [count], [draws] and [promotion]",
                 sit_excerpt(line, strlen(line), excerpt));
    return p->error.status == SIT_OK ? buffer : NULL;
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
    bool is_utf8 = true;
    for (const char *at = name; *at; at += sit_character_at(at).bytes)
        is_utf8 &= sit_character_at(at).code != SIT_STRAY_BYTE;
    for (char *at = name; *at; at++)
        if (*at & 0x80 ? !is_utf8 : *at < ' ' || *at == 0x7F)
            *at = '_';
}

static sit_status parse_text(const char *path, parser *p, sit_error *error) {
    if (&ini_max_line)
        ini_max_line = RULE_FILE_MAX_LINE_BYTES + LINE_END_BYTES;
    int bad_line = ini_parse_stream(next_line, p, handle_setting, p);
    /* inih reads on past a line that it cannot split, and returns the first bad one. */
    if (bad_line && (p->error.status == SIT_OK || bad_line < p->line))
        return sit_fail(error, SIT_BAD_INPUT, "%s:%d: expected 'key = value' or '[section]'", path,
                        bad_line);
    if (p->error.status != SIT_OK)
        return sit_fail(error, SIT_BAD_INPUT, "%s:%d: %s", path, p->line, p->error.message);
    return SIT_OK;
}

sit_status rule_file_parse(const char *path, const char *bytes, size_t size, sit_rules *rules,
                           sit_error *error) {
    if (size > RULE_FILE_MAX_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "%s: a rule file has at most %d bytes", path,
                        RULE_FILE_MAX_BYTES);
    size_t length = 0;
    char *text = text_of_file_bytes(bytes, size, &length);
    if (!text)
        return sit_fail(error, SIT_NO_MEMORY, "%s: no memory for the rule file", path);
    parser p = {.unread = text, .rules = *sit_rules_builtin("classic")};
    sit_status status =
        strlen(text) == length
            ? parse_text(path, &p, error)
            : sit_fail(error, SIT_BAD_INPUT, "%s: this is not text: it has a zero byte", path);
    free(text);
    if (status != SIT_OK)
        return status;
    name_after(path, p.rules.name);
    p.rules.file = path;
    *rules = p.rules;
    return SIT_OK;
}
