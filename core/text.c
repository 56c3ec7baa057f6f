#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum { EXCERPT_COLUMNS = 40 };

size_t sit_blank_bytes(const char *text) {
    sit_character c = sit_character_at(text);
    bool blank = *c.plain == ' ' || (c.code >= '\t' && c.code <= '\r') || sit_is_invisible(c);
    return blank ? c.bytes : 0;
}

const char *sit_skip_blanks(const char *text) {
    while (sit_blank_bytes(text))
        text += sit_blank_bytes(text);
    return text;
}

size_t sit_separator_bytes(const char *text) {
    sit_character c = sit_character_at(text);
    return *c.plain == '_' || *c.plain == '"' || *c.plain == '\'' ? c.bytes : sit_blank_bytes(text);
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
    size_t at = 0;
    size_t filled = 0;
    for (size_t columns = 0; at < length;) {
        sit_character c = sit_character_in(text + at, length - at);
        char shown[sizeof "<U+FFFFFFFF>"] = {0};
        if (c.code == SIT_STRAY_BYTE || (c.bytes == 1 && sit_is_control(c)))
            snprintf(shown, sizeof shown, "\\x%02X", (unsigned char)text[at]);
        else if (sit_is_control(c) || sit_is_invisible(c) || c.code == 0x2028 || c.code == 0x2029)
            snprintf(shown, sizeof shown, "<U+%04X>", (unsigned)c.code);
        else
            memcpy(shown, text + at, c.bytes);
        size_t bytes = strlen(shown);
        columns += *shown & 0x80 ? 1 : bytes;
        if (columns > EXCERPT_COLUMNS || filled + bytes > SIT_EXCERPT_BYTES - sizeof "...")
            break;
        memcpy(excerpt + filled, shown, bytes);
        filled += bytes;
        at += c.bytes;
    }
    excerpt[filled] = '\0';
    if (at < length)
        memcpy(excerpt + filled, "...", sizeof "...");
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
