/* A library that stands in front of libc, and makes one chosen call fail. A test links it and sets
 * `fault_active`, or preloads it into a command with the plan in the file that $FAULT_PLAN names.
 */
#ifndef SIT_TESTS_ROBUST_FAULTS_H
#define SIT_TESTS_ROBUST_FAULTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FAULT_OPEN, /* with mkdir and flock */
    FAULT_READ,
    FAULT_WRITE,
    FAULT_SYNC,
    FAULT_RENAME,
    FAULT_MEMORY, /* the malloc family and mmap, whichever library calls them */
    FAULT_THREAD,
    FAULT_KINDS
} fault_kind;

typedef enum {
    FAIL_ONCE,
    FAIL_FROM_THEN_ON, /* the first such write is cut short, as on a full disk */
    KILL_THE_PROCESS
} fault_effect;

enum { FAULT_MOST_CALLS = 1 << 15 };

typedef struct {
    fault_kind kind;
    fault_effect effect;
    int at; /* the number of the call, from 1; with 0 none fails, and `stacks` is filled */
    atomic_int calls;
    atomic_int blocks_held;
    uint64_t stacks[FAULT_MOST_CALLS]; /* a hash of each call's callers */
} fault_plan;

__attribute__((visibility("default"))) extern fault_plan *fault_active;

#endif
