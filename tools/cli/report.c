#include "tools/cli/report.h"

#include "core/text.h"
#include "tables/file/paths.h"

#include <stdarg.h>
#include <string.h>

int cli_exit_status(sit_status status) {
    switch (status) {
    case SIT_OK:
        return CLI_DONE;
    case SIT_BAD_INPUT:
        return CLI_BAD_INPUT;
    case SIT_MISSING:
        return CLI_MISSING;
    default:
        return CLI_FAILED;
    }
}

int cli_merge_status(int so_far, int next) {
    return next != CLI_DONE && (so_far == CLI_DONE || next < so_far) ? next : so_far;
}

int cli_fail(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("sitb: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
    return exit_status;
}

int cli_report(const sit_error *error) {
    return cli_fail(cli_exit_status(error->status), "%s", error->message);
}

void cli_write_quoted(FILE *stream, const char *word) {
    char quoted[4 * SIT_PATH_BYTES + 3];
    if (sit_shell_word(word, strlen(word), quoted, sizeof quoted))
        fputs(quoted, stream);
}
