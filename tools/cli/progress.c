#include "tools/cli/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

char *cli_duration(double seconds, char text[32]) {
    unsigned whole = seconds < 4e9 ? (unsigned)(seconds + 0.5) : 4000000000U;
    if (seconds < 10)
        snprintf(text, 32, "%.1f s", seconds);
    else if (whole < 60)
        snprintf(text, 32, "%u s", whole);
    else if (whole < 3600)
        snprintf(text, 32, "%u min %02u s", whole / 60, whole % 60);
    else
        snprintf(text, 32, "%u h %02u min", whole / 3600, whole / 60 % 60);
    return text;
}

char *cli_size(double bytes, char text[32]) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    int unit = 0;
    for (; bytes >= 999.95 && unit < 5; unit++)
        bytes /= 1000;
    snprintf(text, 32, "%.*f %s", unit > 0, bytes, units[unit]);
    return text;
}

cli_progress cli_progress_start(void) {
    double now = cli_seconds();
    return (cli_progress){
        .terminal = isatty(STDERR_FILENO), .started_seconds = now, .shown_seconds = now};
}

double cli_progress_estimate(cli_progress *progress, double done, double now_seconds) {
    if (progress->resumed && done - progress->done > 0.03)
        progress->inherited += done - progress->done;
    progress->done = done;
    double own = done - progress->inherited;
    return own > 1e-9 ? (now_seconds - progress->started_seconds) * (1 - done) / own : -1;
}

void cli_progress_update(cli_progress *progress, double done, const char *format, ...) {
    double now = cli_seconds();
    double seconds_left = cli_progress_estimate(progress, done, now);
    if (now - progress->shown_seconds < (progress->terminal ? 0.1 : 30))
        return;
    progress->shown_seconds = now;
    char doing[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(doing, sizeof doing, format, arguments);
    va_end(arguments);
    char left[32] = "?";
    if (seconds_left >= 0)
        cli_duration(seconds_left, left);
    if (!progress->terminal) {
        fprintf(stderr, "%3.0f%%, about %s left: %s\n", 100 * done, left, doing);
        return;
    }
    enum { BAR = 20 };
    int filled = (int)(done * BAR);
    char line[256];
    snprintf(line, sizeof line, "[%.*s%*s] %3.0f%%  %s left  %s", filled, "####################",
             BAR - filled, "", 100 * done, left, doing);
    /* A line that wraps cannot be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
}

void cli_progress_clear(const cli_progress *progress) {
    if (progress->terminal)
        fputs("\r\033[K", stderr);
}
