/* libsitb: Sittuyin endgame tablebases.
 *
 *     sitb_set *set;
 *     sitb_position position;
 *     sitb_result result;
 *     sitb_error error;
 *     if (sitb_open(&(sitb_options){.path = "tables", .rules_name = "fairy"}, &set, &error))
 *         return puts(error.message);
 *     if (sitb_parse_fen(set, "4k3/8/8/8/8/8/R7/4K3 w", &position, &error) ||
 *         sitb_probe_result(set, &position, &result, &error))
 *         puts(error.message);
 *     else
 *         puts(sitb_result_name(result));
 *     sitb_close(set);
 *
 * These hold for every call:
 * - Values are for the side to move, and distances are exact plies. White is Sittuyin's red.
 * - The status is apart from the value, and SITB_OK is 0. A call that fails changes no output.
 * - `error` may be NULL. No other pointer may, unless its call says so.
 * - Any number of threads may use one set at once. Only sitb_close() must wait for the others.
 * - The child of a fork() may go on using a set, or close it, whatever other threads were doing.
 * - The library keeps no pointer that you pass, has no global state, and never prints or exits.
 * - Start each struct that you fill from zeros (`= {0}`, or `= {}` in C++). Later versions give
 *   meanings to the `reserved` fields, where zero will mean what this version does, so sizes and
 *   offsets never change. Enums may gain values. */
#ifndef SITB_H
#define SITB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Define this yourself to export the calls from a Windows DLL, or to hide them. */
#ifndef SITB_API
#if defined(__GNUC__) && !defined(_WIN32)
#define SITB_API __attribute__((visibility("default")))
#else
#define SITB_API
#endif
#endif

/* ---- Status ---- */

typedef enum sitb_status {
    SITB_OK = 0,
    SITB_MISSING = 1,          /* a table that the answer needs is not on the path */
    SITB_CORRUPT = 2,          /* a table file is damaged, misnamed or of a newer format */
    SITB_WRONG_RULES = 3,      /* a table file is sound, but of another rule set */
    SITB_ILLEGAL_POSITION = 4, /* the men, the clocks or the FEN break the rules */
    SITB_ILLEGAL_MOVE = 5,     /* not a move, or not exactly one legal move */
    SITB_BAD_ARGUMENT = 6,     /* a NULL pointer, an unknown rule set, a reserved field in use */
    SITB_NOT_CACHED = 7,       /* only from sitb_probe_result_cached() */
    SITB_NO_MEMORY = 8,
    SITB_SYSTEM = 9 /* the operating system refused to open or read a file */
} sitb_status;

/* Filled when a call fails. The message names the cause, and the file if there is one. */
typedef struct sitb_error {
    sitb_status status;
    char message[1024];
    uint32_t reserved[7];
} sitb_error;

/* The library's version, such as "1.0.0". This and the other names are static strings. */
SITB_API const char *sitb_version(void);
/* "ok", "missing", "corrupt" and so on. */
SITB_API const char *sitb_status_name(sitb_status status);

/* ---- Table sets ---- */

/* A force with at least these men has `limit_moves` moves to mate a lone king. */
typedef struct sitb_count_row {
    uint8_t rooks, knights, elephants, generals;
    int32_t limit_moves;
    uint32_t pawns; /* these match only under `with_pawns` */
    uint32_t reserved[1];
} sitb_count_row;

/* The switches of a rule set, named as in a rule file. */
enum {
    SITB_WITH_PAWNS = 1,      /* a count runs with pawns on the board */
    SITB_EXACT_FORCES = 2,    /* a row needs exactly its men */
    SITB_STOPS_MOVE_RULE = 4, /* a running count replaces the move rule */
    /* A promotion stalemate ends the game, whatever `promotion_stalemate` says. */
    SITB_AUTOMATIC_PROMOTION_STALEMATE = 8,
    SITB_REPETITION = 16, /* a position that stands for the third time draws; no table changes */
    /* A promotion by a step may attack an enemy man and give check. */
    SITB_MAY_ATTACK_AFTER_STEP = 32,
    SITB_MAY_ATTACK = 64 /* any promotion may */
};

/* A rule set spelt out, for when it may have no tables yet; else its name is enough. To find the
 * tables of `sitb generate --rules club.ini`, give the name "club" and all that the file and its
 * base say. */
typedef struct sitb_rules {
    const char *name;
    const sitb_count_row *count; /* the first row that matches applies */
    size_t count_rows;
    const char *drawn_material; /* such as "KRvKN KSFvKR"; NULL for none */
    int32_t move_rule_moves;    /* 0 for none */
    bool promotion_stalemate;   /* it may be claimed */
    uint64_t switches;          /* any of those above, joined by | */
    uint64_t reserved[7];
} sitb_rules;

