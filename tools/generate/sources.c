#include "tools/generate/sources.h"

#include "core/text.h"
#include "tables/os/disk.h"
#include "tools/cli/report.h"
#include "tools/pgn/reader.h"
#include "tools/pgn/record.h"
#include "tools/text/lines.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MESSAGES = 20 };

/* Whether the first word has enough ranks to be meant as a board. */
static bool starts_with_board(const char *text) {
    text = sit_skip_blanks(text);
    int slashes = 0;
    for (size_t i = strcspn(text, " \t"); i-- > 0;)
        slashes += text[i] == '/';
    return slashes >= 3 && !strchr("/[{;%", *text) && !memchr(text, '.', strcspn(text, " \t"));
}

bool sources_is_fen(const char *value) {
    return access(value, F_OK) != 0 && starts_with_board(value);
}

static sit_status out_of_memory(sit_error *error) {
    sit_fail(error, SIT_NO_MEMORY, "out of memory");
    return SIT_NO_MEMORY;
}

/* `place` goes before the message of a position that is out of reach. */
static sit_status add_fen(position_sources *sources, const char *fen, const char *place,
                          sit_error *error) {
    sit_setup setup;
    sit_status status = sit_setup_parse_fen(fen, sources->rules, &setup, error);
    if (status != SIT_OK)
        return status;
    sit_material material = sit_position_material(&setup.state.position);
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++)
        for (sit_piece piece = 0; piece < SIT_PIECE_KINDS; piece++)
            material.men[color][piece] += setup.hands.men[color][piece];
    sit_error cause;
    if (sit_check_reach(material, sit_material_men(setup.hands), &cause) == SIT_OK) {
        status = sit_demand_add(&sources->demand, sit_goal_of(sources->rules, &setup.state), error);
    } else {
        sources->demand.plies++;
        if (sources->out_of_reach.status == SIT_OK)
            sit_fail(&sources->out_of_reach, cause.status, "%s%s", place, cause.message);
    }
    sit_demand_end_game(&sources->demand);
    return status;
}

static void tell_fault(position_sources *sources, const char *place, const sit_error *fault) {
    if (sources->faults < MOST_MESSAGES)
        cli_fail(CLI_DONE, "%s%s", place, fault->message);
    else if (sources->faults == MOST_MESSAGES)
        cli_fail(CLI_DONE, "further faults are not shown");
    sources->faults++;
}

static sit_status next_line(line_reader *line, bool *found, sit_error *error) {
    sit_status status = SIT_OK;
    do
        status = line_reader_next(line, found, error);
    while (status == SIT_OK && *found &&
           (sit_fen_is_blank(line->text) || *sit_skip_blanks(line->text) == '#'));
    return status;
}

static sit_status add_lines(position_sources *sources, const char *name, int descriptor,
                            sit_error *error) {
    line_reader line = {.decoder = text_decoder_of_descriptor(descriptor)};
    sit_status status = line.decoder ? SIT_OK : out_of_memory(error);
    for (bool found = false;
         status == SIT_OK && (status = next_line(&line, &found, error)) == SIT_OK && found;) {
        char place[512];
        snprintf(place, sizeof place, "%.400s: line %llu: ", name, line.number);
        status = add_fen(sources, line.text, place, error);
        if (status == SIT_BAD_INPUT) {
            tell_fault(sources, place, error);
            status = SIT_OK;
        }
    }
    text_decoder_free(line.decoder);
    return status;
}

/* A game with no move still wants its position. */
static sit_status add_record(position_sources *sources, const game_record *record,
                             sit_error *error) {
    sit_setup setup = record->start;
    const sit_state *state = &setup.state;
    sit_status status = SIT_OK;
    for (int ply = 0; status == SIT_OK && (ply < record->plies || !ply); ply++) {
        if (sit_setup_is_over(&setup)) {
            if (sit_game_over(sources->rules, &state->position, &state->clocks, NULL))
                break;
            status = sit_demand_add(&sources->demand, sit_goal_of(sources->rules, state), error);
        }
        if (ply < record->plies)
            sit_setup_play(&setup, sources->rules, record->moves[ply]);
    }
    sit_demand_end_game(&sources->demand);
    return status;
}

