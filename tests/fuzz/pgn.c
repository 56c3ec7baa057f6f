/* The input is PGN. A game is refused with a plain message, or else its annotated form reads back
 * as the same moves and result. There are no tables, so the rules alone judge. */
#include "tests/fuzz/target.h"
#include "tools/pgn/reader.h"
#include "tools/review/annotate.h"
#include "tools/review/review_json.h"

static game_record record;
static game_record again;

static void require_same_game(const char *text, size_t length, const sit_rules *rules) {
    pgn_reader *reader = pgn_reader_of_bytes(text, length);
    const pgn_game *game = NULL;
    sit_error error;
    REQUIRE(reader && pgn_reader_next(reader, &game, &error) == SIT_OK && game);
    /* The tags that are added may pass the limit. */
    if (game->tag_count < PGN_MOST_TAGS) {
        REQUIRE(record_read(game, rules, &again, &error) == SIT_OK);
        REQUIRE(again.plies == record.plies && strcmp(again.result, record.result) == 0);
        for (int i = 0; i < record.plies; i++)
            REQUIRE(again.moves[i].dropped == record.moves[i].dropped &&
                    sit_move_equal(again.moves[i].move, record.moves[i].move));
    }
    pgn_reader_free(reader);
}

static void review_one(sit_set *set, const pgn_game *game) {
    char name[SIT_EXCERPT_BYTES];
    sit_error error;
    if (!pgn_is_game(game) || record_other_variant(game, name))
        return;
    sit_status status = record_read(game, &set->rules, &record, &error);
    if (status != SIT_OK) {
        require_refusal(status, &error);
        return;
    }
    game_review review = {0};
    REQUIRE(review_game(set, &record, &review, &error) == SIT_OK);
    json_t *json = review_json(1, game, &record, &review);
    REQUIRE(json);
    json_decref(json);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    REQUIRE(stream);
    annotate_game(stream, &set->rules, game, &record, &review);
    REQUIRE(fclose(stream) == 0);
    require_same_game(text, length, &set->rules);
    free(text);
    review_free(&review);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static sit_set *set;
    sit_error error;
    if (!set)
        REQUIRE(sit_set_open("", sit_rules_builtin("fairy"), 1 << 20, &set, &error) == SIT_OK);
    pgn_reader *reader = pgn_reader_of_bytes((const char *)data, size);
    REQUIRE(reader);
    for (size_t games = 0;; games++) {
        const pgn_game *game = NULL;
        REQUIRE(games <= size && pgn_reader_next(reader, &game, &error) == SIT_OK);
        if (!game)
            break;
        review_one(set, game);
    }
    pgn_reader_free(reader);
    return 0;
}
