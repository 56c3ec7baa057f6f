/* Words are read by what their characters stand for (core/characters.h), and brackets only as
 * themselves. Reading all the tokens of a text takes time in proportion to its length: a search for
 * a comment's end stops at the next brace, and one for a tag's end at the next tag. */
#include "core/movetext.h"

#include "core/text.h"

#include <string.h>

#define DIGITS "0123456789"
#define MOVE_MARKS "+#!?"
#define GLYPH_MARKS MOVE_MARKS "-=/" SIT_EVALUATION_SIGN

enum { MOST_TAG_LINES = 8 };

static bool is_letter(char c) { return sit_lower(c) >= 'a' && sit_lower(c) <= 'z'; }
static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

static sit_token token_to(sit_token_kind kind, const char *text, const char *end) {
    return (sit_token){kind, text, (size_t)(end - text)};
}

static const char *skip_invisible(const char *text) {
    for (sit_character c; sit_is_invisible(c = sit_character_at(text));)
        text += c.bytes;
    return text;
}

/* What the next character that shows stands for, or the start of that. */
static char plain_at(const char *text) { return *sit_character_at(skip_invisible(text)).plain; }

static const char *skip_character(const char *text) {
    text = skip_invisible(text);
    return text + sit_character_at(text).bytes;
}

static const char *skip_any_of(const char *text, const char *set) {
    while (is_one_of(plain_at(text), set))
        text = skip_character(text);
    return text;
}

/* Steps past characters that spell `plain`, if they are next. */
static bool take_plain(const char **text, const char *plain) {
    const char *at = *text;
    for (; *plain; at = skip_character(at)) {
        sit_character c = sit_character_at(skip_invisible(at));
        if (!c.code || strncmp(plain, c.plain, strlen(c.plain)) != 0)
            return false;
        plain += strlen(c.plain);
    }
    *text = at;
    return true;
}

static size_t gap_bytes(const char *text) {
    sit_character c = sit_character_at(text);
    /* DOS ends a file with Ctrl-Z. */
    return *c.plain == ',' || c.code == 0x1A ? c.bytes : sit_separator_bytes(text);
}

static bool ends_word(const char *text) {
    text = skip_invisible(text);
    return !*text || strchr("{(;[$)", *text) || gap_bytes(text);
}

/* One side's score in half points, or -1. */
static int take_score(const char **text) {
    static const char *const halves[] = {"1/2", "0.5", "0,5", ".5"};
    for (size_t i = 0; i < sizeof halves / sizeof *halves; i++)
        if (take_plain(text, halves[i]))
            return 1;
    if (take_plain(text, "1"))
        return 2;
    return take_plain(text, "0") || take_plain(text, "O") || take_plain(text, "o") ? 0 : -1;
}

/* Past two scores with a dash or a colon between, which it stores; else NULL. */
static const char *scores_end(const char *text, int scores[2]) {
    if ((scores[0] = take_score(&text)) < 0 || !is_one_of(plain_at(sit_skip_blanks(text)), "-:"))
        return NULL;
    text = sit_skip_blanks(skip_any_of(sit_skip_blanks(text), "-:"));
    return (scores[1] = take_score(&text)) < 0 ? NULL : text;
}

const char *sit_result_at(const char *text, const char **end) {
    static const char *const results[] = {"0-1", "1/2-1/2", "1-0"};
    int scores[2];
    const char *at = scores_end(text, scores);
    const char *result = at && scores[0] + scores[1] == 2 ? results[scores[0]] : NULL;
    if (!at) {
        at = text;
        result = take_plain(&at, "*") ? "*" : take_plain(&at, "1/2") ? results[1] : NULL;
    }
    if (!result || !ends_word(at = skip_any_of(at, ".")))
        return NULL;
    if (end)
        *end = at;
    return result;
}

const char *sit_tag_name_end(const char *name) {
    while (is_letter(plain_at(name)) || is_one_of(plain_at(name), DIGITS "_"))
        name = skip_character(name);
    return name;
}

