/* Bytes into text. */
#include "tools/text/decoder.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK "\uFEFF"

/* With libc's converter, and so apart from the one under test. */
static const char *encoded(const char *text, const char *encoding, size_t *size) {
    size_t left = strlen(text);
    size_t room = 4 * left + 1;
    char *bytes = test_keep(malloc(room));
    char *from = test_format("%s", text);
    char *to = bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    cr_assert_eq(iconv(converter, &from, &left, &to, &room), 0, "%s", encoding);
    iconv_close(converter);
    *size = (size_t)(to - bytes);
    return bytes;
}

static const char *read_as_file(const char *bytes, size_t size, size_t piece_bytes) {
    const char *path = test_format("%s/text", test_temp_dir());
    test_write_file(path, bytes, size);
    int descriptor = open(path, O_RDONLY);
    text_decoder *decoder = text_decoder_of_descriptor(descriptor);
    char *text = test_keep(calloc(3 * size + piece_bytes + 1, 1));
    size_t filled = 0;
    for (size_t length = 1; length; filled += length)
        cr_assert_eq(text_decoder_read(decoder, text + filled, piece_bytes, &length, NULL), SIT_OK);
    text[filled] = '\0';
    text_decoder_free(decoder);
    close(descriptor);
    return text;
}

static void expect_decoding(const char *text, const char *encoding, const char *wanted) {
    size_t size = 0;
    size_t length = 0;
    const char *bytes = encoded(text, encoding, &size);
    cr_expect_str_eq(read_as_file(bytes, size, 1), wanted, "%s", encoding);
    cr_expect_str_eq(test_keep(text_of_file_bytes(bytes, size, &length)), wanted, "%s", encoding);
    cr_expect_eq(length, strlen(wanted));
}

Test(decoder, every_encoding_gives_the_same_text) {
    const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        expect_decoding("[White \"ဦး 😀\"]\r\n\r½\n", encodings[i], "[White \"ဦး 😀\"]\n\n½\n");
        expect_decoding(MARK "ပွဲ\r\n", encodings[i], MARK "ပွဲ\n");
        expect_decoding("ကစားပွဲမှတ်တမ်းများစုစည်းချက်\n[Event \"ကစားပွဲ\"]", encodings[i],
                        "ကစားပွဲမှတ်တမ်းများစုစည်းချက်\n[Event \"ကစားပွဲ\"]");
        expect_decoding("", encodings[i], "");
    }
    expect_decoding("Š’s café €\r\n½–½ ñ", "WINDOWS-1252", "Š’s café €\n½–½ ñ");
    expect_decoding(MARK "1-0", "UTF-32LE", MARK "1-0");
    expect_decoding("ñ", "WINDOWS-1252", "ñ");
}

Test(decoder, utf_8_and_windows_1252_may_be_mixed_and_cut_anywhere_by_a_read) {
    for (int inside = 0; inside <= 12; inside++) {
        const char *bytes = test_format("%*s♖\r\n\xE9\xE2\x80 é", (1 << 16) - inside, "");
        const char *text = read_as_file(bytes, strlen(bytes), 1 << 16);
        cr_expect_str_eq(text + strspn(text, " "), "♖\néâ€ é");
    }
}

Test(decoder, a_string_keeps_its_line_ends) {
    cr_expect_str_eq(test_keep(text_of_string("\xFF\xFE caf\xE9\r\n é\xC3")), "ÿþ café\r\n éÃ");
    cr_expect_str_eq(test_keep(text_of_string("")), "");
}
