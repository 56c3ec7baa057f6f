#include "tests/support/run.h"

#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

run_result run_program(const char *input, const char *const *argv) {
    static const char *dir;
    if (!dir)
        dir = test_temp_dir();
    const char *in = test_format("%s/in", dir);
    const char *out = test_format("%s/out", dir);
    const char *err = test_format("%s/err", dir);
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

    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return (run_result){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                        .out = test_read_file(out, NULL),
                        .err = test_read_file(err, NULL)};
}
