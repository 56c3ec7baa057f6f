/* A small Sittuyin engine that shows where the tables go: at the root, and inside the search. It
 * uses sitb.h and nothing else of ours. docs/engines.md walks through it.
 *
 *     example_engine DIR [RULES]
 *
 * It speaks just enough UCI to be tried: `position fen ... moves ...`, `go depth N`. */
#include <sitb.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MATE = 30000,
    TABLE_WIN = 20000, /* above any material, below any mate that the search has seen */
    DEFAULT_DEPTH = 4,
    MAX_DEPTH = 32,
    DISK_DEPTH = 2, /* nearer the leaves, a probe is not worth a read from the disk */
    MAX_HISTORY = 1024,
    LINE_BYTES = 65536
};

typedef struct {
    sitb_set *tables;
    sitb_position position;
    bool has_position;
    sitb_position history[MAX_HISTORY]; /* since the halfmove clock last restarted */
    size_t history_count;
    long nodes, table_hits;
    sitb_error damage; /* the latest failure of a probe in the search */
} engine;

static int count(uint64_t set) {
    int men = 0;
    for (; set; set &= set - 1)
        men++;
    return men;
}

static int material(const sitb_position *p, uint64_t side) {
    return 500 * count(p->rooks & side) + 300 * count(p->knights & side) +
           250 * count(p->elephants & side) + 150 * count(p->generals & side) +
           100 * count(p->pawns & side);
}

static int evaluate(const sitb_position *p) {
    int balance = material(p, p->white) - material(p, p->black);
    return p->side_to_move == SITB_WHITE ? balance : -balance;
}

/* A cursed win is a draw, worth a point more only because the opponent may go wrong. */
static int score_of(sitb_result result, int ply) {
    switch (result) {
    case SITB_WIN:
        return TABLE_WIN - ply;
    case SITB_LOSS:
        return ply - TABLE_WIN;
    case SITB_MAYBE_WIN:
        return TABLE_WIN / 2;
    case SITB_MAYBE_LOSS:
        return -TABLE_WIN / 2;
    default:
        return (int)result;
    }
}

static bool is_worth_reporting(sitb_status status) {
    return status != SITB_OK && status != SITB_MISSING && status != SITB_NOT_CACHED;
}

/* The probe inside the search. An engine with a board of its own fills a sitb_position here. */
static bool probe(engine *e, const sitb_position *p, int depth, int ply, int *score) {
    if (count(p->white | p->black) > sitb_most_men_with_parts(e->tables))
        return false;
    if (p->halfmove_clock != 0 && !p->count_limit_plies)
        return false;
    sitb_result result;
    sitb_error error;
    sitb_status status = depth >= DISK_DEPTH
                             ? sitb_probe_result(e->tables, p, &result, &error)
                             : sitb_probe_result_cached(e->tables, p, &result, NULL);
    if (depth >= DISK_DEPTH && is_worth_reporting(status))
        e->damage = error;
    if (status != SITB_OK)
        return false;
    e->table_hits++;
    *score = score_of(result, ply);
    return true;
}

static int search(engine *e, const sitb_position *p, int depth, int ply, int alpha, int beta);

/* Returns the score of the best of these moves, and its place in `best`. */
static int search_moves(engine *e, const sitb_position *p, const sitb_move *moves,
                        size_t move_count, int depth, int ply, int alpha, int beta, size_t *best) {
    for (size_t i = 0; i < move_count && alpha < beta; i++) {
        sitb_position after = *p;
        sitb_play(e->tables, &after, moves[i], NULL);
        int score = -search(e, &after, depth - 1, ply + 1, -beta, -alpha);
        if (score > alpha) {
            alpha = score;
            *best = i;
        }
    }
    return alpha;
}

static int search(engine *e, const sitb_position *p, int depth, int ply, int alpha, int beta) {
    e->nodes++;
    sitb_move moves[SITB_MAX_MOVES];
    size_t move_count = 0;
    sitb_legal_moves(p, moves, &move_count, NULL);
    if (move_count == 0) {
        bool in_check = false;
        sitb_in_check(p, &in_check, NULL);
        return in_check ? ply - MATE : 0;
    }
    int score = 0;
    if (probe(e, p, depth, ply, &score))
        return score;
    if (depth == 0)
        return evaluate(p);
    size_t best = 0;
    return search_moves(e, p, moves, move_count, depth, ply, alpha, beta, &best);
}

/* The probe at the root. Returns how many moves are left for the search: one where the tables
 * guide the play, the best rank where they only keep the result, and 0 where they know nothing. */
