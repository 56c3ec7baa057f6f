#include "tools/text/decoder.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unistd.h>

enum {
    INPUT_BYTES = 1 << 16,
    PIVOT_UNITS = 1024,
    /* What is looked at for the encoding. */
    LEAST_SAMPLE_BYTES = 32,
    MOST_SAMPLE_BYTES = 1024,
    /* As for the euro sign of Windows-1252. */
    MOST_TEXT_BYTES_A_BYTE = 3
};

struct text_decoder {
    int descriptor;   /* or -1 */
    const char *next; /* the bytes not yet converted, up to `end` */
    const char *end;
    bool input_ended;
    bool holds_text; /* the last conversion ran out of room */
    bool text_ended;
    bool after_return;
    UConverter *from; /* NULL until the first read */
    UConverter *to;
    UChar *pivot_next;
    UChar *pivot_end;
    UChar pivot[PIVOT_UNITS];
    char input[]; /* with a descriptor */
};

/* Files are joined with cat and edited on several systems, so this goes by the character. */
static void read_as_windows_1252(const void *context, UConverterToUnicodeArgs *arguments,
                                 const char *bytes, int32_t size, UConverterCallbackReason reason,
                                 UErrorCode *code) {
    (void)context;
    if (reason > UCNV_IRREGULAR)
        return;
    *code = U_ZERO_ERROR;
    UChar units[U8_MAX_LENGTH + 1];
    UConverter *converter = ucnv_open("windows-1252", code);
    int32_t length = ucnv_toUChars(converter, units, U8_MAX_LENGTH + 1, bytes, size, code);
    ucnv_close(converter);
    ucnv_cbToUWriteUChars(arguments, units, length, 0, code);
}

static UConverter *open_narrow(UErrorCode *code) {
    UConverter *converter = ucnv_open("UTF-8", code);
    ucnv_setToUCallBack(converter, read_as_windows_1252, NULL, NULL, NULL, code);
    return converter;
}

/* UTF-16 with no mark shows by the zero byte beside each ASCII character. ICU's general detector is
 * not asked: it crashes where memory runs out, and needs more prose than a game has. */
static UConverter *open_detected(const char *bytes, size_t size, UErrorCode *code) {
    size = size < MOST_SAMPLE_BYTES ? size : MOST_SAMPLE_BYTES;
    const char *marked = ucnv_detectUnicodeSignature(bytes, (int32_t)size, NULL, code);
    if (marked && (strstr(marked, "UTF-16") || strstr(marked, "UTF-32")))
        return ucnv_open(marked, code);
    size_t zeros[2] = {0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += !bytes[i];
    for (int side = 0; side < 2; side++)
        if (zeros[side] > 2 * zeros[!side] + 2)
            return ucnv_open(side ? "UTF-16LE" : "UTF-16BE", code);
    return open_narrow(code);
}

static text_decoder *new_decoder(int descriptor, size_t input_bytes) {
    text_decoder *decoder = calloc(1, sizeof *decoder + input_bytes);
    if (decoder) {
        decoder->descriptor = descriptor;
        decoder->next = decoder->end = decoder->input;
        decoder->pivot_next = decoder->pivot_end = decoder->pivot;
    }
    return decoder;
}

text_decoder *text_decoder_of_descriptor(int descriptor) {
    return new_decoder(descriptor, INPUT_BYTES);
}

text_decoder *text_decoder_of_bytes(const char *bytes, size_t size) {
    text_decoder *decoder = new_decoder(-1, 0);
    if (decoder && size) {
        decoder->next = bytes;
        decoder->end = bytes + size;
    }
    if (decoder)
        decoder->input_ended = true;
    return decoder;
}

void text_decoder_free(text_decoder *decoder) {
    if (!decoder)
        return;
    ucnv_close(decoder->from);
    ucnv_close(decoder->to);
    free(decoder);
}

/* Adds to the input's first `kept` bytes. */
static sit_status read_input(text_decoder *decoder, size_t kept, sit_error *error) {
    ssize_t bytes = 0;
    do
        bytes = read(decoder->descriptor, decoder->input + kept, INPUT_BYTES - kept);
    while (bytes < 0 && errno == EINTR);
    if (bytes < 0)
        return sit_fail(error, errno == EISDIR ? SIT_BAD_INPUT : SIT_SYSTEM, "cannot read it: %s",
                        strerror(errno));
    decoder->input_ended = bytes == 0;
    decoder->next = decoder->input;
    decoder->end = decoder->input + kept + bytes;
    return SIT_OK;
}

static sit_status fail_conversion(UErrorCode code, sit_error *error) {
    if (code == U_MEMORY_ALLOCATION_ERROR)
        return sit_fail(error, SIT_NO_MEMORY, "no memory to decode it");
    return sit_fail(error, SIT_SYSTEM, "cannot decode it: %s", u_errorName(code));
}

/* A short first line is sample enough, since its writer may be waiting for an answer. */
static sit_status start(text_decoder *decoder, sit_error *error) {
    size_t size = (size_t)(decoder->end - decoder->next);
    while (!decoder->input_ended && size < LEAST_SAMPLE_BYTES &&
           !memchr(decoder->next, '\n', size) && !memchr(decoder->next, '\r', size)) {
        sit_status status = read_input(decoder, size, error);
        if (status != SIT_OK)
            return status;
        size = (size_t)(decoder->end - decoder->next);
    }
    UErrorCode code = U_ZERO_ERROR;
    decoder->from = open_detected(decoder->next, size, &code);
    decoder->to = ucnv_open("UTF-8", &code);
    return U_SUCCESS(code) ? SIT_OK : fail_conversion(code, error);
}

/* Returns the length that is left. */
static size_t unify_line_ends(text_decoder *decoder, char *text, size_t length) {
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        char byte = text[i];
        if (byte != '\n' || !decoder->after_return)
            text[kept++] = (char)(byte == '\r' ? '\n' : byte);
        decoder->after_return = byte == '\r';
    }
    return kept;
}

