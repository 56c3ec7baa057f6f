/* What the Python and JavaScript packages call: a game as text in, the fields of `sitb probe
 * --json` out. It is no public interface, since each package is built together with it.
 *
 * cffi reads this file less its preprocessor lines. JavaScript reads the structs word by word, so
 * every field takes a multiple of 32 bits, and tools/npm/prober.js follows their order. */
#ifndef SIT_TOOLS_BINDING_BINDING_H
#define SIT_TOOLS_BINDING_BINDING_H

#include "probe/sitb.h"

enum { BINDING_NULL = 0x7FFFFFFF }; /* a number that JSON gives as null */

typedef struct {
    char uci[16];
    char san[16];
} binding_move;

/* A position, and the move that led to it unless it is the one asked about. */
typedef struct {
    const char *category;
    const char *drawn_by; /* may be NULL */
    int32_t dtm, dtm_at_clocks, dtz;
    int32_t count_limit, count_ply; /* both 0 if no count runs */
    int32_t halfmove;
    int32_t checkmate, stalemate, game_over, claim_draw, insufficient_material;
    int32_t zeroing, repeats;
    binding_move move;
    char fen[128];
} binding_entry;

typedef struct {
    int32_t move_count;
    int32_t complete;           /* no table was lacking; with too many men, none can be named */
    char missing[1024];         /* file names, each followed by a blank */
    char command[2048];         /* that makes them, or empty */
    binding_entry entries[129]; /* the position, then its moves best first */
} binding_report;

typedef struct {
    const char *fen;
    const char *halfmove; /* in digits; NULL to go by the FEN */
    const char *moves;    /* to be played first; may be NULL */
    const char *generate; /* `sitb generate` with the set's rules and directory; may be NULL */
} binding_game;

/* A `cache_bytes` of 0 is the library's default. If the files are `remote`, a call whose read
 * fails probes every move all the same before it gives up. A host that fetches what was asked for
 * and calls again so learns of many blocks at once. */
sitb_status binding_open(const char *path, const char *rules, size_t cache_bytes,
                         bool remember_misses, bool remote, sitb_set **set, sitb_error *error);

/* The files at hand if `men` is 0, else those that perfect play with that many still lacks. Each
 * name is followed by a blank, and the caller frees `*names`. */
sitb_status binding_list(const sitb_set *set, int men, char **names, sitb_error *error);

/* A missing table is no failure here, but it is for the two calls below. */
sitb_status binding_probe(sitb_set *set, const binding_game *game, bool brief,
                          binding_report *report, sitb_error *error);
sitb_status binding_result(sitb_set *set, const binding_game *game, const char **category,
                           sitb_error *error);
sitb_status binding_line(sitb_set *set, const binding_game *game, binding_move *moves,
                         size_t capacity, size_t *length, sitb_error *error);

#endif
