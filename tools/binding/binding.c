#include "tools/binding/binding.h"

#include "core/fen.h"
#include "core/notation.h"
#include "probe/api.h"
#include "probe/repetition.h"
#include "tools/answer/game_text.h"
#include "tools/answer/missing.h"
#include "tools/answer/position_report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof((binding_report *)0)->entries / sizeof(binding_entry) > SITB_MAX_MOVES &&
                   sizeof((binding_report *)0)->missing >
                       (size_t)SIT_MAX_MISSING * (SIT_MATERIAL_NAME_BYTES + sizeof ".wdl") &&
                   sizeof((binding_entry *)0)->fen >= SIT_FEN_BYTES &&
                   sizeof((binding_move *)0)->san >= SIT_MOVE_TEXT_BYTES,
               "a report must hold what the prober writes");

sitb_status binding_open(const char *path, const char *rules, size_t cache_bytes,
                         bool remember_misses, bool remote, sitb_set **set, sitb_error *error) {
    const sitb_options options = {.path = path,
                                  .rules_name = rules,
                                  .cache_bytes = cache_bytes,
                                  .flags = remember_misses ? SITB_REMEMBER_MISSES : 0};
    sitb_status status = sitb_open(&options, set, error);
    if (status == SITB_OK)
        (*set)->is_remote = remote;
    return status;
}

sitb_status binding_list(const sitb_set *set, int men, char **names, sitb_error *error) {
    size_t most = set->endings.count;
    sitb_ending *endings = calloc(most, sizeof *endings);
    size_t count = 0;
    sitb_status status = !endings ? sit_api_fail(error, SITB_NO_MEMORY, "no memory for the list")
                         : men    ? sitb_list_missing(set, men, endings, most, &count, error)
                                  : sitb_list_tables(set, endings, most, &count, error);
    size_t room = count * SIT_METRICS * (sizeof endings->name + sizeof ".wdl") + 1;
    if (status == SITB_OK && !(*names = calloc(room, 1)))
        status = sit_api_fail(error, SITB_NO_MEMORY, "no memory for the list");
    for (size_t i = 0, length = 0; status == SITB_OK && i < count; i++)
        for (uint32_t metric = 1; metric <= endings[i].metrics; metric *= 2)
            if (endings[i].metrics & metric)
                length += (size_t)snprintf(*names + length, room - length, "%s.%s ",
                                           endings[i].name, sitb_metric_name(metric));
    free(endings);
    return status;
}

