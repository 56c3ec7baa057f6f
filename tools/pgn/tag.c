#include "tools/pgn/tag.h"

#include "core/text.h"

#include <string.h>
#include <strings.h>

static bool is_quote(const char *text) {
    char plain = *sit_character_at(text).plain;
    return plain == '"' || plain == '\'';
}

pgn_tag pgn_tag_of(sit_token token) {
    const char *bracket = token.text + token.length - 1;
    const char *name = sit_skip_blanks(token.text + 1);
    const char *name_end = sit_tag_name_end(name);
    const char *value = sit_skip_blanks(name_end);
    bool quoted = is_quote(value);
    value += quoted ? sit_character_at(value).bytes : 0;
    const char *last = bracket; /* the last character that shows */
    const char *end = value;
    for (const char *at = sit_skip_blanks(value); at < bracket; at = sit_skip_blanks(end)) {
        last = at;
        end = at + sit_character_at(at).bytes;
    }
    end = quoted && is_quote(last) ? last : end;
    return (pgn_tag){{name, (int)(name_end - name)}, {value, (int)(end - value)}};
}

char *pgn_tag_name(const pgn_tag *tag, char name[PGN_NAME_BYTES]) {
    sit_plain_text(tag->name.text, (size_t)tag->name.length, name, PGN_NAME_BYTES);
    return name;
}

bool pgn_tag_is(const pgn_tag *tag, const char *name) {
    char own[PGN_NAME_BYTES];
    return sit_lower(*tag->name.text) == sit_lower(*name) &&
           strcasecmp(pgn_tag_name(tag, own), name) == 0;
}

/* Joiners and variation selectors change how the letters beside them are drawn. */
static bool shapes_letters(sit_character c) {
    return c.code == 0x200C || c.code == 0x200D || (c.code >= 0xFE00 && c.code <= 0xFE0F);
}

char *pgn_tag_value(const pgn_tag *tag, char *value, size_t room) {
    const char *end = tag->value.text + tag->value.length;
    size_t length = 0;
    size_t shown = 0; /* the length up to the last character that shows */
    for (const char *at = sit_skip_blanks(tag->value.text); at < end;) {
        at += *at == '\\' && at + 1 < end && strchr("\\\"", at[1]);
        sit_character c = sit_character_at(at);
        const char *bytes = at;
        at += c.bytes;
        if (c.code == '\n') {
            length = shown;
            at = sit_skip_blanks(at);
        }
        if (sit_is_invisible(c) && !shapes_letters(c))
            continue;
        if (sit_is_control(c)) {
            bytes = " ";
            c.bytes = 1;
        }
        if (length + c.bytes >= room)
            break;
        memcpy(value + length, bytes, c.bytes);
        length += c.bytes;
        shown = sit_blank_bytes(bytes) ? shown : length;
    }
    value[shown] = '\0';
    return value;
}