sit_status text_decoder_read(text_decoder *decoder, char *text, size_t room, size_t *length,
                             sit_error *error) {
    *length = 0;
    sit_status status = decoder->from ? SIT_OK : start(decoder, error);
    while (status == SIT_OK && !*length && !decoder->text_ended) {
        if (decoder->next == decoder->end && !decoder->holds_text && !decoder->input_ended) {
            status = read_input(decoder, 0, error);
            continue;
        }
        UErrorCode code = U_ZERO_ERROR;
        char *end = text;
        ucnv_convertEx(decoder->to, decoder->from, &end, text + room, &decoder->next, decoder->end,
                       decoder->pivot, &decoder->pivot_next, &decoder->pivot_end,
                       decoder->pivot + PIVOT_UNITS, false, (UBool)decoder->input_ended, &code);
        decoder->holds_text = code == U_BUFFER_OVERFLOW_ERROR;
        if (U_FAILURE(code) && !decoder->holds_text)
            return fail_conversion(code, error);
        decoder->text_ended = decoder->input_ended && !decoder->holds_text;
        *length = unify_line_ends(decoder, text, (size_t)(end - text));
    }
    return status;
}

char *text_of_file_bytes(const char *bytes, size_t size, size_t *length) {
    size_t room = MOST_TEXT_BYTES_A_BYTE * size + 1;
    text_decoder *decoder = text_decoder_of_bytes(bytes, size);
    char *text = decoder ? calloc(room, 1) : NULL;
    bool decoded = text && text_decoder_read(decoder, text, room, length, NULL) == SIT_OK;
    text_decoder_free(decoder);
    if (!decoded) {
        free(text);
        return NULL;
    }
    text[*length] = '\0';
    return text;
}

char *text_of_string(const char *string) {
    size_t size = strlen(string);
    size_t room = MOST_TEXT_BYTES_A_BYTE * size + 1;
    char *text = malloc(room);
    UErrorCode code = text ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
    UConverter *from = open_narrow(&code);
    ucnv_toAlgorithmic(UCNV_UTF8, from, text, (int32_t)room, string, (int32_t)size, &code);
    ucnv_close(from);
    if (U_SUCCESS(code))
        return text;
    free(text);
    return NULL;
}
