/* The input is a FEN, '|' and a list of moves. Each move that is read is legal, and every legal
 * move is read back from both of its written forms. */
#include "core/fen.h"
#include "core/notation.h"
#include "tests/fuzz/target.h"
#include "tools/answer/game_text.h"

static void require_reads_as(const sit_position *position, const char *text, sit_move expected) {
    sit_move move;
    REQUIRE(sit_move_parse(position, text, &move, NULL) == SIT_OK);
    REQUIRE(sit_move_equal(move, expected));
}

static void read_one(const sit_position *position, const char *text) {
    sit_move move;
    sit_error error;
    sit_status status = sit_move_parse(position, text, &move, &error);
    if (status == SIT_OK)
        REQUIRE(sit_is_legal(position, move));
    else
        require_refusal(status, &error);
}

static void write_one(const sit_position *position, size_t choice) {
    sit_move_list list;
    if (!sit_legal_moves(position, &list))
        return;
    sit_move move = list.moves[choice % (size_t)list.count];
    char text[SIT_MOVE_TEXT_BYTES];
    require_reads_as(position, sit_move_uci(move, text), move);
    require_reads_as(position, sit_move_san(position, move, text), move);
}

static void read_list(const game_text *text, const sit_rules *rules, size_t choice) {
    sit_game game;
    sit_error error;
    sit_status status = game_text_read(text, rules, &game, &error);
    if (status != SIT_OK) {
        require_refusal(status, &error);
        return;
    }
    REQUIRE(sit_position_check(&game.state.position, NULL) == SIT_OK);
    REQUIRE(sit_clocks_check(&game.state.clocks, NULL, &game.state.position, NULL) == SIT_OK);
    write_one(&game.state.position, choice);
    sit_game_free(&game);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const sit_rules *rules = sit_rules_builtin("fairy");
    char *fen = fuzz_text(data, size);
    char *moves = strchr(fen, '|');
    sit_state state;
    if (moves) {
        *moves++ = '\0';
        if (sit_fen_parse(fen, rules, &state, NULL) == SIT_OK) {
            read_one(&state.position, moves);
            read_list(&(game_text){.fen = fen, .moves = moves}, rules, size);
        }
    }
    free(fen);
    return 0;
}
