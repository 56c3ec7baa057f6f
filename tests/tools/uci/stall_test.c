/* The session with its threads, on a disk that stops. The clock moves only when a test moves it. */
#include "tests/tools/uci/talk.h"

#include <semaphore.h>
#include <sys/eventfd.h>
#include <sys/uio.h>
#include <unistd.h>

#define ROOK_AND_GENERAL "position fen 8/8/8/3k4/3f4/8/8/2R4K w"

TestSuite(stall, .timeout = 120);

static _Atomic(const char *) stalling; /* part of the names of the files that do not answer */
static atomic_int stalled;
static sem_t resumed;
static int wake;

/* Takes the place of libc's for the whole suite. */
ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset) {
    const char *part = stalling;
    char link[64];
    char path[SIT_PATH_BYTES] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (part && readlink(link, path, sizeof path - 1) > 0 && strstr(path, part)) {
        stalled++;
        eventfd_write(wake, 1);
        sem_wait(&resumed);
    }
    return preadv(fd, &(struct iovec){buf, nbytes}, 1, offset);
}

static uci_session *start(const char *stalling_part, bool has_engine) {
    sem_init(&resumed, 0, 0);
    wake = eventfd(0, 0);
    uci_session *session = talk_start_in(test_tables_dir(), has_engine, wake);
    for (eventfd_t tasks; !*gui_says(session, "").gui;)
        eventfd_read(wake, &tasks);
    stalling = stalling_part;
    return session;
}

/* Returns what was sent until one more read hangs or, with none to hang, until the search ends. */
static sent say_and_wait(uci_session *session, const char *text) {
    int before = stalled;
    sent all = {"", ""};
    for (eventfd_t tasks;; text = "", eventfd_read(wake, &tasks)) {
        bool hangs = stalled > before;
        sent more = gui_says(session, text);
        all = (sent){test_format("%s%s", all.gui, more.gui),
                     test_format("%s%s", all.engine, more.engine)};
        if (hangs || !session->turn.search)
            return all;
    }
}

static sent after_ms(uci_session *session, int64_t ms) {
    talk_pass_ms(ms);
    return gui_says(session, "");
}

Test(stall, a_legal_move_comes_within_half_the_clock) {
    uci_session *session = start("/fairy/", false);
    cr_assert_str_empty(say_and_wait(session, MATE_IN_ONE "go wtime 1000 btime 99000\n").gui);
    cr_assert_leq(uci_session_deadline_ms(session), 500);
    const char *text = after_ms(session, uci_session_deadline_ms(session)).gui;
    ASSERT_HAS(text, "not from the tables: the tables were too slow");
    ASSERT_HAS(text, "bestmove a1a8\n");

    /* The read that hangs is left behind. */
    stalling = NULL;
    ASSERT_HAS(say_and_wait(session, MATE_IN_26 "go wtime 500\n").gui, " score mate 26 ");
}

Test(stall, results_come_before_distances) {
    uci_session *session = start(".dt", false);
    const char *go = ROOK_AND_GENERAL "\ngo wtime 1000 searchmoves c1c3 c1c5 h1g2\n";
    say_and_wait(session, go);
    ASSERT_HAS(after_ms(session, 499).gui, "unless a clock runs out: the tables were too slow\n"
                                           "bestmove h1g2\n");

    stalling = "KRvKF.dtm";
    say_and_wait(session, go);
    const char *text = after_ms(session, 499).gui;
    ASSERT_HAS(text, "win; this move keeps it");
    ASSERT_HAS(text, " score cp 20000 ");
    ASSERT_HAS(text, "bestmove h1g2\n");
}

Test(stall, the_line_comes_last) {
    uci_session *session = start(NULL, false);
    gui_says(session, MATE_IN_26);
    /* The cache gets the distances that the ranking needs, and no others. */
    sit_prober prober;
    sit_prober_init(&prober, session->settings.tables->set, NULL);
    sitb_root root;
    cr_assert_eq(sit_probe_root(&prober, &session->position.game, &root), SIT_OK);
    stalling = ".dtm";
    const char *text = say_and_wait(session, "go wtime 1000\n").gui;
    ASSERT_HAS(text, "sitb: win\n");
    ASSERT_LACKS(text, "bestmove");
    text = after_ms(session, 50).gui;
    ASSERT_HAS(text, " score mate ");
    ASSERT_HAS(text, "bestmove ");
}

Test(stall, isready_stop_and_quit_do_not_wait) {
    uci_session *session = start("/fairy/", false);
    say_and_wait(session, MATE_IN_26 "go infinite\n");
    cr_assert_str_eq(gui_says(session, "isready\nstop\n").gui, "readyok\n");
    ASSERT_HAS(after_ms(session, UCI_GRACE_MS).gui, "bestmove ");

    say_and_wait(session, "go depth 5\nisready\n");
    cr_assert_str_eq(after_ms(session, UCI_GRACE_MS).gui, "readyok\n");
    gui_says(session, "quit\n");
    ASSERT_HAS(after_ms(session, 3000).gui, "bestmove ");
    cr_assert(session->quit);
}

Test(stall, a_pondering_search_is_timed_from_its_end) {
    static const char *const ends[] = {"ponderhit\n", "stop\n"};
    uci_session *session = start("/fairy/", false);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        say_and_wait(session, MATE_IN_26 "go ponder wtime 100\n");
        cr_assert_str_empty(after_ms(session, 9000).gui);
        cr_assert_str_empty(gui_says(session, ends[i]).gui);
        ASSERT_HAS(after_ms(session, 49).gui, "bestmove ");
    }
}

Test(stall, the_engine_gets_the_time_that_is_left_and_the_stop) {
    uci_session *session = start("/fairy/", true);
    say_and_wait(session, MATE_IN_26 "go wtime 1000 btime 1000\n");
    cr_assert_str_eq(after_ms(session, 400).engine, "go wtime 600 btime 1000\n");
    engine_says(session, "bestmove e1e2\n");

    cr_assert_str_empty(say_and_wait(session, "go infinite\nstop\n" MATE_IN_ONE).engine);
    cr_assert_str_eq(after_ms(session, UCI_GRACE_MS).engine, "go infinite\nstop\n" MATE_IN_ONE);
}

Test(stall, a_dead_disk_costs_only_so_many_threads) {
    uci_session *session = start("/fairy/", false);
    gui_says(session, MATE_IN_26);
    for (int moves = 0; moves < 40; moves++) {
        const char *text = say_and_wait(session, "go movetime 100\n").gui;
        ASSERT_HAS(test_format("%s%s", text, after_ms(session, 100).gui), "bestmove ");
    }
    cr_assert_leq(stalled, 32);
}
