/* tables/os/os.h for WebAssembly. Files are JavaScript's business, and it keeps none open: a file
 * here is a copy of its path. There is one thread. */
#include "tables/os/os.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAGE_BYTES = 65536, CAUSE_BYTES = 512 };

/* prober.js supplies these. The first three return one of the outcomes below, and with any but the
 * first they fill `cause`. */
enum { HOST_DONE, HOST_MISSING, HOST_CORRUPT, HOST_FAILED };
int host_size(const char *path, double *bytes, char *cause, size_t cause_bytes);
int host_stamp(const char *path, double *stamp, char *cause, size_t cause_bytes);
int host_read(const char *path, double offset, void *bytes, size_t count, char *cause,
              size_t cause_bytes);
/* A folder's names with '/' between, from malloc(); NULL if it cannot be listed. */
char *host_list(const char *path);

static sit_status status_of(int outcome, const char *text, sit_error *cause) {
    static const sit_status statuses[] = {
        [HOST_MISSING] = SIT_MISSING, [HOST_CORRUPT] = SIT_CORRUPT, [HOST_FAILED] = SIT_SYSTEM};
    return outcome == HOST_DONE ? SIT_OK : sit_fail(cause, statuses[outcome], "%s", text);
}

sit_status sit_os_stamp(const char *path, uint64_t *stamp) {
    char text[CAUSE_BYTES];
    double found = 0;
    sit_status status = status_of(host_stamp(path, &found, text, sizeof text), text, NULL);
    *stamp = (uint64_t)found;
    return status;
}

sit_status sit_os_open(const char *path, sit_os_file *file, sit_os_facts *facts, sit_error *cause) {
    char text[CAUSE_BYTES];
    double size = 0;
    /* The stamp goes first, so that it is never newer than what is read. */
    facts->stamp = 0;
    (void)sit_os_stamp(path, &facts->stamp);
    sit_status status = status_of(host_size(path, &size, text, sizeof text), text, cause);
    if (status != SIT_OK)
        return status;
    char *copy = strdup(path);
    if (!copy)
        return sit_fail(cause, SIT_SYSTEM, "out of memory");
    *file = (sit_os_file)copy;
    facts->bytes = (uint64_t)size;
    return SIT_OK;
}

static char *path_of(sit_os_file file) {
    return (char *)file; // NOLINT(performance-no-int-to-ptr)
}

sit_status sit_os_read(sit_os_file file, uint64_t offset, void *bytes, size_t count,
                       sit_error *cause) {
    char text[CAUSE_BYTES];
    int outcome = host_read(path_of(file), (double)offset, bytes, count, text, sizeof text);
    /* A host that denies a file between two reads must not have it opened over and over. */
    return status_of(outcome == HOST_MISSING ? HOST_FAILED : outcome, text, cause);
}

void sit_os_close(sit_os_file file) { free(path_of(file)); }

size_t sit_os_most_files(void) { return SIZE_MAX; }

sit_status sit_os_list(const char *path, bool (*visit)(void *context, const char *name),
                       void *context, sit_error *cause) {
    char *names = host_list(path);
    if (!names)
        return sit_fail(cause, SIT_MISSING, "it cannot be listed");
    char *rest = NULL;
    const char *name = strtok_r(names, "/", &rest);
    while (name && visit(context, name))
        name = strtok_r(NULL, "/", &rest);
    free(names);
    return SIT_OK;
}

/* New pages are zeros, and cost nothing until they are touched. */
void *sit_os_reserve(size_t bytes, size_t busy_bytes) {
    (void)busy_bytes;
    void *memory = sbrk((intptr_t)((bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES));
    return (intptr_t)memory == -1 ? NULL : memory;
}

/* A set has an instance of the module to itself, and the pages go with that. */
void sit_os_release(void *memory, size_t bytes) {
    (void)memory;
    (void)bytes;
}

uint32_t sit_os_process(void) { return 1; }

void sit_os_pause(void) {}
