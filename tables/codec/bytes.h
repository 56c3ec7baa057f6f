/* The format's numbers: little-endian of a fixed width, or base-128 with the low digits first. */
#ifndef SIT_TABLES_CODEC_BYTES_H
#define SIT_TABLES_CODEC_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __BYTE_ORDER__
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the block codecs copy whole words");
#endif

/* A growing buffer; all zeros is empty. Once memory has run short it drops all that it is given. */
typedef struct {
    uint8_t *data; /* release with free() */
    size_t size;
    size_t capacity;
    bool failed;
} sit_buffer;

/* Makes room after `size` without counting it, and returns it. NULL on failure. */
uint8_t *sit_buffer_room(sit_buffer *buffer, size_t bytes);
void sit_put_bytes(sit_buffer *buffer, const void *bytes, size_t count);
void sit_put_fixed(sit_buffer *buffer, uint64_t value, size_t width);
void sit_put_number(sit_buffer *buffer, uint64_t value);
/* A count, and then that many bytes. */
void sit_put_span(sit_buffer *buffer, const void *bytes, size_t count);

/* Bytes that may hold anything. Once a read has failed, every read gives zero. */
typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    bool failed;
} sit_reader;

/* NULL on failure. */
const uint8_t *sit_get_bytes(sit_reader *reader, size_t count);
uint64_t sit_get_fixed(sit_reader *reader, size_t width);
/* Fails for a number above `most`. */
uint64_t sit_get_number(sit_reader *reader, uint64_t most);
sit_reader sit_get_span(sit_reader *reader);

#endif
