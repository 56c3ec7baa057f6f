#include "core/movetext.h"

#include "core/text.h"

#include <string.h>

#define DIGITS "0123456789"
#define ELLIPSIS "\xE2\x80\xA6"
#define EN_DASH "\xE2\x80\x93"
#define HALF "\xC2\xBD"
#define LATIN_1_HALF "\xBD"

static size_t gap_bytes(const char *text) {
    /* DOS ends a file with Ctrl-Z. */
    return *text == ',' || *text == '\x1A' ? 1 : sit_separator_bytes(text);
}

static bool is_letter(char c) { return sit_lower(c) >= 'a' && sit_lower(c) <= 'z'; }

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

const char *sit_result_spelling(const char *word, size_t length) {
    static const char *const spellings[][2] = {
        {"1-0", "1-0"},
        {"0-1", "0-1"},
        {"1/2-1/2", "1/2-1/2"},
        {"*", "*"},
        {"1/2", "1/2-1/2"},
        {"0.5-0.5", "1/2-1/2"},
        {HALF "-" HALF, "1/2-1/2"},
        {LATIN_1_HALF "-" LATIN_1_HALF, "1/2-1/2"},
        {"1" EN_DASH "0", "1-0"},
        {"0" EN_DASH "1", "0-1"},
        {"1/2" EN_DASH "1/2", "1/2-1/2"},
        {HALF EN_DASH HALF, "1/2-1/2"},
    };
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (length == strlen(spellings[i][0]) && memcmp(word, spellings[i][0], length) == 0)
            return spellings[i][1];
    return NULL;
}

bool sit_starts_tag(const char *text) {
    if (*text != '[' || !is_letter(text[1]))
        return false;
    do
        text++;
    while (is_letter(*text) || sit_is_digit(*text) || *text == '_');
    return *skip_spaces(text) == '"';
}

/* Whether the line before `line` is empty or ends in a result, as the one before a game does. */
static bool follows_a_game(const char *start, const char *line) {
    const char *end = line - 1;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\r'))
        end--;
    const char *word = end;
    while (word > start && word[-1] != ' ' && word[-1] != '\n')
        word--;
    return word == end || sit_result_spelling(word, (size_t)(end - word));
}

/* A brace that is never closed must not swallow the games that follow. */
static sit_token comment_at(const char *text) {
    const char *at = text + strcspn(text, "}\n");
    while (*at == '\n' && !(sit_starts_tag(at + 1) && follows_a_game(text, at + 1)))
        at += 1 + strcspn(at + 1, "}\n");
    if (*at != '}')
        return (sit_token){SIT_TOKEN_UNCLOSED_COMMENT, text, (size_t)(at - text)};
    return (sit_token){SIT_TOKEN_COMMENT, text, (size_t)(at + 1 - text)};
}

/* Some programs escape nothing in a value, so a tag with no proper end runs to its line's last
 * bracket. */
static sit_token tag_at(const char *text) {
    const char *bracket = NULL;
    const char *at = text;
    bool escaped = false;
    bool opened = false;
    for (; *at && *at != '\n' && *at != '\r'; at++) {
        if (*at == '"' && opened && !escaped && *skip_spaces(at + 1) == ']') {
            bracket = skip_spaces(at + 1);
            break;
        }
        opened |= *at == '"';
        escaped = *at == '\\' && !escaped;
        bracket = *at == ']' ? at : bracket;
    }
    if (!bracket)
        return (sit_token){SIT_TOKEN_UNCLOSED_TAG, text, (size_t)(at - text)};
    return (sit_token){SIT_TOKEN_TAG, text, (size_t)(bracket + 1 - text)};
}

static bool ends_word(const char *text) {
    if (is_letter(*text) || sit_is_digit(*text))
        return false;
    return !*text || strchr("{(;[$)", *text) || gap_bytes(text);
}

static size_t dots_bytes(const char *text) {
    size_t length = strspn(text, ".");
    return strncmp(text + length, ELLIPSIS, 3) == 0 ? length + 3 : length;
}

static sit_token word_at(const char *text) {
    /* A number needs no blank after it, and so is not measured as a word. */
    size_t length = strspn(text, DIGITS);
    size_t dots = dots_bytes(text + length);
    if (dots && !sit_is_digit(text[length + dots]))
        return (sit_token){SIT_TOKEN_NUMBER, text, length + dots};
    size_t digits = length;
    for (length += !length; !ends_word(text + length);)
        length++;
    sit_token token = {SIT_TOKEN_MOVE, text, length};
    bool null_move = length == 2 && text[0] == '-' && text[1] == '-';
    if (is_letter(*text) || null_move)
        return token;
    if (sit_result_spelling(text, length))
        token.kind = SIT_TOKEN_RESULT;
    else if (digits == length)
        token.kind = SIT_TOKEN_NUMBER;
    else if (strspn(text, "!?+-=/#") == length)
        token.kind = SIT_TOKEN_GLYPH;
    return token;
}

sit_token sit_token_at(const char *text) {
    for (size_t gap; (gap = gap_bytes(text));)
        text += gap;
    switch (*text) {
    case '\0':
        return (sit_token){SIT_TOKEN_END, text, 0};
    case '{':
        return comment_at(text);
    case ';':
    case '%':
        return (sit_token){SIT_TOKEN_LINE_COMMENT, text, strcspn(text, "\r\n")};
    case '(':
        return (sit_token){SIT_TOKEN_OPEN, text, 1};
    case ')':
        return (sit_token){SIT_TOKEN_CLOSE, text, 1};
    case '[':
        return tag_at(text);
    default:
        if (*text == '$' && sit_is_digit(text[1]))
            return (sit_token){SIT_TOKEN_NAG, text, 1 + strspn(text + 1, DIGITS)};
        return word_at(text);
    }
}

sit_status sit_token_nest(sit_token token, int *depth, sit_error *error) {
    switch (token.kind) {
    case SIT_TOKEN_UNCLOSED_COMMENT:
        return sit_fail(error, SIT_BAD_INPUT, "a comment's '{' is never closed");
    case SIT_TOKEN_UNCLOSED_TAG:
        return sit_fail(error, SIT_BAD_INPUT, "a tag's '[' is not closed on its line");
    case SIT_TOKEN_OPEN:
        if (++*depth > SIT_MOST_NESTING)
            return sit_fail(error, SIT_BAD_INPUT, "variations nest at most %d deep",
                            SIT_MOST_NESTING);
        return SIT_OK;
    case SIT_TOKEN_CLOSE:
        return --*depth < 0 ? sit_fail(error, SIT_BAD_INPUT, "a ')' closes no variation") : SIT_OK;
    case SIT_TOKEN_END:
    case SIT_TOKEN_TAG:
        return *depth ? sit_fail(error, SIT_BAD_INPUT, "a variation's '(' is never closed")
                      : SIT_OK;
    default:
        return SIT_OK;
    }
}
