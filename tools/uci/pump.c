/* poll() on the thread that never reads a table. No write blocks while there is something to read,
 * so a GUI and an engine that both write before they read cannot deadlock through us. */
#include "tools/uci/pump.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_BYTES = 65536,
    ROUNDS_BETWEEN_POLLS = 256,
    /* A side whose bytes pile up this high is not read until they have gone. */
    BACKLOG_BYTES = 16 << 20,
    /* How long the engine gets to exit, after `quit` or after closing a pipe. A search that holds
     * up `quit` gets as long to end by itself, and as long again after `stop`. */
    EXIT_PATIENCE_MS = 2000,
    /* How long it may take over `uciok` or `readyok`, once the GUI is done. */
    ANSWER_PATIENCE_MS = 10000
};

enum { GUI_IN, GUI_OUT, ENGINE_IN, ENGINE_OUT, ENGINE_SIGNALS, JOBS, CHANNELS };

typedef struct {
    uci_session *session;
    uci_engine *engine;
    bool input_ended;
    bool output_closed;
    bool engine_deaf;
    bool engine_mute;
    int64_t patient_since_ms;
    long lines_taken; /* by then */
    long stopped_at_line;
    int status;
    sit_error reported;
} pump;

static bool is_passing(int error) { return error == EAGAIN || error == EINTR; }

static bool has_room(const uci_queue *queue) { return uci_queue_size(queue) < BACKLOG_BYTES; }

static ssize_t read_into(uci_queue *queue, int descriptor) {
    char bytes[READ_BYTES];
    ssize_t size = read(descriptor, bytes, sizeof bytes);
    if (size > 0)
        uci_queue_add(queue, bytes, (size_t)size);
    return size;
}

/* A pipe that polls as writable takes PIPE_BUF bytes without blocking. Standard output is shared
 * with other processes, so it cannot be made non-blocking. */
static bool write_from(uci_queue *queue, int descriptor) {
    size_t size = uci_queue_size(queue) < PIPE_BUF ? uci_queue_size(queue) : PIPE_BUF;
    ssize_t written = write(descriptor, uci_queue_front(queue), size);
    if (written > 0)
        uci_queue_drop(queue, (size_t)written);
    return written >= 0 || is_passing(errno);
}

static void read_gui(pump *p) {
    ssize_t size = read_into(&p->session->from_gui, STDIN_FILENO);
    if (size > 0 || (size < 0 && is_passing(errno)))
        return;
    if (size < 0)
        p->status = cli_fail(CLI_FAILED, "cannot read the input: %s", strerror(errno));
    p->input_ended = true;
    uci_session_end_input(p->session);
}

static void write_gui(pump *p) {
    if (write_from(&p->session->to_gui, STDOUT_FILENO))
        return;
    p->output_closed = true;
    if (errno != EPIPE)
        p->status = cli_fail(CLI_FAILED, "cannot write the output: %s", strerror(errno));
}

static bool read_engine(pump *p) {
    ssize_t size = read_into(&p->session->from_engine, p->engine->output);
    p->engine_mute = size == 0 || (size < 0 && !is_passing(errno));
    return size > 0;
}

static bool owes_handshake(const uci_session *session) {
    return session->relay.uciok_owed || session->relay.readyok_owed;
}

static bool search_holds_up_quit(const uci_session *session) {
    return !session->quit && !owes_handshake(session) &&
           session->turn.activity == UCI_ENGINE_SEARCHES;
}

/* When our patience with the engine ends, or UCI_NO_DEADLINE. It is renewed by getting nearer to
 * `quit`, and not by the engine's talk, which may never end. */
static int64_t patience_ends_ms(pump *p) {
    const uci_session *session = p->session;
    bool waiting = p->engine && uci_session_wants_to_quit(session) && has_room(&session->to_gui);
    if (!waiting || p->lines_taken != session->lines_taken || !p->patient_since_ms)
        p->patient_since_ms = waiting ? session->context.now_ms() : 0;
    p->lines_taken = session->lines_taken;
    if (!waiting)
        return UCI_NO_DEADLINE;
    return p->patient_since_ms + (owes_handshake(session) ? ANSWER_PATIENCE_MS : EXIT_PATIENCE_MS);
}

static bool has_lost_patience(pump *p) {
    uci_session *session = p->session;
    if (patience_ends_ms(p) > session->context.now_ms())
        return false;
    if (!search_holds_up_quit(session) || p->stopped_at_line == session->lines_taken)
        return true;
    uci_session_stop_engine(session);
    p->stopped_at_line = session->lines_taken;
    p->patient_since_ms = 0;
    return false;
}

/* For poll(). */
static int idle_ms(pump *p) {
    const uci_session *session = p->session;
    int64_t until_ms = patience_ends_ms(p);
    if (has_room(&session->to_gui) && uci_session_deadline_ms(session) < until_ms)
        until_ms = uci_session_deadline_ms(session);
    int64_t left = until_ms - session->context.now_ms();
    return left > INT_MAX ? -1 : left > 0 ? (int)left : 0;
}