#define SITB_DEFAULT_CACHE_BYTES ((size_t)256 << 20)

enum {
    /* A file that is found missing is not looked for again until sitb_look_again(). Without this,
     * every probe that lacks a file asks the system for it, which a search cannot afford. */
    SITB_REMEMBER_MISSES = 1
};

typedef struct sitb_options {
    /* Directories in UTF-8, with ':' between, or ';' on Windows. Each is one that was given to
     * `sitb generate --dir`, or a rule set's folder in that, or any folder with its files. A file
     * is taken from the first that has it. One that does not exist holds no tables. */
    const char *path;
    /* "classic", "fairy", "federation", "cutechess" or "unlimited". With neither this nor `rules`,
     * "classic". Any other name is a rule set of your own, read from its tables' headers: "club"
     * for `sitb generate --rules club.ini`. If that file has been edited, so that two folders have
     * the name, give the folder's whole name. Tables do not record whether a repetition draws, so
     * it does only if they are fairy's in all but name; `rules` can say otherwise. */
    const char *rules_name;
    const sitb_rules *rules;
    /* The most memory for decoded blocks and their index; 0 for the default. It is taken from the
     * system only as it fills. Any size gives the same answers. */
    size_t cache_bytes;
    uint64_t flags; /* 0 or SITB_REMEMBER_MISSES */
    uint64_t reserved[7];
} sitb_options;

/* The tables of one rule set, and their cache. Sets share nothing with each other. */
typedef struct sitb_set sitb_set;

/* Lists the directories. A file is opened when a probe first needs it, so tables that are generated
 * later are found too. One that replaces an open file, as after `--repair` or `--recode`, is opened
 * in its turn, at the latest when a read of the old one would fail; nothing cached of the old one
 * is used after that. On Windows, rename the open file first. A set holds at most a quarter of the
 * file descriptors that the process may have. */
SITB_API sitb_status sitb_open(const sitb_options *options, sitb_set **set, sitb_error *error);
/* Takes NULL too. */
SITB_API void sitb_close(sitb_set *set);

/* The rule set's name, which lasts as long as the set. */
SITB_API const char *sitb_rules_name(const sitb_set *set);

/* The most men, kings included, of any table that has been listed or opened, whole or with all
 * its parts; 0 if there is none. It costs one load, so a search may ask before each probe. */
SITB_API int sitb_most_men(const sitb_set *set);

/* The same, counting the files that have only some parts of their ending, as `sitb generate --from`
 * makes them. A position whose part is not there is answered like one whose table is missing. But
 * with SITB_REMEMBER_MISSES, sitb_probe_result() does not try its moves for one that is known to
 * win, and so costs no more than from the cache, if `error` is NULL. */
SITB_API int sitb_most_men_with_parts(const sitb_set *set);

/* Forgets the remembered misses, of parts too, closes the files that have been replaced, and lists
 * the directories again for the most men. */
SITB_API sitb_status sitb_look_again(sitb_set *set, sitb_error *error);

/* The kinds of file. The generator adds the last two wherever a game's running count needs them. */
enum { SITB_WDL = 1, SITB_DTM = 2, SITB_DTZ = 4, SITB_DTR = 8, SITB_DTH = 16 };

/* "wdl" and so on, as in a file's name, for one of those. */
SITB_API const char *sitb_metric_name(uint32_t metric);

typedef struct sitb_ending {
    char name[16];    /* such as "KSFvK" */
    int32_t men;      /* kings included */
    uint32_t metrics; /* kinds of file, joined by | */
    uint32_t reserved[2];
} sitb_ending;

/* The endings that have whole tables on the path now, fewest men first; the files are not checked.
 * `*count` gets how many there are, and `endings` up to `capacity` of them. It may be NULL if that
 * is 0. */
SITB_API sitb_status sitb_list_tables(const sitb_set *set, sitb_ending *endings, size_t capacity,
                                      size_t *count, sitb_error *error);

/* The same for the files that perfect play with up to `men` men still lacks.
 * With none, every such root that a game can reach is `guided`. It reads the files' headers. */
SITB_API sitb_status sitb_list_missing(const sitb_set *set, int men, sitb_ending *endings,
                                       size_t capacity, size_t *count, sitb_error *error);

/* ---- Positions and moves ---- */

enum { SITB_WHITE = 0, SITB_BLACK = 1 };

/* A halfmove clock that may be anything from 0 to count_plies + 1 that the move rule allows, as in
 * a FEN with a count. */
#define SITB_HALFMOVE_UNKNOWN (-1)

