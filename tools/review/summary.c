#include "tools/review/summary.h"

#include "tools/answer/json.h"
#include "tools/pgn/outcome.h"

#include <string.h>

/* Each reviewed game is in one row of the groups that start at "entered", "white_wins" and "agree".
 */
static const struct {
    const char *key;
    const char *words;
    bool starts_group;
} rows[SUMMARY_TOTALS] = {
    [SUMMARY_REVIEWED] = {"reviewed", "games reviewed", false},
    [SUMMARY_SKIPPED] = {"skipped", "games of other variants, skipped", false},
    [SUMMARY_FAILED] = {"failed", "games that could not be reviewed", false},
    [SUMMARY_ENTERED] = {"entered", "games that entered the tables", true},
    [SUMMARY_SETTLED] = {"settled", "games that only a mate or a rule settled", false},
    [SUMMARY_NEVER_KNOWN] = {"never_known", "games with no position known", false},
    [SUMMARY_COUNTED] = {"counted", "games with a count", true},
    [SUMMARY_MISTAKES] = {"mistakes", "moves that changed the outcome", false},
    [SUMMARY_SPOILED] = {"spoiled", "  of those, leaving a mate that comes too late", false},
    [SUMMARY_ENDED] = {"ended", "games that the rules ended", false},
    [SUMMARY_PLAYED_ON] = {"played_on", "  of those, played on past the end", false},
    [SUMMARY_FORFEITED] = {"forfeited", "games forfeited, which keep their result", false},
    [SUMMARY_WHITE_WINS] = {"white_wins", "adjudicated 1-0", true},
    [SUMMARY_DRAWS] = {"draws", "adjudicated 1/2-1/2", false},
    [SUMMARY_BLACK_WINS] = {"black_wins", "adjudicated 0-1", false},
    [SUMMARY_NOT_ADJUDICATED] = {"not_adjudicated", "not adjudicated: the last position is unknown",
                                 false},
    [SUMMARY_AGREE] = {"agree", "results that agree", true},
    [SUMMARY_DISAGREE] = {"disagree", "results that do not", false},
    [SUMMARY_NOT_COMPARED] = {"not_compared", "not compared: no result, or no adjudication", false},
};

static int half_points(const char *result, sit_color side) {
    if (strcmp(result, "1/2-1/2") == 0)
        return 1;
    return strcmp(result, side == SIT_WHITE ? "1-0" : "0-1") == 0 ? 2 : 0;
}

static summary_player *find_player(review_summary *summary, const pgn_game *game, sit_color side) {
    char name[PGN_NAME_BYTES];
    if (!*pgn_game_tag_value(game, side == SIT_WHITE ? "White" : "Black", name, sizeof name))
        return NULL;
    for (int i = 0; i < summary->player_count; i++)
        if (strcmp(summary->players[i].name, name) == 0)
            return &summary->players[i];
    summary->too_many_players |= summary->player_count == SUMMARY_MOST_PLAYERS;
    if (summary->too_many_players)
        return NULL;
    summary_player *player = &summary->players[summary->player_count++];
    stpcpy(player->name, name);
    return player;
}

static void add_score(summary_player *player, sit_color side, const game_record *record,
                      const game_review *review) {
    const char *adjudicated = review_adjudicated(record, review);
    player->games++;
    player->half_points += half_points(record->result, side);
    player->adjudicated_half_points +=
        half_points(adjudicated ? adjudicated : record->result, side);
    for (int i = 0; i < review->mistake_count; i++)
        player->mistakes += review->mistakes[i].state.position.to_move == side;
}

void summary_add(review_summary *summary, const pgn_game *game, const game_record *record,
                 const game_review *review) {
    summary_total *totals = summary->totals;
    bool ended = review->ended_ply != REVIEW_NEVER;
    totals[SUMMARY_REVIEWED]++;
    bool known = ended || review->entered_ply != REVIEW_NEVER;
    if (review->table_ply != REVIEW_NEVER)
        totals[SUMMARY_ENTERED]++;
    else
        totals[known ? SUMMARY_SETTLED : SUMMARY_NEVER_KNOWN]++;
    totals[SUMMARY_COUNTED] += review->count_ply != REVIEW_NEVER;
    totals[SUMMARY_MISTAKES] += review->mistake_count;
    for (int i = 0; i < review->mistake_count; i++) {
        const review_mistake *mistake = &review->mistakes[i];
        totals[SUMMARY_SPOILED] +=
            result_for_white(mistake->after, mistake->state.position.to_move) == SITB_CURSED_WIN;
    }
    totals[SUMMARY_ENDED] += ended;
    totals[SUMMARY_PLAYED_ON] += ended && review->ended_ply < record->plies;
    const char *adjudicated = review_adjudicated(record, review);
    totals[SUMMARY_FORFEITED] += review_is_forfeit(record, review);
    totals[adjudicated ? SUMMARY_BLACK_WINS - half_points(adjudicated, SIT_WHITE)
                       : SUMMARY_NOT_ADJUDICATED]++;
    review_agreement agreement = review_compare(record, review);
    totals[SUMMARY_AGREE] += agreement == REVIEW_AGREES;
    totals[SUMMARY_DISAGREE] += agreement == REVIEW_DISAGREES;
    totals[SUMMARY_NOT_COMPARED] += agreement == REVIEW_NO_COMPARISON;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++) {
        summary_player *player = find_player(summary, game, side);
        if (player)
            add_score(player, side, record, review);
    }
}

static int listed_players(const review_summary *summary) {
    return summary->too_many_players ? 0 : summary->player_count;
}

void summary_print(FILE *stream, const review_summary *summary, const sit_rules *rules) {
    fprintf(stream, "Under %s rules:\n", rules->name);
    for (int row = 0; row < SUMMARY_TOTALS; row++)
        fprintf(stream, "%s%8lld  %s\n", rows[row].starts_group ? "\n" : "", summary->totals[row],
                rows[row].words);
    if (listed_players(summary))
        fputs("\n   games    points  adjudicated  mistakes  player\n", stream);
    for (int i = 0; i < listed_players(summary); i++) {
        const summary_player *player = &summary->players[i];
        fprintf(stream, "%8lld %9.1f %12.1f %9lld  %s\n", player->games,
                (double)player->half_points / 2, (double)player->adjudicated_half_points / 2,
                player->mistakes, player->name);
    }
}

json_t *summary_json(const review_summary *summary, const sit_rules *rules) {
    json_t *object = json_object();
    json_put(&object, "rules", text_json(rules->name));
    for (int row = 0; row < SUMMARY_TOTALS; row++)
        json_put(&object, rows[row].key, json_integer(summary->totals[row]));
    json_t *players = json_array();
    for (int i = 0; i < listed_players(summary); i++) {
        const summary_player *player = &summary->players[i];
        json_append(&players,
                    json_pack("{so sI sf sf sI}", "name", text_json(player->name), "games",
                              player->games, "points", (double)player->half_points / 2,
                              "adjudicated", (double)player->adjudicated_half_points / 2,
                              "mistakes", player->mistakes));
    }
    json_put(&object, "players", players);
    return object;
}
