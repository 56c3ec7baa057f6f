/* Exit statuses, and errors on standard error. */
#ifndef SIT_TOOLS_CLI_REPORT_H
#define SIT_TOOLS_CLI_REPORT_H

#include "core/error.h"

#include <stdio.h>

enum { CLI_DONE, CLI_FAILED, CLI_BAD_INPUT, CLI_MISSING };

int cli_exit_status(sit_status status);
/* A batch's status after one more line: the lowest that is not zero. */
int cli_merge_status(int so_far, int next);

/* The error, with the way to mend a damaged table added to its message. Use it wherever an error
 * that may be about a table is shown; cli_report() does. */
sit_error cli_with_remedy(const sit_error *error);

/* These print "sitb: " and the message as a line, and return the exit status. */
int cli_fail(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));
int cli_report(const sit_error *error);

/* Writes `length` bytes so that a POSIX shell reads them back as one word. False if that and a
 * terminator need more than `room` bytes. */
bool cli_shell_word(const char *text, size_t length, char *word, size_t room);
/* Writes `word`, no longer than a path, so that a POSIX shell reads it back as one word. */
void cli_write_quoted(FILE *stream, const char *word);

#endif