static void exchange(pump *p, int timeout_ms) {
    uci_session *session = p->session;
    bool listens = !p->input_ended && !session->quit && has_room(&session->from_gui) &&
                   has_room(&session->to_engine);
    struct pollfd channels[CHANNELS] = {
        [GUI_IN] = {listens ? STDIN_FILENO : -1, POLLIN, 0},
        [GUI_OUT] = {uci_queue_size(&session->to_gui) ? STDOUT_FILENO : -1, POLLOUT, 0},
        [ENGINE_IN] = {-1, POLLOUT, 0},
        [ENGINE_OUT] = {-1, POLLIN, 0},
        [ENGINE_SIGNALS] = {p->engine ? p->engine->signals : -1, POLLIN, 0},
        [JOBS] = {session->turn.wake, POLLIN, 0}};
    if (p->engine && uci_queue_size(&session->to_engine))
        channels[ENGINE_IN].fd = p->engine->input;
    if (p->engine && has_room(&session->from_engine))
        channels[ENGINE_OUT].fd = p->engine->output;
    if (poll(channels, CHANNELS, timeout_ms) <= 0)
        return;
    eventfd_t tasks = 0;
    if (channels[JOBS].revents)
        eventfd_read(session->turn.wake, &tasks);
    if (channels[GUI_OUT].revents)
        write_gui(p);
    if (channels[GUI_IN].revents)
        read_gui(p);
    if (!p->engine)
        return;
    if (channels[ENGINE_IN].revents)
        p->engine_deaf = !write_from(&session->to_engine, p->engine->input);
    if (channels[ENGINE_OUT].revents)
        read_engine(p);
    if (channels[ENGINE_SIGNALS].revents)
        uci_engine_await_exit(p->engine, 0);
}

static void report_failure(pump *p) {
    const sit_error *failure = &p->session->failure;
    if (failure->status != SIT_OK && strcmp(failure->message, p->reported.message) != 0) {
        p->reported = *failure;
        p->status = cli_fail(CLI_FAILED, "%s", failure->message);
    }
}

/* Returns whether there may be more to do. It stops now and then, so that a flood of lines keeps no
 * answer from going out. */
static bool work(pump *p) {
    uci_session *session = p->session;
    bool busy = true;
    for (int rounds = 0; busy && rounds < ROUNDS_BETWEEN_POLLS; rounds++) {
        busy = has_room(&session->to_gui) && uci_session_advance(session);
        report_failure(p);
    }
    return busy;
}

static void report_death(pump *p, const char *how) {
    uci_queue_remark(&p->session->to_gui, "error: the engine %s", how);
    p->status = cli_fail(CLI_FAILED, "the engine %s", how);
}

/* Passes on the engine's last words, and reports it unless it left because it was told to. */
static void finish_engine(pump *p) {
    uci_session *session = p->session;
    uci_engine *engine = p->engine;
    bool told = session->quit;
    bool closed = p->engine_deaf || p->engine_mute;
    bool exited = uci_engine_await_exit(engine, closed ? EXIT_PATIENCE_MS : 0);
    while (has_room(&session->from_engine) && read_engine(p))
        continue;
    uci_session_end_engine(session);
    uci_engine_end(engine);

    char how[128];
    int status = engine->wait_status;
    if (WIFSIGNALED(status))
        snprintf(how, sizeof how, "died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(how, sizeof how, "died: it exited with status %d", WEXITSTATUS(status));
    bool expected = told && !owes_handshake(session);
    if (exited && (!expected || status != 0))
        report_death(p, how);
    else if (!exited && !expected)
        report_death(p, closed ? "died: it closed its pipe" : "does not answer, and was killed");
    else if (!exited)
        cli_fail(CLI_DONE, "the engine did not quit, and was killed");
}

static bool is_over(pump *p) {
    if (p->output_closed || uci_session_failed(p->session))
        return true;
    if (!p->engine)
        return p->session->quit;
    return p->engine->exited || p->engine_deaf || p->engine_mute || has_lost_patience(p);
}

int uci_pump_run(uci_session *session, uci_engine *engine) {
    pump p = {.session = session, .engine = engine};
    while (!is_over(&p)) {
        bool busy = work(&p);
        if (engine || !session->quit)
            exchange(&p, busy ? 0 : idle_ms(&p));
    }
    if (uci_session_failed(session))
        p.status = cli_fail(CLI_FAILED, "out of memory");
    else if (engine && !p.output_closed)
        finish_engine(&p);
    if (engine)
        uci_engine_end(engine);
    p.engine = NULL;
    p.input_ended = true;
    while (uci_queue_size(&session->to_gui) && !p.output_closed)
        exchange(&p, -1);
    return p.status;
}
