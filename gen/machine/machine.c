#include "gen/machine/machine.h"

#include "tables/file/paths.h"

#include <errno.h>
#include <libgen.h>
#include <libmount.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

/* The names are those of the kernel's admin-guide/cgroup-v1/memory.rst, admin-guide/cgroup-v2.rst
 * and scheduler/sched-bwc.rst. */
typedef struct {
    struct {
        const char *file, *key;
    } limits[2];
    const char *usage;
    const char *reclaimable[3]; /* keys of memory.stat; shared memory is in none of them */
} memory_files;

static const memory_files memory_v1 = {
    /* The second covers groups above those that a container is shown. */
    {{"memory.limit_in_bytes", ""}, {"memory.stat", "hierarchical_memory_limit "}},
    "memory.usage_in_bytes",
    {"total_active_file ", "total_inactive_file "}};
static const memory_files memory_v2 = {{{"memory.max", ""}, {"memory.high", ""}},
                                       "memory.current",
                                       {"active_file ", "inactive_file ", "slab_reclaimable "}};

#define NONE UINT64_MAX

/* A tree of control groups, and what is asked of each group in it. */
typedef struct {
    const char *file_system;
    const char *controller;                   /* as /proc/self/cgroup lists it */
    uint64_t (*limit_in)(const char *folder); /* may be NONE */
} hierarchy;

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t less(uint64_t a, uint64_t b) { return a - least(a, b); }

static FILE *open_in(const char *folder, const char *name) {
    char path[SIT_PATH_BYTES];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    return fits ? fopen(path, "re") : NULL;
}

/* The number on the line that starts with `key`, if there is one. */
static uint64_t read_number(const char *folder, const char *name, const char *key,
                            uint64_t otherwise) {
    FILE *file = open_in(folder, name);
    if (!file)
        return otherwise;
    uint64_t number = otherwise;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *end = NULL;
        uint64_t value = strtoull(line + strlen(key), &end, 10);
        if (end > line + strlen(key))
            number = value;
        break;
    }
    fclose(file);
    return number;
}

static uint64_t room_in_group(const memory_files *files, const char *folder) {
    uint64_t limit = NONE;
    for (int i = 0; i < 2; i++)
        limit =
            least(limit, read_number(folder, files->limits[i].file, files->limits[i].key, NONE));
    /* Version 1 writes "no limit" as a number just under 2^63. */
    if (limit >> 62)
        return NONE;
    uint64_t held = read_number(folder, files->usage, "", 0);
    for (int i = 0; i < 3 && files->reclaimable[i]; i++)
        held = less(held, read_number(folder, "memory.stat", files->reclaimable[i], 0));
    return less(limit, held);
}

static uint64_t room_v1(const char *folder) { return room_in_group(&memory_v1, folder); }
static uint64_t room_v2(const char *folder) { return room_in_group(&memory_v2, folder); }

/* Part of a processor counts as one, so that all of the quota can be used. */
static uint64_t processors_for(uint64_t quota, uint64_t period) {
    /* Version 1 writes "no quota" as -1. */
    return quota >> 63 || !quota || !period ? NONE : (quota - 1) / period + 1;
}

static uint64_t processors_v1(const char *folder) {
    return processors_for(read_number(folder, "cpu.cfs_quota_us", "", NONE),
                          read_number(folder, "cpu.cfs_period_us", "", 0));
}

/* The file has the quota or "max", and the period. */
static uint64_t processors_v2(const char *folder) {
    FILE *file = open_in(folder, "cpu.max");
    if (!file)
        return NONE;
    char line[64];
    char *period = fgets(line, sizeof line, file);
    fclose(file);
    uint64_t quota = period ? strtoull(line, &period, 10) : 0;
    return quota ? processors_for(quota, strtoull(period, NULL, 10)) : NONE;
}

static bool has_word(char *list, const char *word) {
    for (const char *item; (item = strsep(&list, ","));)
        if (strcmp(item, word) == 0)
            return true;
    return false;
}

