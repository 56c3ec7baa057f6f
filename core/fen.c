#include "core/fen.h"

#include "core/text.h"

#include <stdio.h>
#include <string.h>

/* A stretch of the input. Fields end at a separator, and all of them at a semicolon. */
typedef struct {
    const char *text;
    size_t length;
} field;

static field field_at(const char *text) {
    while (sit_separator_bytes(text))
        text += sit_separator_bytes(text);
    size_t length = 0;
    while (text[length] && text[length] != ';' && !sit_separator_bytes(text + length))
        length++;
    return (field){text, length};
}

static field field_after(field before) { return field_at(before.text + before.length); }

static bool field_is(field it, const char *lower_case) {
    size_t at = 0;
    while (at < it.length && sit_lower(it.text[at]) == lower_case[at])
        at++;
    return at == it.length && !lower_case[at];
}

static sit_status refuse(sit_error *error, const char *cause, field it) {
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(error, SIT_BAD_INPUT, "%s, not '%s'", cause,
                    sit_excerpt(it.text, it.length, excerpt));
}

static sit_status read_hands(field pocket, sit_material *hands, sit_error *error) {
    size_t start = pocket.text[0] == '/';
    size_t end = pocket.length;
    if (pocket.text[start] == '[' && pocket.text[end - 1] == ']') {
        start++;
        end--;
    }
    for (size_t i = start; i < end; i++) {
        sit_piece piece = sit_piece_of_letter(pocket.text[i]);
        if (!start || piece >= SIT_PAWN)
            return refuse(error, "a pocket holds the letters KRNSF in brackets", pocket);
        uint8_t *men = &hands->men[sit_is_upper(pocket.text[i]) ? SIT_WHITE : SIT_BLACK][piece];
        if (++*men > sit_most_men(piece))
            return sit_fail(error, SIT_BAD_INPUT, "a hand holds too many %ss",
                            sit_piece_name(piece));
    }
    return SIT_OK;
}

/* `pocket` is whatever follows the first rank: nothing, or brackets, or a ninth "rank". Men in it
 * are refused if `hands` is NULL. */
static sit_status read_pocket(field pocket, sit_material *hands, sit_error *error) {
    static const char *const empty[] = {"", "[]", "[-]", "/", "/-", "/[]", "/[-]"};
    for (size_t i = 0; i < sizeof empty / sizeof *empty; i++)
        if (field_is(pocket, empty[i]))
            return SIT_OK;
    bool men = false;
    for (size_t i = 1; i < pocket.length; i++) {
        if (pocket.text[0] == '/' && (sit_is_digit(pocket.text[i]) || pocket.text[i] == '/'))
            return sit_fail(error, SIT_BAD_INPUT, "the board has more than 8 ranks");
        men |= sit_piece_of_letter(pocket.text[i]) != SIT_PIECE_KINDS;
    }
    if (men && hands)
        return read_hands(pocket, hands, error);
    if (men)
        return sit_fail(error, SIT_BAD_INPUT,
                        "there are men in hand, and tables begin only after the set-up phase");
    return refuse(error, "an empty pocket is written []", pocket);
}

static sit_status read_rank(field *rest, int rank, sit_position *position, sit_error *error) {
    const char *at = rest->text;
    const char *end = at + rest->length;
    int file = 0;
    for (; at < end && *at != '/' && *at != '['; at++) {
        sit_piece piece = sit_piece_of_letter(*at);
        if (*at >= '1' && *at <= '9') {
            file += *at - '0';
            continue;
        }
        if (piece == SIT_PIECE_KINDS)
            return refuse(error, "the board takes the letters KRNSFP and the digits 1 to 8",
                          (field){at, sit_character_at(at).bytes});
        if (file < 8)
            sit_put(position, sit_is_upper(*at) ? SIT_WHITE : SIT_BLACK, piece, 8 * rank + file);
        file++;
        if (piece == SIT_PROMOTED && at[1] == '~')
            at++;
    }
    if (file != 8)
        return sit_fail(error, SIT_BAD_INPUT, "rank %d has %d squares, not 8", rank + 1, file);
    *rest = (field){at, (size_t)(end - at)};
    return SIT_OK;
}

