/* How far a long job has come, on standard error: a bar with the time left on a terminal, and plain
 * lines elsewhere. One thread at a time may use it. */
#ifndef SIT_TOOLS_CLI_PROGRESS_H
#define SIT_TOOLS_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct {
    bool terminal;
    double started_seconds;
    double shown_seconds;
    /* Set while the work goes on from a checkpoint. A leap in the share done is then taken for work
     * of an earlier run, which says nothing of this one's speed. */
    bool resumed;
    double done, inherited;
} cli_progress;

/* A clock that never goes back. */
double cli_seconds(void);

/* Writes "0.4 s", "3 min 05 s" or "2 h 10 min", and returns `text`. */
char *cli_duration(double seconds, char text[32]);
/* Writes "512 B", "1.5 MB" or "20.0 GB", in powers of 1000, and returns `text`. */
char *cli_size(double bytes, char text[32]);

cli_progress cli_progress_start(void);
/* Notes the share done, and estimates the seconds left: negative while there is nothing to go by.
 */
double cli_progress_estimate(cli_progress *progress, double done, double now_seconds);
/* `done` is a share of the whole job. Call it as often as you like: it shows only now and then. */
void cli_progress_update(cli_progress *progress, double done, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Takes the bar off the screen, so that a line can be printed. */
void cli_progress_clear(const cli_progress *progress);

#endif