static sit_status add_games(position_sources *sources, const char *name, int descriptor,
                            sit_error *error) {
    pgn_reader *reader = pgn_reader_of_descriptor(descriptor);
    game_record *record = malloc(sizeof *record);
    sit_status status = reader && record ? SIT_OK : out_of_memory(error);
    const pgn_game *game = NULL;
    unsigned long long number = 0;
    while (status == SIT_OK && (status = pgn_reader_next(reader, &game, error)) == SIT_OK && game) {
        char variant[SIT_EXCERPT_BYTES];
        number += pgn_is_game(game);
        if (!pgn_is_game(game) || record_other_variant(game, variant))
            continue;
        sit_error fault;
        if (record_read(game, sources->rules, record, &fault) != SIT_OK) {
            char place[512];
            snprintf(place, sizeof place, "%.400s: game %llu: ", name, number);
            tell_fault(sources, place, &fault);
        }
        if (record->plies >= 0)
            status = add_record(sources, record, error);
        sources->has_games = true;
    }
    free(record);
    pgn_reader_free(reader);
    return status;
}

/* A line that starts with a board may come after a heading, but not after a tag or a move. */
static sit_status holds_fens(int descriptor, bool *fens, sit_error *error) {
    enum { LINES_LOOKED_AT = 3 };
    line_reader line = {.decoder = text_decoder_of_descriptor(descriptor)};
    sit_status status = line.decoder ? SIT_OK : out_of_memory(error);
    bool found = true;
    for (int i = 0; i < LINES_LOOKED_AT && status == SIT_OK && !*fens; i++) {
        status = next_line(&line, &found, error);
        *fens = status == SIT_OK && found && starts_with_board(line.text);
        if (!found || strpbrk(line.text, "[{@"))
            break;
    }
    text_decoder_free(line.decoder);
    return status;
}

/* The descriptor can seek. */
static sit_status add_seekable(position_sources *sources, const char *name, int descriptor,
                               sit_error *error) {
    off_t start = lseek(descriptor, 0, SEEK_CUR);
    bool fens = false;
    uint64_t games_before = sources->demand.games;
    sit_status status = holds_fens(descriptor, &fens, error);
    if (status != SIT_OK)
        return status;
    lseek(descriptor, start, SEEK_SET);
    status = fens ? add_lines(sources, name, descriptor, error)
                  : add_games(sources, name, descriptor, error);
    return status == SIT_OK && sources->demand.games == games_before
               ? sit_fail(error, SIT_BAD_INPUT, "it holds no Sittuyin position or game")
               : status;
}

/* Its start is read twice, so what comes down a pipe is kept in a file. */
static sit_status add_pipe(position_sources *sources, const char *name, int descriptor,
                           sit_error *error) {
    FILE *copy = tmpfile();
    char bytes[1 << 16];
    ssize_t count = -1;
    while (copy && (count = read(descriptor, bytes, sizeof bytes)) > 0 &&
           fwrite(bytes, (size_t)count, 1, copy))
        continue;
    sit_status status = count || fflush(copy) || lseek(fileno(copy), 0, SEEK_SET)
                            ? sit_fail(error, SIT_SYSTEM, "cannot read it: %s", strerror(errno))
                            : add_seekable(sources, name, fileno(copy), error);
    if (copy)
        fclose(copy);
    return status;
}

sit_status sources_add(position_sources *sources, const char *value, sit_error *error) {
    if (sources_is_fen(value))
        return add_fen(sources, value, "", error);
    bool is_input = strcmp(value, "-") == 0;
    const char *name = is_input ? "standard input" : value;
    int descriptor = is_input ? STDIN_FILENO : sit_disk_open(value, O_RDONLY, 0);
    if (descriptor < 0)
        return sit_fail(error, sit_is_shortage(errno) ? SIT_SYSTEM : SIT_BAD_INPUT,
                        "--from takes a FEN or a file, and cannot open %s: %s", value,
                        strerror(errno));
    sit_error cause;
    sit_status status = lseek(descriptor, 0, SEEK_CUR) < 0
                            ? add_pipe(sources, name, descriptor, &cause)
                            : add_seekable(sources, name, descriptor, &cause);
    if (!is_input)
        close(descriptor);
    return status == SIT_OK ? SIT_OK : sit_fail(error, status, "%s: %s", name, cause.message);
}
