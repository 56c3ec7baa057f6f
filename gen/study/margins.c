/* A position's margin is the least of its moves' for the winner, and the greatest for the loser. A
 * move out of the spoiled positions has the margin that DTM gives it. All others start as endless,
 * as going round in circles wins nothing, and fall until none changes.
 *
 * Every position that can follow a solved one is solved too, so those never change again. */
#include "gen/study/margins.h"

#include "gen/study/mates.h"
#include "probe/scores.h"

#include <stdlib.h>
#include <xxhash.h>

enum { SLOTS = 2 * SIT_MAX_MARGIN_POSITIONS, ENDLESS = SIT_NEVER_IN_TIME };

typedef struct {
    sit_position position;
    bool winner_moves;
    int moves, exit_moves; /* the margin, and the best by a move out */
    uint32_t first_link, link_count;
} node;

/* The system gives memory only to the part that is used. */
struct sit_margins {
    uint32_t solved, count;
    bool full;
    uint32_t *links; /* to nodes */
    size_t link_count, link_capacity;
    uint32_t slots[SLOTS]; /* one more than a node's number, by its hash */
    node nodes[SIT_MAX_MARGIN_POSITIONS];
};

void sit_margins_free(sit_margins *margins) {
    if (margins)
        free(margins->links);
    free(margins);
}

/* Finds or adds it. False if there is no room. */
static bool node_of(sit_margins *graph, const sit_position *position, uint32_t *number) {
    uint64_t slot = XXH3_64bits_withSeed(position->by_piece, sizeof position->by_piece,
                                         position->by_color[position->to_move]);
    for (; graph->slots[slot %= SLOTS]; slot++) {
        *number = graph->slots[slot] - 1;
        if (sit_position_equal(&graph->nodes[*number].position, position))
            return true;
    }
    graph->full |= graph->count == SIT_MAX_MARGIN_POSITIONS;
    if (graph->full)
        return false;
    *number = graph->count++;
    graph->slots[slot] = graph->count;
    graph->nodes[*number] = (node){.position = *position, .moves = ENDLESS};
    return true;
}

static sit_status probe_wdl(sit_prober *prober, const sit_position *position, sit_score *wdl) {
    sit_status status = sit_probe_score(prober, sit_endings_find(&prober->set->endings, position),
                                        position, SIT_WDL, wdl);
    return status == SIT_MISSING ? sit_prober_fail_missing(prober, prober->error) : status;
}

static int better(const node *it, int a, int b) { return (a < b) == it->winner_moves ? a : b; }

static sit_status add_move(sit_margins *graph, sit_prober *prober, node *it, sit_move move) {
    sit_position after = it->position;
    sit_play(&after, move);
    sit_score wdl = SIT_SCORE_NONE;
    sit_status status = probe_wdl(prober, &after, &wdl);
    if (status != SIT_OK || (it->winner_moves && wdl >= SIT_SCORE_DRAW))
        return status;
    int excess = 0;
    if (wdl == SIT_SCORE_BLESSED || wdl == SIT_SCORE_CURSED)
        status = sit_count_excess_plies(prober, &after, &excess);
    if (excess != SIT_NEVER_IN_TIME)
        it->exit_moves = better(it, it->exit_moves, (excess + 1) / 2);
    else if (node_of(graph, &after, &graph->links[graph->link_count])) {
        graph->link_count++;
        it->link_count++;
    }
    return status;
}

static sit_status add_moves(sit_margins *graph, sit_prober *prober, node *it) {
    if (graph->link_count + SIT_MAX_MOVES > graph->link_capacity) {
        size_t capacity = 2 * graph->link_capacity + SIT_MAX_MOVES;
        uint32_t *links = reallocarray(graph->links, capacity, sizeof *links);
        if (!links)
            return sit_fail(prober->error, SIT_NO_MEMORY, "out of memory");
        graph->links = links;
        graph->link_capacity = capacity;
    }
    sit_score wdl = SIT_SCORE_NONE;
    sit_status status = probe_wdl(prober, &it->position, &wdl);
    it->winner_moves = wdl > SIT_SCORE_DRAW;
    it->exit_moves = it->winner_moves ? ENDLESS : 0;
    it->first_link = (uint32_t)graph->link_count;
    sit_move_list list;
    sit_legal_moves(&it->position, &list);
    for (int i = 0; i < list.count && status == SIT_OK; i++)
        status = add_move(graph, prober, it, list.moves[i]);
    return status;
}

static void settle(sit_margins *graph) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t number = graph->count; number-- > graph->solved;) {
            node *it = &graph->nodes[number];
            int moves = it->exit_moves;
            for (uint32_t i = 0; i < it->link_count; i++)
                moves = better(it, moves, graph->nodes[graph->links[it->first_link + i]].moves);
            changed |= moves != it->moves;
            it->moves = moves;
        }
    }
    graph->solved = graph->count;
}

sit_status sit_margin_moves(sit_margins **margins, sit_prober *prober, const sit_position *position,
                            int *moves) {
    if (!*margins && !(*margins = calloc(1, sizeof **margins)))
        return sit_fail(prober->error, SIT_NO_MEMORY, "out of memory");
    sit_margins *graph = *margins;
    uint32_t number = 0;
    *moves = 0;
    if (!node_of(graph, position, &number))
        return SIT_OK;
    sit_status status = SIT_OK;
    for (uint32_t i = graph->solved; i < graph->count && !graph->full; i++) {
        status = add_moves(graph, prober, &graph->nodes[i]);
        graph->full |= status != SIT_OK;
    }
    if (!graph->full)
        settle(graph);
    if (graph->nodes[number].moves != ENDLESS)
        *moves = graph->nodes[number].moves;
    return status;
}
