/* All that reading tables needs of the operating system. posix.c and windows.c implement it, and a
 * build for any other host leaves both out and links its own.
 *
 * Paths are UTF-8. A call that fails writes only the cause into `cause`, such as "Permission
 * denied": its caller knows the path. Any thread may make any call. */
#ifndef SIT_TABLES_OS_OS_H
#define SIT_TABLES_OS_OS_H

#include "core/error.h"

#include <stddef.h>
#include <stdint.h>

/* What stands between the directories of a path list, and between the names of a path. '/' may
 * always be used for the second. */
#ifdef _WIN32
#define SIT_PATH_LIST_SEPARATOR ";"
#define SIT_NAME_SEPARATORS "/\\"
#else
#define SIT_PATH_LIST_SEPARATOR ":"
#define SIT_NAME_SEPARATORS "/"
#endif

typedef intptr_t sit_os_file;
#define SIT_NO_FILE ((sit_os_file)-1)

/* A stamp differs, all but surely, once a file has been written or another has taken its name. */
typedef struct {
    uint64_t bytes;
    uint64_t stamp;
    bool forbidden; /* set, alone, if the user may not read it; else left as it is */
} sit_os_facts;

/* Opens a file for reading. Fails with SIT_MISSING if there is none, SIT_CORRUPT if the name is
 * that of a folder, pipe or device, and else with SIT_SYSTEM. */
sit_status sit_os_open(const char *path, sit_os_file *file, sit_os_facts *facts, sit_error *cause);
/* The stamp that opening would give now. Fails with SIT_MISSING if there is no such file. */
sit_status sit_os_stamp(const char *path, uint64_t *stamp);
/* Reads all `count` bytes. Fails with SIT_CORRUPT if the file ends first, else with SIT_SYSTEM. */
sit_status sit_os_read(sit_os_file file, uint64_t offset, void *bytes, size_t count,
                       sit_error *cause);
void sit_os_close(sit_os_file file);
/* How many files the process may have open. */
size_t sit_os_most_files(void);

/* Calls `visit` with each name in a folder, in any order, until it returns false. Fails with
 * SIT_NO_MEMORY or SIT_SYSTEM if the process is short of something, and with SIT_MISSING for any
 * other cause. A host that cannot list always fails so, and tables are still found by name. */
sit_status sit_os_list(const char *path, bool (*visit)(void *context, const char *name),
                       void *context, sit_error *cause);

/* Zeroed memory, aligned to 64 bytes, or NULL. It should cost nothing until it is touched. The
 * first `busy_bytes` will be read all over. */
void *sit_os_reserve(size_t bytes, size_t busy_bytes);
void sit_os_release(void *memory, size_t bytes);

/* For mutex.c. The first is never 0, and differs in a forked child. The second lets other threads
 * run for a moment. */
uint32_t sit_os_process(void);
void sit_os_pause(void);

#endif
