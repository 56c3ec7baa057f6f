#include "tools/bench/compare/serving.h"

#include "tools/bench/compare/programs.h"
#include "tools/bench/compare/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* With a request waiting on each connection, the server never waits for us. */
enum { CONNECTIONS = 16, SERVED_SHARE = 32, PATIENCE_SECONDS = 60 };

static FILE *connect_to(int port) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    int end = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    FILE *stream = NULL;
    if (end >= 0 && (setsockopt(end, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) ||
                     connect(end, (const struct sockaddr *)&address, sizeof address) ||
                     !(stream = fdopen(end, "r"))))
        close(end);
    return stream;
}

static bool ask(FILE *stream, sitb_position position) {
    char fen[SITB_FEN_BYTES];
    if (sitb_write_fen(&position, fen, NULL) != SITB_OK)
        return false;
    char request[2 * SITB_FEN_BYTES];
    int length = snprintf(request, sizeof request,
                          "GET /sittuyin?fen=%.*s_%c HTTP/1.1\r\nHost: localhost\r\n\r\n",
                          (int)strcspn(fen, "["), fen, "wb"[position.side_to_move]);
    return send(fileno(stream), request, (size_t)length, MSG_NOSIGNAL) == length;
}

/* Whether a whole answer came. Its body is one line. */
static bool receive(FILE *stream, char **line, size_t *capacity) {
    bool sound = getline(line, capacity, stream) > 0 && strstr(*line, " 200 ");
    while (sound && strcmp(*line, "\r\n") != 0)
        sound = getline(line, capacity, stream) > 0;
    return sound && getline(line, capacity, stream) > 0 && strstr(*line, "\"moves\"") &&
           !strstr(*line, "\"missing\"");
}

static sit_status ask_all(int port, const bench_sample *sample, sit_error *error) {
    FILE *streams[CONNECTIONS] = {NULL};
    bool sound = true;
    for (int i = 0; i < CONNECTIONS && sound; i++)
        sound = (streams[i] = connect_to(port)) != NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < sample->count + CONNECTIONS && sound; i++) {
        FILE *stream = streams[i % CONNECTIONS];
        sound = (i < CONNECTIONS || receive(stream, &line, &capacity)) &&
                (i >= sample->count || ask(stream, bench_sample_at(sample, i)));
    }
    free(line);
    for (int i = 0; i < CONNECTIONS && streams[i]; i++)
        fclose(streams[i]);
    return sound ? SIT_OK : sit_fail(error, SIT_SYSTEM, "a server gave no whole answer");
}

/* From the URL that the server prints; 0 if it does not. */
static int read_port(int output) {
    char url[128] = "";
    const char *colon = read(output, url, sizeof url - 1) > 0 ? strrchr(url, ':') : NULL;
    return colon ? (int)strtol(colon + 1, NULL, 10) : 0;
}

static sit_status time_server(const comparison *c, compare_entrant who, const bench_sample *sample,
                              double *seconds, sit_error *error) {
    compare_program program = compare_sitb(c, who, "serve", c->tables[who]);
    compare_add_option(&program, "--port", "0");
    compare_add_option(&program, "--threads", "1");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return sit_fail(error, SIT_SYSTEM, "cannot make a pipe: %s", strerror(errno));
    pid_t server = 0;
    sit_status status = compare_start(&program, ends[1], STDERR_FILENO, &server, error);
    close(ends[1]);
    if (status == SIT_OK) {
        int port = read_port(ends[0]);
        clockid_t clock = CLOCK_MONOTONIC;
        clock_getcpuclockid(server, &clock);
        double started = bench_seconds_on(clock);
        status = port ? ask_all(port, sample, error)
                      : sit_fail(error, SIT_SYSTEM, "a server did not start");
        *seconds = bench_seconds_on(clock) - started;
        kill(server, SIGKILL);
        waitpid(server, NULL, 0);
    }
    close(ends[0]);
    return status;
}

sit_status compare_serving(comparison *c, const compare_work *work, sit_error *error) {
    bench_sample all;
    sit_status status =
        bench_sample_make(work->material, 0, (size_t)c->probing.positions, &all, error);
    bench_sample sample = bench_sample_part(&all, SERVED_SHARE);
    for (int ours = 0; ours < 2 && status == SIT_OK; ours++) {
        compare_entrant who = ours ? BOTH_SIDES : EARLIER;
        double seconds = 0;
        status = compare_need(c, who, work, COMPARE_ALL_METRICS, error);
        /* An untimed run reads the files into the system's cache. */
        for (int runs = c->round == 1 ? 2 : 1; runs > 0 && status == SIT_OK; runs--)
            status = time_server(c, who, &sample, &seconds, error);
        if (status == SIT_OK)
            status = compare_note(&c->subjects, work->name,
                                  ours ? BOTH_SIDES_SERVED_NS : EARLIER_SERVED_NS,
                                  1e9 * seconds / (double)sample.count, error);
    }
    free(all.codes);
    return status;
}
