#include "gen/machine/machine.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>

static const char *root;

static void put(const char *name, const char *text) {
    char *path = test_format("%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    test_write_file(path, text, strlen(text));
}

static void lay_out(const char *groups, const char *mounts) {
    root = test_temp_dir();
    put("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:    1000 kB\n");
    put("proc/self/cgroup", groups);
    put("proc/self/mountinfo", test_format("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n%s", mounts));
}

#define V2_MOUNT "30 22 0:26 / /cg rw,nosuid shared:4 master:1 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_NO_LIMIT "9223372036854771712\n"

Test(machine, nothing_known) {
    cr_assert_eq(sit_available_memory(test_temp_dir()), SIT_UNLIMITED_BYTES);
}

Test(machine, no_limit) {
    lay_out("0::/user\n", V2_MOUNT);
    put("cg/user/memory.max", "max\n");
    put("cg/user/memory.current", "5000000\n");
    cr_assert_eq(sit_available_memory(root), 1024000);
    put("cg/user/memory.max", "9000000\n");
    cr_assert_eq(sit_available_memory(root), 1024000);
}

Test(machine, version_2_counts_only_what_cannot_be_reclaimed) {
    lay_out("0::/\n", V2_MOUNT);
    put("cg/memory.max", "500000\n");
    put("cg/memory.current", "400000\n");
    put("cg/memory.stat", "anon 30000\nfile 369000\nshmem 49000\ninactive_file 300000\n"
                          "active_file 20000\nslab_reclaimable 1000\n");
    cr_assert_eq(sit_available_memory(root), 500000 - 30000 - 49000);
    put("cg/memory.high", "100000\n");
    cr_assert_eq(sit_available_memory(root), 100000 - 30000 - 49000);
    put("cg/memory.high", "70000\n");
    cr_assert_eq(sit_available_memory(root), 0);
}

Test(machine, the_fullest_group_above_binds) {
    lay_out("0::/jobs/job:7/step\n", V2_MOUNT);
    put("cg/jobs/job:7/step/memory.max", "max\n");
    put("cg/jobs/job:7/memory.max", "300000\n");
    put("cg/jobs/job:7/memory.current", "1000\n");
    put("cg/jobs/other/memory.max", "5\n");
    cr_assert_eq(sit_available_memory(root), 299000);
    put("cg/jobs/memory.max", "800000\n");
    put("cg/jobs/memory.current", "700000\n");
    cr_assert_eq(sit_available_memory(root), 100000);
}

Test(machine, version_1_beside_version_2) {
    lay_out("5:cpu,cpuacct:/wrong\n4:blkio,memory:/a/b\n0::/\n",
            "31 22 0:27 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
            "32 22 0:28 / /my\\040groups rw - cgroup cgroup rw,blkio,memory\n" V2_MOUNT);
    put("cpu/a/memory.limit_in_bytes", "5\n");
    put("my groups/wrong/memory.limit_in_bytes", "5\n");
    put("my groups/a/b/memory.limit_in_bytes", V1_NO_LIMIT);
    cr_assert_eq(sit_available_memory(root), 1024000);
    put("my groups/a/memory.limit_in_bytes", "600000\n");
    put("my groups/a/memory.usage_in_bytes", "500000\n");
    put("my groups/a/memory.stat",
        "inactive_file 7\ntotal_inactive_file 300000\ntotal_active_file 50000\n");
    cr_assert_eq(sit_available_memory(root), 450000);
}

Test(machine, a_container_is_shown_only_its_own_group) {
    lay_out("4:memory:/pods/ab/inner\n",
            "32 22 0:28 /pods/ab /memory ro - cgroup cgroup rw,memory\n"
            "33 22 0:28 /pods/a /neighbour ro - cgroup cgroup rw,memory\n");
    put("neighbourb/memory.limit_in_bytes", "5\n");
    put("memory/memory.limit_in_bytes", V1_NO_LIMIT);
    put("memory/memory.stat", "hierarchical_memory_limit 200000\n");
    cr_assert_eq(sit_available_memory(root), 200000);
    put("memory/inner/memory.limit_in_bytes", "100000\n");
    cr_assert_eq(sit_available_memory(root), 100000);
}

Test(machine, the_least_quota_above_limits_the_processors) {
    lay_out("0::/jobs/7\n", V2_MOUNT);
    cr_assert_eq(sit_processors_within_quota(root, 64), 64);
    put("cg/jobs/7/cpu.max", "max 100000\n");
    cr_assert_eq(sit_processors_within_quota(root, 64), 64);
    put("cg/jobs/7/cpu.max", "400000 50000\n");
    cr_assert_eq(sit_processors_within_quota(root, 64), 8);
    cr_assert_eq(sit_processors_within_quota(root, 6), 6);
    put("cg/jobs/cpu.max", "250000 100000\n");
    cr_assert_eq(sit_processors_within_quota(root, 64), 3);
    put("cg/cpu.max", "1000 100000\n");
    cr_assert_eq(sit_processors_within_quota(root, 64), 1);
}

Test(machine, a_version_1_quota_is_not_looked_for_under_cpuset) {
    lay_out("6:cpuset:/wrong\n5:cpu,cpuacct:/a\n",
            "30 22 0:26 / /sets rw - cgroup cgroup rw,cpuset\n"
            "31 22 0:27 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n");
    put("sets/a/cpu.cfs_quota_us", "100000\n");
    put("sets/a/cpu.cfs_period_us", "100000\n");
    put("cpu/a/cpu.cfs_quota_us", "-1\n");
    put("cpu/a/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(sit_processors_within_quota(root, 64), 64);
    put("cpu/a/cpu.cfs_quota_us", "200000\n");
    cr_assert_eq(sit_processors_within_quota(root, 64), 2);
}

Test(machine, lines_cut_short_are_passed_over) {
    lay_out("\n4\n4:memory\n0::/\n", "\n1 2 3\n1 2 3 / /cg rw -\n1 2 3 / /cg rw - cgroup2\n");
    cr_assert_eq(sit_available_memory(root), 1024000);
}

Test(machine, a_folder_yet_to_be_made_is_on_its_parents_disk) {
    cr_assert_neq(sit_free_disk(test_format("%s/a/b/", test_temp_dir())), SIT_UNLIMITED_BYTES);
    cr_assert_neq(sit_free_disk("no-such-folder/a"), SIT_UNLIMITED_BYTES);
    cr_assert_eq(sit_free_disk("/proc"), SIT_UNLIMITED_BYTES);
}
