/* Users' text: what counts as a blank, the letters of the men, and quoting it in a message. */
#ifndef SIT_CORE_TEXT_H
#define SIT_CORE_TEXT_H

#include "core/board.h"
#include "core/characters.h"

#include <stddef.h>

/* The length of the blank of any width, or of the invisible character, at `text`; else 0. */
size_t sit_blank_bytes(const char *text);
const char *sit_skip_blanks(const char *text);
/* The same for what parts the fields of a FEN or a move list: also underscores and quotes. */
size_t sit_separator_bytes(const char *text);

/* The man that a letter of either case names, with the letters that other programs use for the
 * general (M, Q, G) and the elephant (B, E). SIT_PIECE_KINDS if none. */
sit_piece sit_piece_of_letter(char letter);
const char *sit_piece_name(sit_piece piece);
const char *sit_color_name(sit_color color);

/* Letter case, whatever the locale of the program that embeds us. */
static inline bool sit_is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool sit_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char sit_lower(char c) { return (char)(sit_is_upper(c) ? c - 'A' + 'a' : c); }

/* The first 40 characters of `length` bytes, as UTF-8 that is safe in any message. What would not
 * show is spelt out, as \x1B or <U+200B>. Returns `excerpt`. */
#define SIT_EXCERPT_BYTES 128
char *sit_excerpt(const char *text, size_t length, char excerpt[SIT_EXCERPT_BYTES]);

/* Writes up to 11 bytes, with no terminator, and returns their end. */
char *sit_write_number(char *at, int number);

/* `length`, less the bytes of a UTF-8 character that is cut short there. */
size_t sit_whole_characters(const char *text, size_t length);

#endif
