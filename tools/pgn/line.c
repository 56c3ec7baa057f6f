#include "tools/pgn/line.h"

#include "core/fen.h"
#include "probe/repetition.h"
#include "tools/pgn/outcome.h"
#include "tools/pgn/record.h"
#include "tools/pgn/writer.h"

#include <string.h>

static void write_tags(FILE *stream, const pgn_line *line, const char *result) {
    const sit_clocks *clocks = &line->start.clocks;
    const char *player = line->player ? line->player : "sitb";
    char fen[SIT_FEN_BYTES];
    const char *const tags[][2] = {
        {"Event", line->event},
        {"Site", "?"},
        {"Date", "????.??.??"},
        {"Round", "-"},
        {"White", player},
        {"Black", player},
        {"Result", result},
        {"Variant", PGN_VARIANT},
        {"SetUp", "1"},
        {"FEN", sit_fen_write(&line->start, fen)},
        {"Rules", line->rules->name},
    };
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
        pgn_write_tag(stream, tags[i][0], tags[i][1]);
    if (clocks->count_limit_plies && !clocks->halfmove_unknown && line->rules->move_rule_plies)
        fprintf(stream, "[" PGN_HALFMOVE_TAG " \"%d\"]\n", clocks->halfmove);
    putc('\n', stream);
}

void pgn_line_write(FILE *stream, const pgn_line *line) {
    const char *score = outcome_score(result_for_white(line->result, line->start.position.to_move));
    const char *result = score ? score : "*";
    write_tags(stream, line, result);
    pgn_writer writer = {.stream = stream};
    if (line->comment)
        pgn_write_comment(&writer, line->comment, strlen(line->comment));
    sit_state state = line->start;
    for (size_t i = 0; i < line->length; i++) {
        char san[SIT_MOVE_TEXT_BYTES];
        sit_move move = sit_move_of(line->moves[i]);
        sit_move_san(&state.position, move, san);
        pgn_write_move(&writer, &state, san, strlen(san));
        sit_state_play(&state, line->rules, move);
    }
    pgn_write_result(&writer, result);
}

sit_status pgn_best_line_write(FILE *stream, sit_prober *prober, const sit_game *game,
                               const char *event, const char *comment) {
    sitb_move moves[RECORD_MOST_PLIES];
    pgn_line line = {.event = event,
                     .comment = comment,
                     .rules = &prober->set->rules,
                     .start = game->state,
                     .moves = moves};
    sitb_answer answer;
    sit_game played;
    sit_status status = sit_probe_game_answer(prober, game, &answer);
    if (status != SIT_OK || (status = sit_game_copy(&played, game, prober->error)) != SIT_OK)
        return status;
    line.result = answer.result;
    status = sit_probe_line(prober, &played, moves, RECORD_MOST_PLIES, &line.length);
    sit_game_free(&played);
    if (status == SIT_OK || status == SIT_MISSING)
        pgn_line_write(stream, &line);
    return status;
}
