#include "tools/uci/queue.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void uci_queue_free(uci_queue *queue) {
    free(queue->bytes);
    *queue = (uci_queue){0};
}

static bool make_room(uci_queue *queue, size_t size) {
    if (queue->capacity - queue->end >= size)
        return true;
    size_t kept = uci_queue_size(queue);
    size_t capacity = 2 * (kept + size) + 4096;
    char *bytes = malloc(capacity);
    if (!bytes)
        return false;
    if (kept)
        memcpy(bytes, uci_queue_front(queue), kept);
    free(queue->bytes);
    *queue = (uci_queue){bytes, 0, kept, capacity, queue->failed};
    return true;
}

void uci_queue_add(uci_queue *queue, const void *bytes, size_t size) {
    if (!make_room(queue, size)) {
        queue->failed = true;
    } else if (size) {
        memcpy(queue->bytes + queue->end, bytes, size);
        queue->end += size;
    }
}

void uci_queue_move(uci_queue *queue, uci_queue *from) {
    size_t size = uci_queue_size(from);
    if (size)
        uci_queue_add(queue, uci_queue_front(from), size);
    uci_queue_drop(from, size);
    queue->failed |= from->failed;
}

static void add_formatted(uci_queue *queue, bool one_line, const char *format, va_list arguments) {
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) {
        queue->failed = true;
        return;
    }
    for (int i = 0; one_line && i < length; i++)
        if ((unsigned char)text[i] < ' ')
            text[i] = ' ';
    uci_queue_add(queue, text, (size_t)length);
    free(text);
}

void uci_queue_print(uci_queue *queue, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(queue, false, format, arguments);
    va_end(arguments);
}

void uci_queue_print_line(uci_queue *queue, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(queue, true, format, arguments);
    uci_queue_print(queue, "\n");
    va_end(arguments);
}

void uci_queue_remark(uci_queue *queue, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    uci_queue_print(queue, "info string sitb: ");
    add_formatted(queue, true, format, arguments);
    uci_queue_print(queue, "\n");
    va_end(arguments);
}

bool uci_queue_has_line(const uci_queue *queue, const char *word) {
    size_t length = strlen(word);
    bool starts_line = true;
    for (size_t at = queue->start; at + length < queue->end; at++) {
        const char *text = queue->bytes + at;
        if (starts_line && memcmp(text, word, length) == 0 && strchr(" \t\r\n", text[length]))
            return true;
        starts_line = *text == '\r' || *text == '\n' || (starts_line && strchr(" \t", *text));
    }
    return false;
}

bool uci_line_fill(uci_line *line, uci_queue *queue) {
    while (!line->ready && uci_queue_size(queue)) {
        char byte = *uci_queue_front(queue);
        uci_queue_drop(queue, 1);
        bool ends = byte == '\r' || (byte == '\n' && !line->after_cr);
        line->after_cr = byte == '\r';
        if (line->too_long)
            line->too_long = !ends;
        else if (ends)
            line->ready = true;
        else if (line->length == UCI_MAX_LINE_BYTES)
            line->ready = line->too_long = true;
        else if (byte != '\n')
            line->text[line->length++] = (char)(byte ? byte : ' ');
    }
    line->text[line->length] = '\0';
    return line->ready;
}

void uci_line_release(uci_line *line) {
    line->ready = false;
    line->length = 0;
}
