/* What this machine has to spare. */
#ifndef SIT_GEN_MACHINE_MACHINE_H
#define SIT_GEN_MACHINE_MACHINE_H

#include <stdint.h>

/* The answer where the system sets no limit, or will not tell. */
#define SIT_UNLIMITED_BYTES UINT64_MAX

/* The bytes that this process can still make resident without swapping or being killed: the least
 * of MemAvailable and the room in each control group above it. A limit on address space is not
 * counted, as it says nothing of resident memory. `root` goes before /proc and every mount point,
 * and is "" outside tests. */
uint64_t sit_available_memory(const char *root);

/* `processors`, or fewer if a control group above this process has a quota of less time. */
int sit_processors_within_quota(const char *root, int processors);
/* The processors that this process may run on, within its quota. */
int sit_default_threads(void);

/* The bytes that a user may still write under `dir`, which need not exist yet. */
uint64_t sit_free_disk(const char *dir);

/* Most of the memory available. */
uint64_t sit_default_budget(void);

#endif