bool sit_starts_tag(const char *text) {
    if (*text != '[')
        return false;
    const char *name = sit_skip_blanks(text + 1);
    return is_letter(*name) && plain_at(sit_skip_blanks(sit_tag_name_end(name))) == '"';
}

bool sit_starts_first_tag(const char *text) {
    return strncmp(text, "[Event ", strlen("[Event ")) == 0 && sit_starts_tag(text);
}

/* Past the quote and bracket that close a tag, perhaps on a later line; NULL if none do. */
static const char *proper_tag_end(const char *text) {
    bool opened = false;
    bool escaped = false;
    int lines = 1;
    for (const char *at = text + 1; *at && !sit_starts_tag(at);) {
        sit_character c = sit_character_at(at);
        at += c.bytes;
        if (*c.plain == '"' && opened && !escaped && *sit_skip_blanks(at) == ']')
            return sit_skip_blanks(at) + 1;
        if ((c.code == ']' && !opened) ||
            (c.code == '\n' && (*at == '\n' || ++lines > MOST_TAG_LINES)))
            break;
        opened |= *c.plain == '"';
        escaped = c.code == '\\' && !escaped;
    }
    return NULL;
}

/* Some programs escape nothing in a value, so a tag with no proper end runs to its line's last
 * bracket. A file that was cut off may have another game's first tag on that line. */
static sit_token tag_at(const char *text) {
    const char *end = proper_tag_end(text);
    if (end)
        return token_to(SIT_TOKEN_TAG, text, end);
    const char *at = text + 1;
    for (; *at && *at != '\n' && *at != '\r'; at++) {
        if (sit_starts_first_tag(at))
            break;
        end = *at == ']' ? at + 1 : end;
    }
    return end && *at != '[' ? token_to(SIT_TOKEN_TAG, text, end)
                             : token_to(SIT_TOKEN_UNCLOSED_TAG, text, at);
}

/* The last word before `end` of the comment that starts at `brace`. */
static sit_token word_before(const char *brace, const char *end) {
    while (end > brace + 1 && strchr(" \t\r\n", end[-1]))
        end--;
    const char *word = end;
    while (!strchr(" \t\r\n{", word[-1]))
        word--;
    return token_to(SIT_TOKEN_MOVE, word, end);
}

static bool looks_like_move(sit_token word) {
    char plain[SIT_PLAIN_MOVE_BYTES];
    size_t length = strlen(sit_plain_move(word.text, word.length, plain));
    while (length && strchr(MOVE_MARKS, plain[length - 1]))
        length--;
    if (length < 2)
        return false;
    return *plain == '$' || plain[length - 2] == '=' ||
           (is_one_of(plain[length - 2], "abcdefgh") && is_one_of(plain[length - 1], "12345678"));
}

/* A brace that is never closed must swallow neither moves nor games. PGN lets a comment hold
 * anything, so a tag inside counts as another game's only if it follows a result, or if no '}'
 * comes before the next '{'. */
static sit_token comment_at(const char *text) {
    const char *next_game = NULL;
    const char *at = text + 1;
    while (*(at += strcspn(at, "{}[\n"))) {
        const char *next = at + 1;
        if (*at == '}')
            return token_to(SIT_TOKEN_COMMENT, text, next);
        if (*at == '{' && (next_game || looks_like_move(word_before(text, at))))
            break;
        if (*at == '\n' && !next_game) {
            next = sit_skip_blanks(at);
            const char *number = next;
            bool follows_result = sit_result_at(word_before(text, at).text, NULL);
            if (follows_result && sit_starts_tag(next))
                return token_to(SIT_TOKEN_UNCLOSED_COMMENT, text, next);
            if ((follows_result || at[1] == '\n') && take_plain(&number, "1."))
                next_game = next;
        }
        const char *tag_end = sit_starts_tag(at) ? proper_tag_end(at) : NULL;
        if (tag_end && !next_game)
            next_game = at;
        at = tag_end ? tag_end : next;
    }
    return token_to(SIT_TOKEN_UNCLOSED_COMMENT, text, next_game ? next_game : at);
}