/* The position is read on its own first, to tell a fault in it from one in the moves. */
static sitb_status read_game(const sitb_set *set, const binding_game *given, sit_game *game,
                             sitb_error *error) {
    game_text text = {.fen = given->fen, .halfmove = given->halfmove};
    sit_error cause;
    if (game_text_read(&text, &set->rules, game, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_ILLEGAL_POSITION, error);
    if (!given->moves)
        return SITB_OK;
    sit_game_free(game);
    text.moves = given->moves;
    if (game_text_read(&text, &set->rules, game, &cause) != SIT_OK)
        return sit_api_report(&cause, SITB_ILLEGAL_MOVE, error);
    return SITB_OK;
}

/* Writes `lead` and the command that makes what was missed, or nothing if they do not fit. */
static void write_command(const binding_game *game, const sit_prober *prober,
                          const sit_state *state, const char *lead, char *text, size_t room) {
    missing_tables missing;
    if (!game->generate || !missing_of_probe(prober, state, &missing) ||
        (size_t)snprintf(text, room, "%s%s %s", lead, game->generate, missing.what) >= room)
        *text = '\0';
}

static sitb_status fail(const binding_game *game, sit_prober *prober, const sit_state *state,
                        sit_status status, sitb_error *error) {
    if (status == SIT_MISSING) {
        sit_prober_fail_missing(prober, prober->error);
        char *message = prober->error->message;
        size_t length = strlen(message);
        write_command(game, prober, state, "; to make it, run: ", message + length,
                      sizeof prober->error->message - length);
    }
    return sit_api_report(prober->error, SITB_BAD_ARGUMENT, error);
}

static void survey(sitb_set *set, const sit_state *state, bool with_moves) {
    sit_prober prober;
    sit_prober_init(&prober, set, NULL);
    prober.surveys = true;
    prober.captures_first = with_moves;
    sitb_answer answer;
    sit_probe_answer(&prober, &state->position, &state->clocks, &answer);
    if (!with_moves || sit_game_over(&set->rules, &state->position, &state->clocks, NULL))
        return;
    sit_move_list list;
    sit_legal_moves(&state->position, &list);
    for (int i = 0; i < list.count; i++) {
        sit_state after = *state;
        sit_state_play(&after, &set->rules, list.moves[i]);
        sit_probe_answer(&prober, &after.position, &after.clocks, &answer);
    }
}

static int32_t signed_distance(const sitb_answer *answer, int plies) {
    if (plies < 0)
        return BINDING_NULL;
    return sit_answer_outlook(answer) < SITB_DRAW ? -plies : plies;
}

static void fill_entry(binding_entry *entry, const sitb_answer *answer, const sit_state *state) {
    const sit_clocks *clocks = &state->clocks;
    *entry = (binding_entry){.category = sitb_result_name(answer->result),
                             .drawn_by = draw_rule_name(answer->drawn_by),
                             .dtm = signed_distance(answer, answer->dtm_plies),
                             .dtm_at_clocks = signed_distance(answer, answer->dtm_at_clocks_plies),
                             .dtz = signed_distance(answer, answer->dtz_plies),
                             .count_limit = clocks->count_limit_plies,
                             .count_ply = clocks->count_plies,
                             .halfmove = clocks->halfmove_unknown ? BINDING_NULL : clocks->halfmove,
                             .checkmate = answer->checkmate,
                             .stalemate = answer->stalemate,
                             .game_over = answer->game_over,
                             .claim_draw = answer->claim_draw,
                             .insufficient_material =
                                 has_insufficient_material(answer, &state->position)};
    sit_fen_write(state, entry->fen);
}

/* Names the move, and plays it. */
static void play(sit_state *state, const sit_rules *rules, sitb_move move, binding_move *names) {
    sit_move_uci(sit_move_of(move), names->uci);
    sit_move_san(&state->position, sit_move_of(move), names->san);
    sit_state_play(state, rules, sit_move_of(move));
}

static void fill_report(binding_report *report, const position_report *found) {
    const sit_prober *prober = &found->prober;
    fill_entry(&report->entries[0], &found->root.answer, &found->state);
    report->move_count = found->root.move_count;
    for (int i = 0; i < report->move_count; i++) {
        const sitb_root_move *move = &found->root.moves[i];
        binding_entry *entry = &report->entries[1 + i];
        sit_state after = found->state;
        binding_move names;
        play(&after, &prober->set->rules, move->move, &names);
        fill_entry(entry, &move->after, &after);
        entry->move = names;
        entry->zeroing = move->zeroing;
        entry->repeats = move->repeats;
    }

    report->complete = prober->missing_count == 0;
    size_t length = 0;
    report->missing[0] = '\0';
    for (int i = 0; i < prober->missing_count; i++) {
        const sit_missing_file *file = &prober->missing[i];
        char name[SIT_MATERIAL_NAME_BYTES];
        if (file->ending)
            length += (size_t)snprintf(report->missing + length, sizeof report->missing - length,
                                       "%s.%s ", sit_material_name(file->ending->material, name),
                                       sit_metric_name(file->metric));
    }
}

sitb_status binding_probe(sitb_set *set, const binding_game *game, bool brief,
                          binding_report *report, sitb_error *error) {
    sit_game played;
    sitb_status refusal = read_game(set, game, &played, error);
    if (refusal != SITB_OK)
        return refusal;
    position_report found;
    sit_error cause;
    sit_status status = position_report_make(set, &played, brief, &found, &cause);
    if (status == SIT_OK) {
        fill_report(report, &found);
        write_command(game, &found.prober, &found.state, "", report->command,
                      sizeof report->command);
    } else if (set->is_remote) {
        survey(set, &played.state, !brief);
    }
    sit_game_free(&played);
    return status == SIT_OK ? SITB_OK : sit_api_report(&cause, SITB_BAD_ARGUMENT, error);
}

sitb_status binding_result(sitb_set *set, const binding_game *game, const char **category,
                           sitb_error *error) {
    sit_game played;
    sitb_status refusal = read_game(set, game, &played, error);
    if (refusal != SITB_OK)
        return refusal;
    sit_prober prober;
    sit_error cause;
    sit_prober_init(&prober, set, &cause);
    sit_state state = played.state;
    sitb_result result = SITB_UNKNOWN;
    sit_status status = sit_probe_game_result(&prober, &played, &result);
    sit_game_free(&played);
    *category = sitb_result_name(result);
    return status == SIT_OK ? SITB_OK : fail(game, &prober, &state, status, error);
}

sitb_status binding_line(sitb_set *set, const binding_game *game, binding_move *moves,
                         size_t capacity, size_t *length, sitb_error *error) {
    sit_game played;
    sitb_status refusal = read_game(set, game, &played, error);
    if (refusal != SITB_OK)
        return refusal;
    sit_state state = played.state;
    sit_prober prober;
    sit_error cause;
    sit_prober_init(&prober, set, &cause);
    sitb_move *line = calloc(capacity + 1, sizeof *line);
    sit_status status = line ? sit_probe_line(&prober, &played, line, capacity, length)
                             : sit_fail(&cause, SIT_NO_MEMORY, "no memory for the line");
    for (size_t i = 0; line && status == SIT_OK && i < *length; i++)
        play(&state, &set->rules, line[i], &moves[i]);
    if (status == SIT_SYSTEM && set->is_remote)
        survey(set, &played.state, true);
    free(line);
    sit_game_free(&played);
    return status == SIT_OK ? SITB_OK : fail(game, &prober, &state, status, error);
}
