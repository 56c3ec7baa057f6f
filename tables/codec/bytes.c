#include "tables/codec/bytes.h"

#include <stdlib.h>
#include <string.h>

uint8_t *sit_buffer_room(sit_buffer *buffer, size_t bytes) {
    if (!buffer->failed && buffer->size + bytes >= buffer->capacity) {
        size_t capacity = 2 * (buffer->size + bytes) + 64;
        uint8_t *grown = (uint8_t *)realloc(buffer->data, capacity);
        buffer->failed = !grown;
        if (grown) {
            buffer->data = grown;
            buffer->capacity = capacity;
        }
    }
    return buffer->failed ? NULL : buffer->data + buffer->size;
}

void sit_put_bytes(sit_buffer *buffer, const void *bytes, size_t count) {
    uint8_t *room = sit_buffer_room(buffer, count);
    if (room && count) {
        memcpy(room, bytes, count);
        buffer->size += count;
    }
}

void sit_put_fixed(sit_buffer *buffer, uint64_t value, size_t width) {
    sit_put_bytes(buffer, &value, width);
}

void sit_put_number(sit_buffer *buffer, uint64_t value) {
    for (; value >= 128; value >>= 7)
        sit_put_fixed(buffer, value | 128, 1);
    sit_put_fixed(buffer, value, 1);
}

const uint8_t *sit_get_bytes(sit_reader *reader, size_t count) {
    reader->failed |= count > (size_t)(reader->end - reader->at);
    if (reader->failed)
        return NULL;
    reader->at += count;
    return reader->at - count;
}

uint64_t sit_get_fixed(sit_reader *reader, size_t width) {
    const uint8_t *bytes = sit_get_bytes(reader, width);
    uint64_t value = 0;
    if (bytes)
        memcpy(&value, bytes, width);
    return value;
}

uint64_t sit_get_number(sit_reader *reader, uint64_t most) {
    uint64_t value = 0;
    uint64_t digit = 128;
    for (int shift = 0; digit >= 128 && shift < 64; shift += 7) {
        digit = sit_get_fixed(reader, 1);
        value |= (digit & 127) << shift;
    }
    reader->failed |= digit >= 128 || value > most;
    return reader->failed ? 0 : value;
}

void sit_put_span(sit_buffer *buffer, const void *bytes, size_t count) {
    sit_put_number(buffer, count);
    sit_put_bytes(buffer, bytes, count);
}

sit_reader sit_get_span(sit_reader *reader) {
    size_t count = sit_get_number(reader, SIZE_MAX);
    const uint8_t *start = sit_get_bytes(reader, count);
    return (sit_reader){start, start ? start + count : NULL, !start};
}
