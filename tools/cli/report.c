#include "tools/cli/report.h"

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

bool cli_shell_word(const char *text, size_t length, char *word, size_t room) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+.,:/@";
    bool quoted = !length || strspn(text, plain) < length;
    size_t needed = length + (quoted ? 3 : 1);
    for (size_t i = 0; i < length; i++)
        needed += text[i] == '\'' ? 3 : 0;
    if (needed > room)
        return false;
    word = stpcpy(word, quoted ? "'" : "");
    for (size_t i = 0; i < length; i++) {
        *word++ = text[i];
        if (text[i] == '\'')
            word = stpcpy(word, "\\''");
    }
    stpcpy(word, quoted ? "'" : "");
    return true;
}

/* False if the command is not known, or does not fit: a message never holds part of one. */
static bool add_command(const sit_error *error, sit_error *advised) {
    const sit_damaged_file *file = &error->damaged;
    const char *source = file->rules_source ? file->rules_source : "RULE_FILE";
    char rules[sizeof error->message];
    char dir[sizeof error->message];
    return *file->dir && cli_shell_word(source, strlen(source), rules, sizeof rules) &&
           cli_shell_word(file->dir, strlen(file->dir), dir, sizeof dir) &&
           snprintf(advised->message, sizeof advised->message,
                    "%s; copy it again, or run: sitb generate --repair --rules %s --dir %s "
                    "--metrics %s %s",
                    error->message, rules, dir, file->metric,
                    file->ending) < (int)sizeof advised->message;
}

sit_error cli_with_remedy(const sit_error *error) {
    bool damage = error->status == SIT_CORRUPT || error->status == SIT_WRONG_RULES ||
                  error->status == SIT_TOO_NEW;
    if (!damage || !error->damaged.metric)
        return *error;
    sit_error advised = {.status = error->status};
    if (error->status == SIT_TOO_NEW)
        sit_fail(&advised, error->status,
                 "%s; upgrade sitb, or delete the file and generate it again", error->message);
    else if (!add_command(error, &advised))
        sit_fail(&advised, error->status,
                 "%s; copy it again, or run sitb generate --repair for this ending",
                 error->message);
    return advised;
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
    return cli_fail(cli_exit_status(error->status), "%s", cli_with_remedy(error).message);
}

void cli_write_quoted(FILE *stream, const char *word) {
    char quoted[4 * SIT_PATH_BYTES + 3];
    if (cli_shell_word(word, strlen(word), quoted, sizeof quoted))
        fputs(quoted, stream);
}
