/* Bytes on their way between the GUI, the session and the engine, and the lines that they make. */
#ifndef SIT_TOOLS_UCI_QUEUE_H
#define SIT_TOOLS_UCI_QUEUE_H

#include <stdbool.h>
#include <stddef.h>

#define UCI_MAX_LINE_BYTES 131072

/* Starts as zeros. */
typedef struct {
    char *bytes;
    size_t start, end, capacity;
    bool failed; /* memory ran out, and something was lost */
} uci_queue;

static inline size_t uci_queue_size(const uci_queue *queue) { return queue->end - queue->start; }
/* Valid until the next addition. Needs a queue that is not empty. */
static inline const char *uci_queue_front(const uci_queue *queue) {
    return queue->bytes + queue->start;
}
static inline void uci_queue_drop(uci_queue *queue, size_t size) { queue->start += size; }

void uci_queue_free(uci_queue *queue);
void uci_queue_add(uci_queue *queue, const void *bytes, size_t size);
void uci_queue_move(uci_queue *queue, uci_queue *from);
void uci_queue_print(uci_queue *queue, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* These add a line, which stays one line whatever the text holds. A remark is an `info string`. */
void uci_queue_print_line(uci_queue *queue, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void uci_queue_remark(uci_queue *queue, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Whether a whole line of the queue starts with this word. */
bool uci_queue_has_line(const uci_queue *queue, const char *word);

/* Starts as zeros. A line ends at LF, CR or both, and a NUL in it counts as a blank. */
typedef struct {
    char text[UCI_MAX_LINE_BYTES + 1];
    size_t length;
    bool ready;
    bool too_long; /* `text` is only the start; the rest is skipped as it comes */
    bool after_cr;
} uci_line;

/* Takes bytes from the queue, and returns whether a line is ready. It stays so until released. */
bool uci_line_fill(uci_line *line, uci_queue *queue);
void uci_line_release(uci_line *line);

#endif
