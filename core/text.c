#include "core/text.h"

#include <string.h>

static size_t prefix_bytes(const char *text, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (strncmp(text, *prefixes, strlen(*prefixes)) == 0)
            return strlen(*prefixes);
    return 0;
}

size_t sit_blank_bytes(const char *text) {
    static const char *const wide[] = {"\xEF\xBB\xBF", "\xC2\xA0", NULL};
    if (*text == ' ' || (*text >= '\t' && *text <= '\r'))
        return 1;
    return *text & 0x80 ? prefix_bytes(text, wide) : 0;
}

const char *sit_skip_blanks(const char *text) {
    while (sit_blank_bytes(text))
        text += sit_blank_bytes(text);
    return text;
}

size_t sit_separator_bytes(const char *text) {
    static const char *const curly_quotes[] = {"\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9C",
                                               "\xE2\x80\x9D", NULL};
    if (*text == '_' || *text == '"' || *text == '\'')
        return 1;
    return *text == '\xE2' ? prefix_bytes(text, curly_quotes) : sit_blank_bytes(text);
}

sit_piece sit_piece_of_letter(char letter) {
    switch (sit_lower(letter)) {
    case 'k':
        return SIT_KING;
    case 'r':
        return SIT_ROOK;
    case 'n':
        return SIT_KNIGHT;
    case 's':
    case 'b':
    case 'e':
        return SIT_ELEPHANT;
    case 'f':
    case 'm':
    case 'q':
    case 'g':
        return SIT_GENERAL;
    case 'p':
        return SIT_PAWN;
    default:
        return SIT_PIECE_KINDS;
    }
}

const char *sit_piece_name(sit_piece piece) {
    static const char *const names[SIT_PIECE_KINDS] = {"king",     "rook",    "knight",
                                                       "elephant", "general", "pawn"};
    return names[piece];
}

const char *sit_color_name(sit_color color) { return color == SIT_WHITE ? "white" : "black"; }

char *sit_excerpt(const char *text, size_t length, char excerpt[SIT_EXCERPT_BYTES]) {
    const size_t most = SIT_EXCERPT_BYTES - sizeof "...";
    size_t kept = length < most ? length : most;
    for (size_t i = 0; i < kept; i++)
        excerpt[i] = (char)(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    excerpt[kept] = '\0';
    if (kept < length)
        memcpy(excerpt + kept, "...", sizeof "...");
    return excerpt;
}

size_t sit_whole_characters(const char *text, size_t length) {
    for (size_t back = 1; back <= 3 && back <= length; back++) {
        unsigned char byte = (unsigned char)text[length - back];
        if ((byte & 0xC0) == 0x80)
            continue;
        size_t needed = 1 + (size_t)(byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
        return needed > back ? length - back : length;
    }
    return length;
}

char *sit_write_number(char *at, int number) {
    unsigned rest = number < 0 ? 0U - (unsigned)number : (unsigned)number;
    if (number < 0)
        *at++ = '-';
    for (unsigned higher = rest / 10; higher; higher /= 10)
        at++;
    char *end = ++at;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    return end;
}
