/* The words of a UCI line, which any run of blanks parts. */
#ifndef SIT_TOOLS_UCI_WORDS_H
#define SIT_TOOLS_UCI_WORDS_H

#include "core/text.h"

#include <string.h>
#include <strings.h>

/* The length is 0 at the end of the line. `text` runs on to there. */
typedef struct {
    const char *text;
    size_t length;
} uci_word;

static inline uci_word uci_first_word(const char *text) {
    uci_word word = {sit_skip_blanks(text), 0};
    while (word.text[word.length] && !sit_blank_bytes(word.text + word.length))
        word.length++;
    return word;
}

static inline uci_word uci_next_word(uci_word word) {
    return uci_first_word(word.text + word.length);
}

static inline bool uci_word_is(uci_word word, const char *text) {
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

/* For options' names and values, where UCI ignores letter case. */
static inline bool uci_word_is_like(uci_word word, const char *text) {
    return word.length == strlen(text) && strncasecmp(word.text, text, word.length) == 0;
}

/* The first such word from `word` on, or the end of the line. */
static inline uci_word uci_find_word(uci_word word, const char *text) {
    while (word.length && !uci_word_is(word, text))
        word = uci_next_word(word);
    return word;
}

#endif
