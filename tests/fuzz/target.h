/* What every libFuzzer target has: its entry point, and checks that end the run. */
#ifndef SIT_TESTS_FUZZ_TARGET_H
#define SIT_TESTS_FUZZ_TARGET_H

#include "core/characters.h"
#include "core/error.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

/* The input up to its first zero byte, in a block with no room to spare. Free it. */
static inline char *fuzz_text(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    return text;
}

/* Whatever the input held, its refusal is one line of UTF-8 with no control character. */
static inline void require_refusal(sit_status status, const sit_error *error) {
    REQUIRE(status == SIT_BAD_INPUT && error->status == status && *error->message);
    for (const char *at = error->message; *at;) {
        sit_character c = sit_character_at(at);
        REQUIRE(c.code != SIT_STRAY_BYTE && !sit_is_control(c));
        at += c.bytes;
    }
}

#endif
