/* Why something failed: a kind for programs, and a sentence for people. */
#ifndef SIT_CORE_ERROR_H
#define SIT_CORE_ERROR_H

#include <errno.h>
#include <stdbool.h>

typedef enum {
    SIT_OK,
    SIT_BAD_INPUT,   /* text or a position that breaks the rules */
    SIT_MISSING,     /* no such table file */
    SIT_CORRUPT,     /* a damaged or misnamed table file */
    SIT_WRONG_RULES, /* a sound table of another rule set */
    SIT_NO_MEMORY,
    SIT_SYSTEM,    /* the operating system refused a read, a write or a thread */
    SIT_CANCELLED, /* the caller asked to stop */
    SIT_TOO_NEW    /* a table file of a later format version */
} sit_status;

typedef struct {
    sit_status status;
    char message[1024];
} sit_error;

/* Marks a function that a hot path seldom calls, and must not take in. */
#define SIT_RARE __attribute__((noinline))

/* Fills `error`, which may be NULL, and returns `status`. */
sit_status sit_fail(sit_error *error, sit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether an errno tells of a lack of memory or descriptors, and so nothing of the file named. */
static inline bool sit_is_shortage(int cause) {
    return cause == ENOMEM || cause == EMFILE || cause == ENFILE;
}

#endif
