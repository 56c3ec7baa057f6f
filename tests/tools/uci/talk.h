/* A session on memory, with the test playing both the GUI and the engine. */
#ifndef SIT_TESTS_TOOLS_UCI_TALK_H
#define SIT_TESTS_TOOLS_UCI_TALK_H

#include "tests/probe/sets.h"
#include "tools/uci/session.h"

#define COUNTED_MATE_IN_ONE "position fen 7k/8/6K1/8/8/8/8/R7[] w - 32 1 1\n"
#define MATE_IN_ONE "position fen 7k/8/6K1/8/8/8/8/R7[] w - - 0 1\n"
#define MATE_IN_26 "position fen 4k3/8/8/8/8/8/8/2FSK3[] w - - 0 1\n"
/* Only taking the rook draws. */
#define ONE_DRAWING_MOVE "position fen 8/8/8/8/8/8/6Rk/K7[] b - - 0 1\n"

/* What the session sent to each side. The texts last until the test ends. */
typedef struct {
    const char *gui;
    const char *engine;
} sent;

/* The session takes over the set, and both end with the test. The clock stands still. */
uci_session *talk_start(sitb_set *set, bool has_engine);
/* The same with the tables of fairy in a directory, and with threads unless `wake` is -1. */
uci_session *talk_start_in(const char *dir, bool has_engine, int wake);
void talk_pass_ms(int64_t ms);
/* Makes the clock gain this much at every reading. */
void talk_set_tick_ms(int64_t ms);

sent gui_says(uci_session *session, const char *text);
sent engine_says(uci_session *session, const char *text);

int count_of(const char *text, const char *part);
/* The rest of the line after the first `start`, which must be there. */
const char *rest_after(const char *text, const char *start);

#define ASSERT_HAS(text, part)                                                                     \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        cr_assert(strstr(whole, part), "no '%s' in:\n%.2000s", part, whole);                       \
    } while (0)
#define ASSERT_LACKS(text, part)                                                                   \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        cr_assert(!strstr(whole, part), "'%s' in:\n%.2000s", part, whole);                         \
    } while (0)

/* A fairy set whose only tables are of KRvK, with the DTM file cut short. */
const char *damaged_tables_dir(void);

#endif
