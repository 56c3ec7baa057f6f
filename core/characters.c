#include "core/characters.h"

#include <string.h>

/* In a run that `counts`, each character stands for the ASCII one after its predecessor's. */
static const struct {
    uint16_t first;
    uint16_t last;
    char plain[4];
    bool counts;
} stand_ins[] = {
    {0x0085, 0x0085, " ", false},
    {0x00A0, 0x00A0, " ", false},
    {0x00AB, 0x00AB, "\"", false},
    {0x00AD, 0x00AD, "", false},
    {0x00B1, 0x00B1, SIT_EVALUATION_SIGN, false},
    {0x00BB, 0x00BB, "\"", false},
    {0x00BD, 0x00BD, "1/2", false},
    {0x00D7, 0x00D7, "x", false},
    {0x0394, 0x0394, SIT_EVALUATION_SIGN, false},
    {0x061C, 0x061C, "", false},
    {0x101D, 0x101D, "0", false}, /* the Burmese letter wa looks the same, and is typed for it */
    {0x1040, 0x1049, "0", true},  /* Burmese digits, comma and full stop */
    {0x104A, 0x104A, ",", false},
    {0x104B, 0x104B, ".", false},
    {0x1090, 0x1099, "0", true}, /* Shan digits */
    {0x2000, 0x200A, " ", false},
    {0x200B, 0x200F, "", false},
    {0x2010, 0x2015, "-", false},
    {0x2018, 0x201B, "'", false},
    {0x201C, 0x201F, "\"", false},
    {0x2020, 0x2020, "+", false}, /* the daggers of older books */
    {0x2021, 0x2021, "#", false},
    {0x2026, 0x2026, "...", false},
    {0x2028, 0x2029, " ", false},
    {0x202A, 0x202E, "", false},
    {0x202F, 0x202F, " ", false},
    {0x203C, 0x203C, "!!", false},
    {0x2044, 0x2044, "/", false},
    {0x2047, 0x2047, "??", false},
    {0x2048, 0x2048, "?!", false},
    {0x2049, 0x2049, "!?", false},
    {0x205F, 0x205F, " ", false},
    {0x2060, 0x206F, "", false},
    {0x2190, 0x2211, SIT_EVALUATION_SIGN, false}, /* arrows, and the signs of mathematics */
    {0x2212, 0x2212, "-", false},
    {0x2213, 0x2214, SIT_EVALUATION_SIGN, false},
    {0x2215, 0x2215, "/", false},
    {0x2216, 0x23FF, SIT_EVALUATION_SIGN, false},
    {0x25A0, 0x25FF, SIT_EVALUATION_SIGN, false}, /* squares, circles and triangles */
    {0x2654, 0x2654, "K",
     false}, /* the queen serves for the general, the bishop for the elephant */
    {0x2655, 0x2655, "F", false},
    {0x2656, 0x2657, "R", true},
    {0x2658, 0x2658, "N", false},
    {0x2659, 0x2659, "P", false},
    {0x265A, 0x265A, "k", false},
    {0x265B, 0x265B, "f", false},
    {0x265C, 0x265D, "r", true},
    {0x265E, 0x265E, "n", false},
    {0x265F, 0x265F, "p", false},
    {0x2715, 0x2716, "x", false},
    {0x27C0, 0x27FF, SIT_EVALUATION_SIGN, false},
    {0x2A00, 0x2A2E, SIT_EVALUATION_SIGN, false},
    {0x2A2F, 0x2A2F, "x", false},
    {0x2A30, 0x2BFF, SIT_EVALUATION_SIGN, false},
    {0x3000, 0x3000, " ", false},
    {0xFE00, 0xFE0F, "", false}, /* phones put one after a figurine */
    {0xFEFF, 0xFEFF, "", false},
    {0xFF01, 0xFF5E, "!", true}, /* ASCII at full width */
};

static sit_character decode_character(const char *text, size_t length) {
    static const uint32_t least_codes[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text;
    const sit_character stray = {SIT_STRAY_BYTE, 1, {*text}};
    sit_character c = {lead, (uint8_t)(1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)), {0}};
    if (c.bytes > length || lead > 0xF4 || (lead & 0xC0) == 0x80)
        return stray;
    if (c.bytes > 1)
        c.code &= 0x7FU >> c.bytes;
    for (int i = 1; i < c.bytes; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return stray;
        c.code = c.code << 6 | (text[i] & 0x3FU);
    }
    if (c.code < least_codes[c.bytes] || c.code > 0x10FFFF || (c.code & ~0x7FFU) == 0xD800)
        return stray;
    memcpy(c.plain, text, c.bytes);
    return c;
}

sit_character sit_character_in(const char *text, size_t length) {
    sit_character c = decode_character(text, length);
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins && c.code >= stand_ins[i].first;
         i++) {
        if (c.code > stand_ins[i].last)
            continue;
        memcpy(c.plain, stand_ins[i].plain, sizeof stand_ins[i].plain);
        if (stand_ins[i].counts)
            *c.plain = (char)(*c.plain + (int)(c.code - stand_ins[i].first));
    }
    return c;
}

bool sit_plain_text(const char *text, size_t length, char *plain, size_t room) {
    size_t at = 0;
    size_t filled = 0;
    while (at < length && filled + 1 < room) {
        if (!(text[at] & 0x80)) {
            plain[filled++] = text[at++];
            continue;
        }
        sit_character c = sit_character_in(text + at, length - at);
        size_t bytes = strlen(c.plain);
        if (filled + bytes >= room)
            break;
        memcpy(plain + filled, c.plain, bytes);
        filled += bytes;
        at += c.bytes;
    }
    plain[filled] = '\0';
    return at == length;
}
