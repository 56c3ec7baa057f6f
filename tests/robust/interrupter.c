/* A library to preload, under which every other call that opens, lists or reads a file is cut short
 * as by a signal. FUSE and network file systems may do that to any of them. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static bool is_interrupted(void) {
    static _Thread_local bool turn;
    turn = !turn;
    if (turn)
        errno = EINTR;
    return turn;
}

EXPORT int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return is_interrupted() ? -1 : NEXT(open64)(path, flags, mode);
}

/* The kernel's own files never wait. */
EXPORT FILE *fopen(const char *path, const char *mode) {
    bool is_kernels = strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/sys/", 5) == 0;
    return !is_kernels && is_interrupted() ? NULL : NEXT(fopen64)(path, mode);
}

EXPORT DIR *opendir(const char *path) { return is_interrupted() ? NULL : NEXT(opendir)(path); }

EXPORT struct dirent *readdir(DIR *listing) {
    return is_interrupted() ? NULL : (struct dirent *)NEXT(readdir64)(listing);
}

EXPORT ssize_t pread(int file, void *bytes, size_t size, off_t offset) {
    return is_interrupted() ? -1 : NEXT(pread64)(file, bytes, size, offset);
}
