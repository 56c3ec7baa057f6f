/* The command's own files, on Linux: opening, and whole reads and writes at an offset. On failure
 * `errno` has the cause. */
#ifndef SIT_TABLES_OS_DISK_H
#define SIT_TABLES_OS_DISK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* As open() with O_CLOEXEC, and tried again if a signal cuts it short. */
int sit_disk_open(const char *path, int flags, mode_t mode);

/* `errno` is 0 if the file ends too soon. */
bool sit_disk_read(int file, uint64_t offset, void *bytes, size_t count);
bool sit_disk_write(int file, uint64_t offset, const void *bytes, size_t count);

/* Gives an open file its final name, once its bytes are on the disk, and waits for the name too. */
bool sit_disk_publish(int file, const char *from, const char *to);

#endif
