/* Alpha-beta, a ply deeper each time, with captures and checks played out at the end of each line.
 * Scores are hundredths of a pawn, for the side to move. */
#include "tools/uci/lookahead.h"

#include <stdlib.h>

enum {
    MATE = 30000, /* less the plies to it */
    MOST_PLIES = 32,
    /* A win that the tables know: more than any material, and less than any mate that is seen. */
    KNOWN_WIN = 20000,
    NODES_PER_MS = 400,
    LEAST_NODES = 2000,
    MOST_NODES = 100000,
    /* With no more men than this, a king belongs in the centre like the others. */
    ENDING_MEN = 10
};

static const int piece_values[SIT_PIECE_KINDS + 1] = {[SIT_ROOK] = 500,
                                                      [SIT_KNIGHT] = 300,
                                                      [SIT_ELEPHANT] = 250,
                                                      [SIT_GENERAL] = 150,
                                                      [SIT_PAWN] = 100};

typedef struct {
    const sit_rules *rules;
    int nodes_left; /* once it is negative, no score means anything */
} lookahead;

/* 0 in a corner and 6 in the centre. It only tells apart positions of equal material. */
static int centrality(int square) {
    return 7 - (abs(2 * (square % 8) - 7) + abs(2 * (square / 8) - 7)) / 2;
}

static int evaluate(const sit_setup *setup) {
    const sit_position *position = &setup->state.position;
    bool is_ending = sit_setup_is_over(setup) && sit_count(sit_occupied(position)) <= ENDING_MEN;
    int worth[2] = {0};
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = is_ending ? SIT_KING : SIT_ROOK; piece < SIT_PIECE_KINDS; piece++) {
            worth[color] += piece_values[piece] * setup->hands.men[color][piece];
            for (sit_bitboard men = sit_men(position, color, piece); men;)
                worth[color] += piece_values[piece] + centrality(sit_pop(&men));
        }
    return worth[position->to_move] - worth[sit_opponent(position->to_move)];
}

/* Captures are above 0: the greatest victim first, and then the least capturer. */
static int urgency(const sit_position *position, sit_move move) {
    if (!sit_is_capture(position, move))
        return 0;
    return 8 * piece_values[sit_piece_at(position, move.to)] -
           piece_values[sit_piece_at(position, move.from)];
}

static sit_setup_move take_most_urgent(const sit_position *position, sit_setup_move_list *list) {
    int best = 0;
    int most = 0;
    for (int i = 0; i < list->count; i++) {
        int own = urgency(position, list->moves[i].move);
        if (own > most) {
            most = own;
            best = i;
        }
    }
    sit_setup_move move = list->moves[best];
    list->moves[best] = list->moves[--list->count];
    return move;
}

/* With no `depth` left, a side that is not in check takes a man or lets the position stand. */
static int score_of(lookahead *s, const sit_setup *setup, int depth, int ply, int alpha, int beta) {
    const sit_position *position = &setup->state.position;
    if (--s->nodes_left < 0)
        return 0;
    bool is_set_up = sit_setup_is_over(setup);
    sit_game_end end;
    if (is_set_up && sit_game_over(s->rules, position, &setup->state.clocks, &end))
        return end.checkmate ? ply - MATE : 0;
    bool in_check = sit_men(position, position->to_move, SIT_KING) && sit_in_check(position);
    bool may_stand = (depth <= 0 && !in_check) || ply == MOST_PLIES;
    int best = may_stand ? evaluate(setup) : ply - MATE;
    if (may_stand && (best >= beta || !is_set_up || ply == MOST_PLIES))
        return best;

    sit_setup_move_list list;
    if (!sit_setup_legal_moves(setup, &list) && !in_check)
        return 0;
    while (list.count && best < beta) {
        sit_setup_move move = take_most_urgent(position, &list);
        if (may_stand && !sit_is_capture(position, move.move))
            break;
        sit_setup after = *setup;
        sit_setup_play(&after, s->rules, move);
        int score = -score_of(s, &after, depth - 1, ply + 1, -beta, best > alpha ? -best : -alpha);
        best = score > best ? score : best;
    }
    return best;
}

/* Brings a score within what is known of the move's result. */
static int bounded(int score, const uci_candidate *candidate) {
    int least = candidate->least == SITB_WIN ? KNOWN_WIN : candidate->least > SITB_LOSS ? 0 : -MATE;
    int most = candidate->most == SITB_LOSS ? -KNOWN_WIN : candidate->most < SITB_WIN ? 0 : MATE;
    return score < least ? least : score > most ? most : score;
}

/* Brings the best move to the front, and returns its score. The last depth's best is tried first,
 * so a search that is cut short still leaves one that is no worse. */
static int deepen(lookahead *s, uci_candidates *root, int depth) {
    int best = -MATE;
    for (int i = 0; i < root->count; i++) {
        uci_candidate candidate = root->moves[i];
        sit_setup after = root->setup;
        sit_setup_play(&after, s->rules, candidate.move);
        int score = bounded(-score_of(s, &after, depth - 1, 1, -MATE, -best), &candidate);
        if (s->nodes_left < 0)
            break;
        if (score <= best)
            continue;
        best = score;
        for (int at = i; at > 0; at--)
            root->moves[at] = root->moves[at - 1];
        root->moves[0] = candidate;
    }
    return best;
}

sit_setup_move uci_look_ahead(const sit_rules *rules, const uci_candidates *candidates) {
    int nodes = candidates->budget_ms < MOST_NODES / NODES_PER_MS
                    ? (int)candidates->budget_ms * NODES_PER_MS
                    : MOST_NODES;
    lookahead s = {rules, nodes > LEAST_NODES ? nodes : LEAST_NODES};
    uci_candidates root = *candidates;
    for (int depth = 1; depth < MOST_PLIES && root.count > 1 && s.nodes_left > 0; depth++)
        if (abs(deepen(&s, &root, depth)) >= MATE - depth)
            break;
    return root.moves[0].move;
}
