/* UTF-8 as keyboards, word processors and chess books produce it, and the ASCII that it stands for
 * in a move, a FEN or a result. */
#ifndef SIT_CORE_CHARACTERS_H
#define SIT_CORE_CHARACTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What every sign of an evaluation, such as the one for "white is better", stands for. */
#define SIT_EVALUATION_SIGN "~"
/* The code of a byte that is no part of any character. */
#define SIT_STRAY_BYTE UINT32_MAX

typedef struct {
    uint32_t code;
    uint8_t bytes;
    /* Empty for a character that shows nothing, and its own bytes if no ASCII stands for it. */
    char plain[5];
} sit_character;

/* The first character of at most `length` bytes. A terminator is a character of one byte, and
 * nothing after it is read. */
sit_character sit_character_in(const char *text, size_t length);

static inline sit_character sit_character_at(const char *text) {
    if (!(*text & 0x80))
        return (sit_character){(uint32_t)*text, 1, {*text}};
    return sit_character_in(text, SIZE_MAX);
}

/* Zero-width spaces and joiners, byte-order marks, soft hyphens and marks of direction. */
static inline bool sit_is_invisible(sit_character c) { return c.code && !*c.plain; }
/* Those that a terminal would obey. */
static inline bool sit_is_control(sit_character c) {
    return c.code < ' ' || (c.code >= 0x7F && c.code < 0xA0);
}
/* White's stand for capital letters and black's for small ones, as in a FEN. */
static inline bool sit_is_figurine(sit_character c) { return c.code >= 0x2654 && c.code <= 0x265F; }

/* Writes what `length` bytes stand for, with a terminator. Returns false if that had to be cut. */
bool sit_plain_text(const char *text, size_t length, char *plain, size_t room);

#endif