/* Whether another word starts at `text` with no blank before it, `last` being the character before.
 * Burmese is typed with zero-width spaces between words, but they also stray into them. */
static bool starts_next_word(char last, const char *text) {
    char first = plain_at(text);
    if (first == *SIT_EVALUATION_SIGN || (is_one_of(last, MOVE_MARKS) && sit_is_digit(first)))
        return true;
    if (skip_invisible(text) == text || !is_one_of(last, DIGITS MOVE_MARKS))
        return false;
    if (sit_is_digit(first))
        return true;
    const char *second = skip_character(text);
    bool is_man = sit_is_upper(first) || sit_is_figurine(sit_character_at(skip_invisible(text)));
    return is_man && !ends_word(second) && !is_one_of(plain_at(second), GLYPH_MARKS);
}

/* A move keeps its marks, as in Rb3+?!, and leaves an evaluation or a full stop to be the next
 * token. */
static const char *move_end(const char *text) {
    const char *sign = NULL; /* in the marks that end the word so far */
    const char *previous = text;
    const char *at = skip_character(text);
    for (char last = plain_at(text); !ends_word(at) && !starts_next_word(last, at);) {
        char c = plain_at(at);
        if (!is_one_of(c, GLYPH_MARKS ".") || (c == '.' && last == '='))
            sign = NULL;
        else if (!sign && !is_one_of(c, MOVE_MARKS))
            sign = last == '+' && c != '.' ? previous : at;
        last = c;
        previous = at;
        at = skip_character(at);
    }
    return sign ? sign : at;
}

static sit_token word_at(const char *text) {
    if (is_letter(text[0]) && (is_letter(text[1]) || sit_is_digit(text[1])))
        return token_to(SIT_TOKEN_MOVE, text, move_end(text));
    const char *end = NULL;
    if (sit_result_at(text, &end))
        return token_to(SIT_TOKEN_RESULT, text, end);
    /* So that "1 - 1" is refused, and not passed over as two numbers and a sign. */
    int scores[2];
    if ((end = scores_end(text, scores)) && ends_word(end))
        return token_to(SIT_TOKEN_MOVE, text, end);
    /* A number needs no blank after it, and so is not measured as a word. */
    const char *digits_end = skip_any_of(text, DIGITS);
    end = skip_any_of(digits_end, ".");
    if (end > digits_end ? !sit_is_digit(plain_at(end)) : end > text && ends_word(end))
        return token_to(SIT_TOKEN_NUMBER, text, end);
    end = skip_any_of(text, GLYPH_MARKS);
    if (end > text) {
        bool null_move = end == text + 2 && text[0] == '-' && text[1] == '-';
        return token_to(null_move ? SIT_TOKEN_MOVE : SIT_TOKEN_GLYPH, text, end);
    }
    end = move_end(text);
    bool novelty = end == text + 1 && *text == 'N';
    return token_to(novelty ? SIT_TOKEN_GLYPH : SIT_TOKEN_MOVE, text, end);
}

char *sit_plain_move(const char *word, size_t length, char plain[SIT_PLAIN_MOVE_BYTES]) {
    size_t filled = 0;
    for (size_t at = 0; at < length;) {
        sit_character c = sit_character_in(word + at, length - at);
        at += c.bytes;
        if (sit_is_figurine(c))
            *c.plain = (char)(sit_lower(*c.plain) == 'p' ? 0 : sit_lower(*c.plain) - 'a' + 'A');
        size_t bytes = strlen(c.plain);
        if (filled + bytes >= SIT_PLAIN_MOVE_BYTES || !c.code) {
            filled = 0;
            break;
        }
        memcpy(plain + filled, c.plain, bytes);
        filled += bytes;
    }
    plain[filled] = '\0';
    return plain;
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
        return sit_fail(error, SIT_BAD_INPUT, "a tag's '[' is never closed");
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
