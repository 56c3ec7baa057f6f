#include "tests/tools/uci/talk.h"

#include "tools/cli/directories.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_SESSIONS = 16 };

static uci_session *sessions[MOST_SESSIONS];
static size_t session_count;
static _Atomic(int64_t) clock_ms, tick_ms;

static int64_t now_ms(void) {
    int64_t tick = tick_ms;
    return atomic_fetch_add(&clock_ms, tick) + tick;
}

void talk_pass_ms(int64_t ms) { clock_ms += ms; }

void talk_set_tick_ms(int64_t ms) { tick_ms = ms; }

static void end_sessions(void) {
    for (size_t i = 0; i < session_count; i++) {
        sitb_set *set = sessions[i]->context.set;
        uci_session_free(sessions[i]);
        sitb_close(set);
    }
}

static uci_session *start(uci_context context) {
    context.now_ms = now_ms;
    uci_session *session = uci_session_new(&context);
    cr_assert(session && session_count < MOST_SESSIONS);
    if (!session_count)
        atexit(end_sessions);
    return sessions[session_count++] = session;
}

uci_session *talk_start(sitb_set *set, bool has_engine) {
    return start((uci_context){.set = set, .has_engine = has_engine});
}

uci_session *talk_start_in(const char *dir, bool has_engine, int wake) {
    cli_arguments arguments = {.rules = *sit_rules_builtin("fairy"), .rules_argument = "fairy"};
    cr_assert_eq(cli_find_directories(dir, &arguments, NULL), SIT_OK);
    return start((uci_context){
        .arguments = &arguments, .has_engine = has_engine, .threaded = wake >= 0, .wake = wake});
}

static const char *take_all(uci_queue *queue) {
    size_t size = uci_queue_size(queue);
    const char *text = size ? test_format("%.*s", (int)size, uci_queue_front(queue)) : "";
    uci_queue_drop(queue, size);
    return text;
}

static sent say(uci_session *session, uci_queue *queue, const char *text) {
    uci_queue_add(queue, text, strlen(text));
    while (uci_session_advance(session))
        continue;
    cr_assert_not(uci_session_failed(session));
    return (sent){take_all(&session->to_gui), take_all(&session->to_engine)};
}

sent gui_says(uci_session *session, const char *text) {
    return say(session, &session->from_gui, text);
}

sent engine_says(uci_session *session, const char *text) {
    return say(session, &session->from_engine, text);
}

int count_of(const char *text, const char *part) {
    int count = 0;
    size_t length = strlen(part);
    for (; *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}

const char *rest_after(const char *text, const char *start) {
    ASSERT_HAS(text, start);
    const char *rest = strstr(text, start) + strlen(start);
    return test_format("%.*s", (int)strcspn(rest, "\n"), rest);
}

const char *damaged_tables_dir(void) {
    partial_set partial = partial_set_make("fairy");
    partial_set_link(&partial, "KRvK.wdl");
    cr_assert_eq(truncate(partial_set_copy(&partial, "fairy/KRvK.dtm", "KRvK.dtm"), 300), 0);
    return partial.dir;
}
