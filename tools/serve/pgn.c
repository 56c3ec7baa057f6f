/* The page's routes for opening and saving a game. Both read it as `sitb review` does, and what is
 * saved is what that command would print. */
#include "tools/answer/json.h"
#include "tools/pgn/reader.h"
#include "tools/review/annotate.h"
#include "tools/serve/routes.h"
#include "tools/serve/tree.h"
#include "tools/text/decoder.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Pictures, archives and programs all have control characters this early. */
enum { SNIFFED_BYTES = 64 };

static json_t *tag_json(const pgn_game *game, const char *name) {
    char value[PGN_NAME_BYTES];
    return text_json(pgn_game_tag_value(game, name, value, sizeof value));
}

static bool is_from_pychess_org(const pgn_game *game) {
    char site[PGN_NAME_BYTES];
    pgn_game_tag_value(game, "Site", site, sizeof site);
    return strcasestr(site, "pychess.org") || strcasestr(site, "pychess-variants");
}

/* The rule set that the game names or implies, or NULL if this server has none such. */
static const served_rule_set *rules_of(const served_list *list, const pgn_game *game) {
    char tagged[PGN_NAME_BYTES];
    const char *name = pgn_game_tag_value(game, "Rules", tagged, sizeof tagged);
    if (!*name && is_from_pychess_org(game))
        name = "fairy";
    for (size_t i = 0; i < list->count; i++)
        if (strcasecmp(list->sets[i].id, name) == 0)
            return &list->sets[i];
    return NULL;
}

static sit_status game_json(const serve_query *query, const pgn_game *game, game_record *record,
                            json_t **body, sit_error *error) {
    char name[SIT_EXCERPT_BYTES];
    const char *variant = record_other_variant(game, name);
    if (variant)
        return sit_fail(error, SIT_BAD_INPUT, "that is a game of %s, not of Sittuyin", variant);
    const served_rule_set *own = rules_of(&query->served->list, game);
    const served_rule_set *chosen = own ? own : query->chosen;
    if (record_read(game, &chosen->rules, record, error) != SIT_OK && record->plies < 0)
        return SIT_BAD_INPUT;
    char fen[RECORD_FEN_BYTES];
    const char *source = !own ? NULL : pgn_game_tag(game, "Rules") ? "tag" : "site";
    *body =
        json_pack("{so so so ss so ss?}", "tree", tree_json(game, &chosen->rules, &record->start),
                  "fen", text_json(record_fen(game, fen)), "halfmove",
                  pgn_game_tag(game, PGN_HALFMOVE_TAG)
                      ? json_sprintf("%d", record->start.state.clocks.halfmove)
                      : json_string(""),
                  "result", record->result, "rules", text_json(chosen->id), "rules_from", source);
    return *body ? SIT_OK : sit_fail(error, SIT_NO_MEMORY, "no memory for the game");
}

static json_t *heading_json(const pgn_game *game) {
    return json_pack("{so so so ss}", "white", tag_json(game, "White"), "black",
                     tag_json(game, "Black"), "event", tag_json(game, "Event"), "result",
                     pgn_game_result(game));
}

static bool is_text(const char *bytes, size_t size) {
    size_t length = 0;
    char *text = text_of_file_bytes(bytes, size < SNIFFED_BYTES ? size : SNIFFED_BYTES, &length);
    bool plain = true;
    for (size_t i = 0; text && i < length; i++)
        plain &= (unsigned char)text[i] >= '\t';
    free(text);
    return plain;
}

/* `wanted` is 0 for the first game that can be opened. If none can, the cause is the first one's.
 */
static sit_status open_game(const serve_query *query, pgn_reader *reader, int wanted,
                            game_record *record, json_t **body, sit_error *error) {
    json_t *games = json_array();
    int number = 0;
    sit_error refusal;
    if (wanted)
        sit_fail(&refusal, SIT_BAD_INPUT, "the PGN has no game %d", wanted);
    else
        sit_fail(&refusal, SIT_BAD_INPUT, "that holds no game in PGN");
    const pgn_game *game = NULL;
    sit_status status = SIT_OK;
    while ((status = pgn_reader_next(reader, &game, error)) == SIT_OK && game) {
        if (!pgn_is_game(game))
            continue;
        number++;
        json_append(&games, heading_json(game));
        if (*body || (wanted && number != wanted))
            continue;
        if (game_json(query, game, record, body, error) == SIT_OK)
            json_put(body, "number", json_integer(number));
        else if (wanted || number == 1)
            refusal = *error;
    }
    json_put(body, "games", games);
    if (status != SIT_OK || *body)
        return status;
    *error = refusal;
    return refusal.status;
}

sit_status serve_read_pgn(const serve_query *query, json_t **body, sit_error *error) {
    int wanted = 0;
    if (query->game_number &&
        cli_parse_number("game", query->game_number, 1, INT_MAX, &wanted, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (!is_text(query->body, query->body_bytes))
        return sit_fail(error, SIT_BAD_INPUT, "that file is not text, so it is no PGN");
    pgn_reader *reader = pgn_reader_of_bytes(query->body, query->body_bytes);
    game_record *record = malloc(sizeof *record);
    sit_status status = reader && record ? open_game(query, reader, wanted, record, body, error)
                                         : sit_fail(error, SIT_NO_MEMORY, "no memory for the PGN");
    free(record);
    pgn_reader_free(reader);
    return status;
}

/* For a game that was given none. A mate on the board stands, even after a draw by these rules. */
static const char *result_of(const sit_rules *rules, const game_record *record,
                             const game_review *review) {
    sit_setup setup = record->start;
    for (int ply = 0; ply < record->plies; ply++)
        sit_setup_play(&setup, rules, record->moves[ply]);
    if (sit_setup_is_over(&setup) && sit_is_checkmate(&setup.state.position))
        return setup.state.position.to_move == SIT_WHITE ? "0-1" : "1-0";
    return review->ended_ply == REVIEW_NEVER ? "*" : "1/2-1/2";
}

static sit_status write_reviewed(const served_rule_set *chosen, const pgn_game *game,
                                 game_record *record, json_t **body, sit_error *error) {
    game_review review = {0};
    char *text = NULL;
    size_t bytes = 0;
    sit_status status = record_read(game, &chosen->rules, record, error);
    if (status == SIT_OK)
        status = review_game(chosen->set, record, &review, error);
    FILE *stream = status == SIT_OK ? open_memstream(&text, &bytes) : NULL;
    if (stream) {
        if (!game->closing && !pgn_game_tag(game, "Result"))
            record->result = result_of(&chosen->rules, record, &review);
        annotate_game(stream, &chosen->rules, game, record, &review);
        if (fclose(stream) == 0)
            *body = json_pack("{so}", "pgn", text_json(text));
    }
    free(text);
    review_free(&review);
    return status;
}

sit_status serve_write_pgn(const serve_query *query, json_t **body, sit_error *error) {
    pgn_reader *reader = pgn_reader_of_bytes(query->body, query->body_bytes);
    game_record *record = malloc(sizeof *record);
    const pgn_game *game = NULL;
    sit_status status = reader && record ? pgn_reader_next(reader, &game, error)
                                         : sit_fail(error, SIT_NO_MEMORY, "no memory for the PGN");
    if (status == SIT_OK)
        status = game ? write_reviewed(query->chosen, game, record, body, error)
                      : sit_fail(error, SIT_BAD_INPUT, "that holds no game in PGN");
    free(record);
    pgn_reader_free(reader);
    return status;
}