/* Lines are ID:CONTROLLERS:PATH. */
static bool find_group(const char *root, const hierarchy *tree, char group[SIT_PATH_BYTES]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    for (char line[SIT_PATH_BYTES]; !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        found = has_word(strsep(&rest, ":"), tree->controller) && rest;
        if (found)
            snprintf(group, SIT_PATH_BYTES, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

/* The least limit of a group and those above it, as far as one mount shows them. */
static uint64_t limit_in_mount(const char *root, const hierarchy *tree, const char *group,
                               struct libmnt_fs *mount) {
    const char *top = mnt_fs_get_root(mount); /* the group that is at the mount's place */
    const char *place = mnt_fs_get_target(mount);
    if (!top || !place || !mnt_fs_match_fstype(mount, tree->file_system) ||
        (*tree->controller && mnt_fs_get_option(mount, tree->controller, NULL, NULL) != 0))
        return NONE;
    size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
    char folder[SIT_PATH_BYTES];
    if (strncmp(group, top, hidden) != 0 || (group[hidden] && group[hidden] != '/') ||
        snprintf(folder, sizeof folder, "%s%s%s", root, place, group + hidden) >= SIT_PATH_BYTES)
        return NONE;
    char *below_place = folder + strlen(root) + strlen(place);
    uint64_t limit = tree->limit_in(folder);
    for (char *slash; (slash = strrchr(below_place, '/'));) {
        *slash = '\0';
        limit = least(limit, tree->limit_in(folder));
    }
    return limit;
}

/* `trees` are those of the two versions of control groups. */
static uint64_t limit_of_groups(const char *root, const hierarchy trees[2]) {
    char path[SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s/proc/self/mountinfo", root);
    struct libmnt_table *mounts = mnt_new_table_from_file(path);
    struct libmnt_iter *at = mnt_new_iter(MNT_ITER_FORWARD);
    uint64_t limit = NONE;
    for (int i = 0; i < 2 && mounts && at; i++) {
        char group[SIT_PATH_BYTES];
        if (!find_group(root, &trees[i], group))
            continue;
        mnt_reset_iter(at, MNT_ITER_FORWARD);
        for (struct libmnt_fs *mount; mnt_table_next_fs(mounts, at, &mount) == 0;)
            limit = least(limit, limit_in_mount(root, &trees[i], group, mount));
    }
    mnt_free_iter(at);
    mnt_unref_table(mounts);
    return limit;
}

uint64_t sit_available_memory(const char *root) {
    static const hierarchy trees[] = {{"cgroup", "memory", room_v1}, {"cgroup2", "", room_v2}};
    uint64_t kibibytes = read_number(root, "proc/meminfo", "MemAvailable:", NONE);
    return least(kibibytes == NONE ? SIT_UNLIMITED_BYTES : kibibytes * 1024,
                 limit_of_groups(root, trees));
}

int sit_processors_within_quota(const char *root, int processors) {
    static const hierarchy trees[] = {{"cgroup", "cpu", processors_v1},
                                      {"cgroup2", "", processors_v2}};
    return (int)least((uint64_t)processors, limit_of_groups(root, trees));
}

int sit_default_threads(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0
               ? sit_processors_within_quota("", CPU_COUNT(&allowed))
               : 1;
}

uint64_t sit_free_disk(const char *dir) {
    char path[SIT_PATH_BYTES];
    snprintf(path, sizeof path, "%s", dir);
    struct statvfs disk;
    for (char *at = path; statvfs(at, &disk) != 0; at = dirname(at))
        if (errno != ENOENT || strcmp(at, ".") == 0)
            return SIT_UNLIMITED_BYTES;
    /* Some network and FUSE file systems report no size at all. */
    return disk.f_blocks ? (uint64_t)disk.f_bavail * disk.f_frsize : SIT_UNLIMITED_BYTES;
}

uint64_t sit_default_budget(void) {
    uint64_t available_bytes = sit_available_memory("");
    /* A tenth is left for the page cache and for other programs. A budget of 0 would be none. */
    return available_bytes ? available_bytes - available_bytes / 10 : 1;
}
