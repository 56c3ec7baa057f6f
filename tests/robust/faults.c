#include "tests/robust/faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
/* libc's function. Where there is a large-file twin, its headers give ours that name. */
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

fault_plan *fault_active;

__attribute__((constructor)) static void start(void) {
    /* Its first call loads a library. */
    backtrace(&(void *){NULL}, 1);
    const char *path = getenv("FAULT_PLAN");
    if (!path)
        return;
    int file = open(path, O_RDWR | O_CLOEXEC);
    fault_plan *plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (plan == MAP_FAILED)
        abort();
    close(file);
    fault_active = plan;
}

static uint64_t stack_hash(void) {
    void *callers[24];
    uint64_t hash = 0;
    for (int i = backtrace(callers, 24); i-- > 0;)
        hash = hash * 0x9E3779B97F4A7C15 + (uintptr_t)callers[i];
    return hash;
}

static bool fails(fault_kind kind, int cause) {
    fault_plan *plan = fault_active;
    if (!plan || plan->kind != kind)
        return false;
    int call = ++plan->calls;
    if (!plan->at && call <= FAULT_MOST_CALLS)
        plan->stacks[call - 1] = stack_hash();
    if (!plan->at || call < plan->at || (call > plan->at && plan->effect == FAIL_ONCE))
        return false;
    if (plan->effect == KILL_THE_PROCESS)
        raise(SIGKILL);
    errno = cause;
    return true;
}

static void count_blocks(int change) {
    if (fault_active)
        fault_active->blocks_held += change;
}

static void *held(void *block) {
    count_blocks(block != NULL);
    return block;
}

EXPORT void *malloc(size_t size) {
    return fails(FAULT_MEMORY, ENOMEM) ? NULL : held(__libc_malloc(size));
}

EXPORT void *calloc(size_t count, size_t size) {
    return fails(FAULT_MEMORY, ENOMEM) ? NULL : held(__libc_calloc(count, size));
}

EXPORT void *realloc(void *block, size_t size) {
    if (!block)
        return malloc(size);
    return fails(FAULT_MEMORY, ENOMEM) ? NULL : __libc_realloc(block, size);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size) {
    return fails(FAULT_MEMORY, ENOMEM) ? NULL : held(__libc_memalign(alignment, size));
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t size) {
    return (*block = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

EXPORT void free(void *block) {
    count_blocks(block ? -1 : 0);
    __libc_free(block);
}

EXPORT void *mmap(void *address, size_t size, int access, int flags, int file, off_t offset) {
    if (fails(FAULT_MEMORY, ENOMEM))
        return MAP_FAILED;
    count_blocks(1);
    return NEXT(mmap64)(address, size, access, flags, file, offset);
}

EXPORT int munmap(void *address, size_t size) {
    count_blocks(-1);
    return NEXT(munmap)(address, size);
}

EXPORT int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return fails(FAULT_OPEN, EMFILE) ? -1 : NEXT(open64)(path, flags, mode);
}

EXPORT int mkdir(const char *path, mode_t mode) {
    return fails(FAULT_OPEN, ENOSPC) ? -1 : NEXT(mkdir)(path, mode);
}

EXPORT int flock(int file, int operation) {
    return fails(FAULT_OPEN, ENOLCK) ? -1 : NEXT(flock)(file, operation);
}

EXPORT ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    return fails(FAULT_READ, EIO) ? -1 : NEXT(pread64)(file, bytes, size, offset);
}

/* The bytes that a write may take; 0 if it fails. */
static size_t room_for(size_t size) {
    if (!fails(FAULT_WRITE, ENOSPC))
        return size;
    bool first =
        fault_active->effect == FAIL_FROM_THEN_ON && fault_active->calls == fault_active->at;
    return first ? size / 2 : 0;
}

EXPORT ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset) {
    size_t room = room_for(size);
    return size && !room ? -1 : NEXT(pwrite64)(file, bytes, room, offset);
}

EXPORT ssize_t write(int file, const void *bytes, size_t size) {
    size_t room = room_for(size);
    return size && !room ? -1 : NEXT(write)(file, bytes, room);
}

EXPORT int fsync(int file) { return fails(FAULT_SYNC, EIO) ? -1 : NEXT(fsync)(file); }
EXPORT int fdatasync(int file) { return fails(FAULT_SYNC, EIO) ? -1 : NEXT(fdatasync)(file); }

EXPORT int rename(const char *from, const char *to) {
    return fails(FAULT_RENAME, EIO) ? -1 : NEXT(rename)(from, to);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    return fails(FAULT_THREAD, EAGAIN) ? EAGAIN
                                       : NEXT(pthread_create)(thread, attributes, run, argument);
}
