/* A UCI conversation, held once alone and once in front of an engine. Each '|' in the input passes
 * the word from the GUI to the engine or back. Whatever is said, we send only whole lines. */
#include "tests/fuzz/target.h"
#include "tools/uci/session.h"

static int64_t clock_ms;

static int64_t now_ms(void) { return clock_ms += 10; }

static void take_lines(uci_queue *queue) {
    size_t size = uci_queue_size(queue);
    if (!size)
        return;
    const char *text = uci_queue_front(queue);
    REQUIRE(text[size - 1] == '\n' && !memchr(text, '\0', size) && !memchr(text, '\r', size));
    uci_queue_drop(queue, size);
}

static void answer(uci_session *session) {
    while (uci_session_advance(session)) {
        take_lines(&session->to_gui);
        take_lines(&session->to_engine);
    }
    REQUIRE(!uci_session_failed(session));
}

static void converse(sit_set *set, bool has_engine, const uint8_t *at, const uint8_t *end) {
    uci_session *session =
        uci_session_new(&(uci_context){.set = set, .now_ms = now_ms, .has_engine = has_engine});
    REQUIRE(session);
    for (bool gui = true; at < end; gui = !gui) {
        const uint8_t *bar = memchr(at, '|', (size_t)(end - at));
        size_t size = (size_t)((bar ? bar : end) - at);
        if (size && (gui || has_engine))
            uci_queue_add(gui ? &session->from_gui : &session->from_engine, at, size);
        answer(session);
        at = bar ? bar + 1 : end;
    }
    uci_session_end_input(session);
    answer(session);
    if (has_engine)
        uci_session_end_engine(session);
    else
        REQUIRE(session->quit && session->turn.activity == UCI_IDLE);
    uci_session_free(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sit_set *set;
    const char *tables = getenv("SITB_TEST_TABLES");
    REQUIRE(tables);
    if (!set)
        REQUIRE(sit_set_open(tables, sit_rules_builtin("fairy"), 32 << 20, &set, NULL) == SIT_OK);
    converse(set, false, data, data + size);
    converse(set, true, data, data + size);
    return 0;
}