static sit_status read_board(field rest, sit_position *position, sit_material *hands,
                             sit_error *error) {
    if (!memchr(rest.text, '/', rest.length))
        return refuse(error, "it must begin with a board of 8 ranks with '/' between", rest);
    for (int rank = 7;; rank--) {
        if (read_rank(&rest, rank, position, error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (!rank)
            return read_pocket(rest, hands, error);
        if (rest.length < 2 || *rest.text != '/' || rest.text[1] == '[')
            return sit_fail(error, SIT_BAD_INPUT, "the board has %d ranks, not 8", 8 - rank);
        rest = (field){rest.text + 1, rest.length - 1};
    }
}

/* Whether the fields are over: at the end of the text, or at EPD operations. Those end in a
 * semicolon, which people leave off the commonest ones. */
static bool fields_end(field it) {
    static const char *const opcodes[] = {"am", "bm", "ce", "dm", "id", "pv", "c0", "hmvc", "fmvn"};
    if (!it.length)
        return true;
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++)
        if (field_is(it, opcodes[i]))
            return true;
    char first = sit_lower(*it.text);
    return first >= 'a' && first <= 'z' && it.length > 1 && strchr(it.text, ';') &&
           !field_is(it, "moves") && !field_is(field_after(it), "-");
}

/* Reads a number and steps past it. A missing field or a dash leaves `value` as it is. */
static sit_status read_number(field *it, const char *name, int *value, sit_error *error) {
    if (fields_end(*it) || field_is(*it, "moves"))
        return SIT_OK;
    if (!field_is(*it, "-")) {
        int number = 0;
        size_t at = 0;
        for (; at < it->length && sit_is_digit(it->text[at]) && number <= SIT_MAX_CLOCK; at++)
            number = 10 * number + (it->text[at] - '0');
        if (at < it->length || number > SIT_MAX_CLOCK) {
            char cause[128];
            snprintf(cause, sizeof cause, "%s is a number from 0 to %d", name, SIT_MAX_CLOCK);
            return refuse(error, cause, *it);
        }
        *value = number;
    }
    *it = field_after(*it);
    return SIT_OK;
}

/* EPD has no clock fields, and carries the two numbers as operations. */
static sit_status read_operations(const char *text, int *clock, int *fullmove, sit_error *error) {
    for (bool starts = true, quoted = false; *text; text++) {
        if (starts) {
            field opcode = field_at(text);
            field operand = field_after(opcode);
            if (field_is(opcode, "hmvc") && read_number(&operand, "hmvc", clock, error) != SIT_OK)
                return SIT_BAD_INPUT;
            if (field_is(opcode, "fmvn") &&
                read_number(&operand, "fmvn", fullmove, error) != SIT_OK)
                return SIT_BAD_INPUT;
        }
        quoted ^= *text == '"';
        starts = *text == ';' && !quoted;
    }
    return SIT_OK;
}

/* Everything after the side to move. */
static sit_status read_clocks(field it, sit_state *state, sit_error *error) {
    int limit = 0;
    int clock = 0;
    int fullmove = 1;
    /* SjaakII leaves out fields 3 and 4. */
    if (!fields_end(it) && !sit_is_digit(*it.text) && !field_is(it, "moves")) {
        if (!field_is(it, "-"))
            return refuse(error, "there is no castling, so field 3 is '-'", it);
        it = field_after(it);
        if (read_number(&it, "there is no en passant: field 4, the count's limit,", &limit, error))
            return SIT_BAD_INPUT;
    }
    if (read_number(&it, limit ? "the count" : "the halfmove clock", &clock, error) ||
        read_number(&it, "the move number", &fullmove, error))
        return SIT_BAD_INPUT;
    if (field_is(it, "moves"))
        return sit_fail(error, SIT_BAD_INPUT, "moves must be given apart from the FEN");
    if (!fields_end(it))
        return refuse(error, "only EPD operations may follow the move number", it);
    int operation_clock = limit ? -1 : clock;
    if (read_operations(it.text, &operation_clock, &fullmove, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (limit)
        state->clocks = sit_clocks_counting(limit, clock);
    if (operation_clock >= 0)
        sit_clocks_set_halfmove(&state->clocks, operation_clock);
    state->fullmove = fullmove ? fullmove : 1;
    return SIT_OK;
}

static sit_status read_fields(const char *given, sit_state *state, sit_material *hands,
                              sit_error *error) {
    char text[SIT_MAX_FEN_INPUT_BYTES + 1];
    size_t length = strnlen(given, SIT_MAX_FEN_INPUT_BYTES + 1);
    if (length > SIT_MAX_FEN_INPUT_BYTES || !sit_plain_text(given, length, text, sizeof text))
        return sit_fail(error, SIT_BAD_INPUT, "it is longer than %d bytes",
                        SIT_MAX_FEN_INPUT_BYTES);
    field it = field_at(text);
    if (!*it.text)
        return sit_fail(error, SIT_BAD_INPUT, "it is empty");
    if (read_board(it, &state->position, hands, error) != SIT_OK)
        return SIT_BAD_INPUT;
    it = field_after(it);
    if (*it.text == '[') {
        if (read_pocket(it, hands, error) != SIT_OK)
            return SIT_BAD_INPUT;
        it = field_after(it);
    }
    if (field_is(it, "w") || field_is(it, "b")) {
        state->position.to_move = field_is(it, "w") ? SIT_WHITE : SIT_BLACK;
        it = field_after(it);
    } else if (it.length) {
        return refuse(error, "the side to move is 'w' or 'b'", it);
    }
    return read_clocks(it, state, error);
}

sit_status sit_fen_read_unchecked(const char *text, sit_state *state, sit_material *hands,
                                  sit_error *error) {
    sit_error cause;
    if (read_fields(text, state, hands, &cause) != SIT_OK)
        return sit_fail(error, SIT_BAD_INPUT, "bad FEN: %s", cause.message);
    return SIT_OK;
}

sit_status sit_fen_parse(const char *text, const sit_rules *rules, sit_state *state,
                         sit_error *error) {
    sit_state read = {0};
    sit_error cause;
    if (sit_fen_read_unchecked(text, &read, NULL, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (sit_position_check(&read.position, &cause) != SIT_OK ||
        sit_clocks_check(&read.clocks, rules, &read.position, &cause) != SIT_OK)
        return sit_fail(error, SIT_BAD_INPUT, "illegal position: %s", cause.message);
    read.position = sit_position_under(rules, read.position);
    sit_clocks_settle(&read.clocks, rules, &read.position);
    *state = read;
    return SIT_OK;
}

bool sit_fen_is_blank(const char *text) { return !*sit_skip_blanks(text); }

static char *write_rank(const sit_position *position, int rank, char *at) {
    int next = 8 * rank;
    for (sit_bitboard men = sit_occupied(position) & SIT_RANK_1 << next; men;) {
        int square = sit_pop(&men);
        if (square > next)
            *at++ = (char)('0' + square - next);
        char letter = SIT_PIECE_LETTERS[sit_piece_at(position, square)];
        *at++ = (char)(sit_color_at(position, square) == SIT_BLACK ? sit_lower(letter) : letter);
        next = square + 1;
    }
    if (next < 8 * rank + 8)
        *at++ = (char)('0' + 8 * rank + 8 - next);
    return at;
}

char *sit_fen_write(const sit_state *state, char fen[SIT_FEN_BYTES]) {
    char *at = fen;
    for (int rank = 7; rank >= 0; rank--) {
        at = write_rank(&state->position, rank, at);
        if (rank)
            *at++ = '/';
    }
    const sit_clocks *clocks = &state->clocks;
    for (const char *text = state->position.to_move == SIT_WHITE ? "[] w - " : "[] b - "; *text;)
        *at++ = *text++;
    int plies = clocks->halfmove_unknown ? 0 : clocks->halfmove;
    if (clocks->count_limit_plies) {
        at = sit_write_number(at, clocks->count_limit_plies);
        plies = clocks->count_plies;
    } else {
        *at++ = '-';
    }
    *at++ = ' ';
    at = sit_write_number(at, plies);
    *at++ = ' ';
    *sit_write_number(at, state->fullmove) = '\0';
    return fen;
}

char *sit_fen_write_position(const sit_position *position, char fen[SIT_FEN_BYTES]) {
    const sit_state state = {.position = *position, .fullmove = 1};
    return sit_fen_write(&state, fen);
}
