/* A stand-in for Fathom that is right for KNvK and KvK alone: every position and move draws. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { DRAW = 2 };

bool tb_init(const char *path) { return path != NULL; }
void tb_free(void) {}

unsigned tb_probe_wdl_impl(void) { return DRAW; }

/* Whether a king, or else a knight, goes from one square to the other. */
static bool reaches(bool king, int from, int to) {
    int files = abs(from % 8 - to % 8);
    int ranks = abs(from / 8 - to / 8);
    return king ? (files | ranks) == 1 : files * ranks == 2;
}

static bool attacked(uint64_t men, uint64_t kings, int square) {
    for (int from = 0; from < 64; from++)
        if (men >> from & 1 && reaches(kings >> from & 1, from, square))
            return true;
    return false;
}

unsigned tb_probe_root_impl(uint64_t white, uint64_t black, uint64_t kings, uint64_t queens,
                            uint64_t rooks, uint64_t bishops, uint64_t knights, uint64_t pawns,
                            unsigned halfmove, unsigned en_passant, bool white_to_move,
                            unsigned *moves) {
    (void)queens, (void)rooks, (void)bishops, (void)knights, (void)pawns;
    (void)halfmove, (void)en_passant;
    uint64_t own = white_to_move ? white : black;
    uint64_t enemy = white_to_move ? black : white;
    for (int from = 0; from < 64; from++)
        for (int to = 0; to < 64 && own >> from & 1; to++) {
            bool king = kings >> from & 1;
            if (reaches(king, from, to) && !(own >> to & 1) &&
                !(king && attacked(enemy, kings, to)))
                *moves++ = DRAW;
        }
    *moves = ~0U;
    return DRAW;
}
