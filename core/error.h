/* Why something failed: a kind for programs, and a sentence for people. */
#ifndef SIT_CORE_ERROR_H
#define SIT_CORE_ERROR_H

#include "core/compiler.h"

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

/* The table file that a failure is about, for a caller that can mend it. */
typedef struct {
    const char *metric;       /* NULL if the failure is about no table file's content */
    const char *rules_source; /* a built-in name or a rule file; NULL if that is not known */
    char ending[16];
    char dir[512]; /* empty if the fields are not enough to make the file again */
} sit_damaged_file;

typedef struct {
    sit_status status;
    char message[1024];
    sit_damaged_file damaged;
} sit_error;

/* Fills `error`, which may be NULL, and returns `status`. */
SIT_PRINTF(3, 4) sit_status sit_fail(sit_error *error, sit_status status, const char *format, ...);

/* Whether an errno tells of a lack of memory or descriptors, and so nothing of the file named. */
static inline bool sit_is_shortage(int cause) {
    return cause == ENOMEM || cause == EMFILE || cause == ENFILE;
}

#endif