static size_t probe_root(engine *e, sitb_move *moves) {
    sitb_root root;
    sitb_error error;
    sitb_status status =
        sitb_probe_root(e->tables, &e->position, e->history, e->history_count, &root, &error);
    if (is_worth_reporting(status))
        printf("info string %s\n", error.message);
    if (status != SITB_OK)
        return 0;
    printf("info string tables: %s%s\n", sitb_result_name(root.answer.result),
           root.answer.claim_draw ? ", by a claim" : "");
    bool settled = root.guided && root.answer.result != SITB_DRAW;
    int kept = 0;
    for (; kept < root.move_count && root.moves[kept].rank == 1 && !(settled && kept); kept++)
        moves[kept] = root.moves[kept].move;
    return (size_t)kept;
}

static void go(engine *e, int depth) {
    sitb_move moves[SITB_MAX_MOVES];
    size_t move_count = e->has_position ? probe_root(e, moves) : 0;
    if (e->has_position && move_count == 0)
        sitb_legal_moves(&e->position, moves, &move_count, NULL);
    if (move_count == 0) {
        puts("bestmove (none)");
        return;
    }
    size_t best = 0;
    if (move_count > 1) {
        e->nodes = e->table_hits = 0;
        e->damage.status = SITB_OK;
        int score = search_moves(e, &e->position, moves, move_count, depth, 0, -MATE, MATE, &best);
        if (e->damage.status != SITB_OK)
            printf("info string %s\n", e->damage.message);
        printf("info depth %d score cp %d nodes %ld tbhits %ld\n", depth, score, e->nodes,
               e->table_hits);
    }
    char text[SITB_MOVE_BYTES];
    sitb_write_uci(&e->position, moves[best], text, NULL);
    printf("bestmove %s\n", text);
}

static sitb_status play(engine *e, const char *text, sitb_error *error) {
    sitb_move move;
    sitb_status status = sitb_parse_move(&e->position, text, &move, error);
    if (status != SITB_OK)
        return status;
    if (e->history_count == MAX_HISTORY)
        memmove(e->history, e->history + 1, --e->history_count * sizeof *e->history);
    e->history[e->history_count++] = e->position;
    status = sitb_play(e->tables, &e->position, move, error);
    if (e->position.halfmove_clock == 0)
        e->history_count = 0;
    return status;
}

static void set_position(engine *e, char *arguments) {
    char *moves = strstr(arguments, "moves");
    if (moves) {
        *moves = '\0';
        moves += strlen("moves");
    }
    const char *fen = strstr(arguments, "fen");
    sitb_error error = {.message = "this example needs a FEN from after the set-up phase"};
    e->history_count = 0;
    e->has_position = fen && !sitb_parse_fen(e->tables, fen + strlen("fen"), &e->position, &error);
    for (char *move = moves ? strtok(moves, " \t") : NULL; move && e->has_position;
         move = strtok(NULL, " \t"))
        e->has_position = play(e, move, &error) == SITB_OK;
    if (!e->has_position)
        printf("info string %s\n", error.message);
}

static int depth_of(const char *arguments) {
    const char *word = strstr(arguments, "depth");
    long depth = word ? strtol(word + strlen("depth"), NULL, 10) : DEFAULT_DEPTH;
    return depth < 1 ? 1 : depth > MAX_DEPTH ? MAX_DEPTH : (int)depth;
}

/* Returns false at `quit`. */
static bool obey(engine *e, char *line) {
    char command[16] = "";
    int length = 0;
    line[strcspn(line, "\r\n")] = '\0';
    if (sscanf(line, "%15s%n", command, &length) != 1)
        return true;
    if (strcmp(command, "uci") == 0)
        puts("id name sitb example\nid author the sitb authors\n"
             "option name UCI_Variant type combo default sittuyin var sittuyin\nuciok");
    else if (strcmp(command, "isready") == 0)
        puts("readyok");
    else if (strcmp(command, "ucinewgame") == 0)
        sitb_look_again(e->tables, NULL);
    else if (strcmp(command, "position") == 0)
        set_position(e, line + length);
    else if (strcmp(command, "go") == 0)
        go(e, depth_of(line + length));
    return strcmp(command, "quit") != 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("Usage: example_engine DIR [RULES]\n", stderr);
        return 2;
    }
    static engine e;
    sitb_options options = {.path = argv[1],
                            .rules_name = argc > 2 ? argv[2] : "fairy",
                            .cache_bytes = (size_t)64 << 20,
                            .flags = SITB_REMEMBER_MISSES};
    sitb_error error;
    if (sitb_open(&options, &e.tables, &error) != SITB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    static char line[LINE_BYTES];
    while (fgets(line, sizeof line, stdin) && obey(&e, line))
        fflush(stdout);
    sitb_close(e.tables);
    return 0;
}