/* Bit 0 is a1, bit 7 is h1 and bit 63 is h8. White's pawns go up the board. */
typedef struct sitb_position {
    uint64_t white, black;
    uint64_t kings, rooks, knights, elephants, generals, pawns;
    int32_t side_to_move; /* SITB_WHITE or SITB_BLACK */
    /* Plies since the last capture, pawn move or promotion. It may be SITB_HALFMOVE_UNKNOWN only
     * while a count runs. */
    int32_t halfmove_clock;
    /* The running count, as in fields 4 and 5 of a FEN, or both 0. The limit stays what it was when
     * the count began, so the material does not tell it. With no count given and a lone king to
     * move, one starts here if the rules call for it. */
    int32_t count_limit_plies;
    int32_t count_plies;
    int32_t fullmove; /* only for FENs; taken into the range 1 to 1,000,000 */
    /* For the calls that take no set: SITB_MAY_ATTACK or SITB_MAY_ATTACK_AFTER_STEP if the rules
     * have that switch, which no built-in set has; else 0. sitb_parse_fen() and sitb_play() fill it
     * in. A call that takes a set goes by the set's rules. */
    uint32_t may_attack;
    uint32_t reserved[2];
} sitb_position;

typedef struct sitb_move {
    uint8_t from, to; /* squares; equal for a promotion in place */
    bool promotes;
    uint8_t reserved;
} sitb_move;

/* No position has more legal moves. */
#define SITB_MAX_MOVES 128

/* ---- Probing ---- */

/* Greater is better, and negating gives the other side's result. SITB_UNKNOWN is outside both. */
typedef enum sitb_result {
    SITB_LOSS = -3,
    SITB_MAYBE_LOSS = -2,   /* a loss or a blessed loss; the tables do not settle which */
    SITB_BLESSED_LOSS = -1, /* saved only by the count or the move rule */
    SITB_DRAW = 0,
    SITB_CURSED_WIN = 1, /* mate can be forced, but not inside the count and the move rule */
    SITB_MAYBE_WIN =
        2, /* a win or a cursed win: the halfmove clock is unknown, or a table missing */
    SITB_WIN = 3,
    SITB_UNKNOWN = 127 /* a table is missing; only inside a sitb_answer or a sitb_root */
} sitb_result;

/* "win", "cursed-win" and so on, as in the JSON of `sitb probe`. */
SITB_API const char *sitb_result_name(sitb_result result);

/* The result at the position's clocks: the call for a search. Once its blocks are cached and have
 * been used a few times, it takes no lock, allocates nothing and writes no shared memory.
 *
 * It reads the .wdl files, or once a count is under way, .dtm, .dtr and .dth. Under a move
 * rule, a win or loss with a halfmove clock above 0 needs .dtz as well and is several times dearer,
 * so a search does best to probe just after captures and pawn moves, and while a count runs. */
SITB_API sitb_status sitb_probe_result(sitb_set *set, const sitb_position *position,
                                       sitb_result *result, sitb_error *error);

/* The same without ever touching the disk or waiting. Where that is not enough, whether or not the
 * table exists, it fails with SITB_NOT_CACHED. Only the other probes fill the cache. */
SITB_API sitb_status sitb_probe_result_cached(sitb_set *set, const sitb_position *position,
                                              sitb_result *result, sitb_error *error);

typedef enum sitb_draw_rule {
    SITB_NO_DRAW_RULE = 0,
    SITB_BY_COUNT = 1,
    SITB_BY_MOVE_RULE = 2,
    SITB_BY_MATERIAL = 3,
    SITB_BY_PROMOTION_STALEMATE = 4,
    SITB_BY_STALEMATE = 5,
    SITB_BY_REPETITION = 6 /* only from a call that is given the game's history */
} sitb_draw_rule;

#define SITB_NO_DISTANCE (-1)      /* the position has none, as in a draw */
#define SITB_UNKNOWN_DISTANCE (-2) /* its table is missing */

/* All that the tables say of a position. Distances are 0 or more for winner and loser alike, or one
 * of the two values above. Only the last changes with the halfmove clock. */
typedef struct sitb_answer {
    sitb_result result;       /* at the position's clocks */
    sitb_result fresh_result; /* with the halfmove clock at 0 and the count not yet begun */
    int32_t dtm_plies;        /* to mate, whatever the move rule says */
    int32_t dtz_plies; /* to the next capture, pawn move, promotion or mate; needs a move rule */
    sitb_draw_rule drawn_by; /* the rule behind a draw or a cursed result, if one can be named */
    bool checkmate;
    bool stalemate;
    bool game_over;  /* by either of those, a draw that needs no claim, or a limit already passed */
    bool claim_draw; /* claiming a promotion stalemate is better than every move */
    /* Only while a count runs: plies to the fastest mate that the move rule allows from this
     * halfmove clock, whatever the count says. It is unknown too where an unknown clock leaves it
     * open. */
    int32_t dtm_at_clocks_plies;
    uint32_t reserved[3];
} sitb_answer;

