#include "gen/machine/machine.h"

#include "tables/file/paths.h"

#include <errno.h>
#include <libgen.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

/* The names are those of the kernel's admin-guide/cgroup-v1/memory.rst and cgroup-v2.rst. */
typedef struct {
    const char *file_system;
    const char *controller; /* as /proc/self/cgroup lists it */
    struct {
        const char *file, *key;
    } limits[2];
    const char *usage;
    const char *reclaimable[3]; /* keys of memory.stat; shared memory is in none of them */
} cgroup_version;

static const cgroup_version versions[] = {
    {"cgroup",
     "memory",
     /* The second covers groups above those that a container is shown. */
     {{"memory.limit_in_bytes", ""}, {"memory.stat", "hierarchical_memory_limit "}},
     "memory.usage_in_bytes",
     {"total_active_file ", "total_inactive_file "}},
    {"cgroup2",
     "",
     {{"memory.max", ""}, {"memory.high", ""}},
     "memory.current",
     {"active_file ", "inactive_file ", "slab_reclaimable "}},
};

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

static uint64_t room_in_group(const cgroup_version *version, const char *folder) {
    uint64_t limit = SIT_UNLIMITED_BYTES;
    for (int i = 0; i < 2; i++)
        limit = least(limit, read_number(folder, version->limits[i].file, version->limits[i].key,
                                         SIT_UNLIMITED_BYTES));
    /* Version 1 writes "no limit" as a number just under 2^63. */
    if (limit >> 62)
        return SIT_UNLIMITED_BYTES;
    uint64_t held = read_number(folder, version->usage, "", 0);
    for (int i = 0; i < 3 && version->reclaimable[i]; i++)
        held = less(held, read_number(folder, "memory.stat", version->reclaimable[i], 0));
    return less(limit, held);
}

static bool has_word(char *list, const char *word) {
    for (const char *item; (item = strsep(&list, ","));)
        if (strcmp(item, word) == 0)
            return true;
    return false;
}

/* Lines are ID:CONTROLLERS:PATH. */
static bool find_group(const char *root, const cgroup_version *version,
                       char group[SIT_PATH_BYTES]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    for (char line[SIT_PATH_BYTES]; !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        found = has_word(strsep(&rest, ":"), version->controller) && rest;
        if (found)
            snprintf(group, SIT_PATH_BYTES, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

/* The kernel writes blanks and backslashes in a mount's paths as \ooo. */
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return path;
}

/* `line` is ID PARENT DEVICE TOP PLACE OPTIONS [TAG]... - TYPE SOURCE OPTIONS, where TOP is the
 * group that the mount shows at PLACE. */
static uint64_t room_in_mount(const char *root, const cgroup_version *version, const char *group,
                              char *line) {
    char *tail = strstr(line, " - ");
    char *fields[9];
    for (int i = 0; i < 9; i++)
        if (!(fields[i] = strsep(i < 5 ? &line : &tail, " \n")))
            return SIT_UNLIMITED_BYTES;
    /* The tail starts with a blank and the dash. */
    if (strcmp(fields[7], version->file_system) != 0 ||
        (*version->controller && !has_word(strsep(&tail, " \n"), version->controller)))
        return SIT_UNLIMITED_BYTES;
    const char *top = unescape(fields[3]);
    const char *place = unescape(fields[4]);
    size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
    char folder[SIT_PATH_BYTES];
    if (strncmp(group, top, hidden) != 0 || (group[hidden] && group[hidden] != '/') ||
        snprintf(folder, sizeof folder, "%s%s%s", root, place, group + hidden) >= SIT_PATH_BYTES)
        return SIT_UNLIMITED_BYTES;
    char *below_place = folder + strlen(root) + strlen(place);
    uint64_t room = room_in_group(version, folder);
    for (char *slash; (slash = strrchr(below_place, '/'));) {
        *slash = '\0';
        room = least(room, room_in_group(version, folder));
    }
    return room;
}

static uint64_t room_in_groups(const char *root, const cgroup_version *version) {
    char group[SIT_PATH_BYTES];
    FILE *mounts = find_group(root, version, group) ? open_in(root, "proc/self/mountinfo") : NULL;
    if (!mounts)
        return SIT_UNLIMITED_BYTES;
    uint64_t room = SIT_UNLIMITED_BYTES;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, mounts) > 0;)
        room = least(room, room_in_mount(root, version, group, line));
    free(line);
    fclose(mounts);
    return room;
}

uint64_t sit_available_memory(const char *root) {
    uint64_t kibibytes = read_number(root, "proc/meminfo", "MemAvailable:", SIT_UNLIMITED_BYTES);
    uint64_t bytes = kibibytes == SIT_UNLIMITED_BYTES ? SIT_UNLIMITED_BYTES : kibibytes * 1024;
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++)
        bytes = least(bytes, room_in_groups(root, &versions[i]));
    return bytes;
}

int sit_default_threads(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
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
