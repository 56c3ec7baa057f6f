#include "tests/support/run.h"

#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

running run_start(const char *input, const char *const *argv) {
    static const char *dir;
    static unsigned runs;
    if (!dir)
        dir = test_temp_dir();
    const char *in = test_format("%s/in-%u", dir, ++runs);
    const char *out = test_format("%s/out-%u", dir, runs);
    const char *err = test_format("%s/err-%u", dir, runs);
    test_write_file(in, input ? input : "", input ? strlen(input) : 0);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, in, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int failure = posix_spawnp(&child, argv[0], &files, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    cr_assert_eq(failure, 0, "cannot run %s: %s", argv[0], strerror(failure));
    unlink(in);
    return (running){child, out, err};
}

run_result run_finish(running program) {
    int status = 0;
    struct rusage usage;
    cr_assert_eq(wait4(program.pid, &status, 0, &usage), program.pid);
    run_result result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         .out = test_read_file(program.out_path, NULL),
                         .err = test_read_file(program.err_path, NULL),
                         .cpu_seconds =
                             (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                             (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6};
    unlink(program.out_path);
    unlink(program.err_path);
    return result;
}

run_result run_program(const char *input, const char *const *argv) {
    return run_finish(run_start(input, argv));
}