/* Fails with SITB_MISSING if the result is not known. If only a distance is not, it succeeds. */
SITB_API sitb_status sitb_probe_distances(sitb_set *set, const sitb_position *position,
                                          sitb_answer *answer, sitb_error *error);

typedef struct sitb_root_move {
    sitb_move move;
    int32_t rank;       /* 1 for the best; moves that are equally good share a rank */
    sitb_result result; /* for the side that plays it; repetition does not change it */
    bool zeroing;       /* a capture, a pawn move or a promotion */
    /* Only where the rules draw by repetition: it brings a position about for the third time, and
     * then `after` is that draw; or, played by the better side, it lets the other side force one.
     */
    bool repeats;
    sitb_answer after; /* the position after the move, so from the opponent's side */
    uint32_t reserved[4];
} sitb_root_move;

typedef struct sitb_root {
    sitb_answer answer;
    /* Whether the tables at hand are enough for the first move to keep the promise below. If not,
     * choose by search among the moves of rank 1. */
    bool guided;
    int32_t move_count; /* 0 if the game is over */
    uint32_t reserved[8];
    sitb_root_move moves[SITB_MAX_MOVES]; /* best first */
} sitb_root;

/* Ranks the legal moves. Playing the first every time, or claiming when `answer.claim_draw` says
 * so, wins a won position inside the count and the move rule, and never loses a drawn one. It
 * prefers a cursed win to a draw, and when lost resists longest. Where the rules draw by
 * repetition, it avoids one while another move keeps the win, and takes one when lost; and the game
 * is over if `position` stands for the third time.
 *
 * `history` holds the game's earlier positions, oldest first, without `position`; those since the
 * last capture, pawn move or promotion are enough. It may be NULL if `history_count` is 0. An entry
 * with as many men as `position` must have them placed legally; others, and all clocks, are
 * ignored.
 *
 * Fails with SITB_MISSING if not even `answer.fresh_result` is known. Whatever else needs a missing
 * table is given as SITB_UNKNOWN or SITB_UNKNOWN_DISTANCE. */
SITB_API sitb_status sitb_probe_root(sitb_set *set, const sitb_position *position,
                                     const sitb_position *history, size_t history_count,
                                     sitb_root *root, sitb_error *error);

/* The first move of sitb_probe_root() for each side in turn, up to `capacity` of them. The line
 * ends with the game, at a claim, where a cursed win goes round in circles, or one move after it
 * has become a plain draw. Fails with SITB_MISSING if a step is not guided. */
SITB_API sitb_status sitb_probe_line(sitb_set *set, const sitb_position *position,
                                     const sitb_position *history, size_t history_count,
                                     sitb_move *moves, size_t capacity, size_t *length,
                                     sitb_error *error);

/* ---- Conveniences. They need no tables; a set only gives them its rules. ---- */

/* Room for any FEN, and for a move in either notation, with the terminator. */
#define SITB_FEN_BYTES 128
#define SITB_MOVE_BYTES 16

/* Reads a FEN or EPD line as Fairy-Stockfish, cutechess or SjaakII writes it. */
SITB_API sitb_status sitb_parse_fen(const sitb_set *set, const char *fen, sitb_position *position,
                                    sitb_error *error);
SITB_API sitb_status sitb_write_fen(const sitb_position *position, char fen[SITB_FEN_BYTES],
                                    sitb_error *error);

/* Reads a legal move in UCI ("e5f6f") or SAN ("Ra8#"). */
SITB_API sitb_status sitb_parse_move(const sitb_position *position, const char *text,
                                     sitb_move *move, sitb_error *error);
/* These take a legal move and the position before it. */
SITB_API sitb_status sitb_write_uci(const sitb_position *position, sitb_move move,
                                    char text[SITB_MOVE_BYTES], sitb_error *error);
SITB_API sitb_status sitb_write_san(const sitb_position *position, sitb_move move,
                                    char text[SITB_MOVE_BYTES], sitb_error *error);

/* The legal moves, whether or not a draw rule has ended the game. */
SITB_API sitb_status sitb_legal_moves(const sitb_position *position,
                                      sitb_move moves[SITB_MAX_MOVES], size_t *count,
                                      sitb_error *error);
/* Whether the side to move is in check. */
SITB_API sitb_status sitb_in_check(const sitb_position *position, bool *in_check,
                                   sitb_error *error);
/* Plays a legal move in place and moves the clocks on, starting the count when it is due. */
SITB_API sitb_status sitb_play(const sitb_set *set, sitb_position *position, sitb_move move,
                               sitb_error *error);

#ifdef __cplusplus
}
#endif

#endif
