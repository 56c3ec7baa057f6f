/* The totals over many games, and a match's score before and after adjudication. */
#ifndef SIT_TOOLS_REVIEW_SUMMARY_H
#define SIT_TOOLS_REVIEW_SUMMARY_H

#include "tools/review/review.h"

#include <jansson.h>
#include <stdio.h>

/* With more players than this the games are no match, and no scores are given. */
#define SUMMARY_MOST_PLAYERS 32

typedef long long summary_total;

typedef struct {
    char name[PGN_NAME_BYTES];
    summary_total games;
    summary_total half_points;
    summary_total adjudicated_half_points; /* by the game's own result, where none is known */
    summary_total mistakes;
} summary_player;

typedef enum {
    SUMMARY_REVIEWED,
    SUMMARY_SKIPPED,
    SUMMARY_FAILED,
    SUMMARY_ENTERED,
    SUMMARY_SETTLED,
    SUMMARY_NEVER_KNOWN,
    SUMMARY_COUNTED,
    SUMMARY_MISTAKES,
    SUMMARY_SPOILED,
    SUMMARY_ENDED,
    SUMMARY_PLAYED_ON,
    SUMMARY_FORFEITED,
    SUMMARY_WHITE_WINS,
    SUMMARY_DRAWS,
    SUMMARY_BLACK_WINS,
    SUMMARY_NOT_ADJUDICATED,
    SUMMARY_AGREE,
    SUMMARY_DISAGREE,
    SUMMARY_NOT_COMPARED,
    SUMMARY_TOTALS
} summary_row;

/* Start one as zeros. The caller counts the games that were skipped or failed. */
typedef struct {
    summary_total totals[SUMMARY_TOTALS];
    bool too_many_players;
    int player_count;
    summary_player players[SUMMARY_MOST_PLAYERS];
} review_summary;

void summary_add(review_summary *summary, const pgn_game *game, const game_record *record,
                 const game_review *review);

void summary_print(FILE *stream, const review_summary *summary, const sit_rules *rules);
/* A new reference, or NULL for lack of memory. */
json_t *summary_json(const review_summary *summary, const sit_rules *rules);

#endif
