#include "core/notation.h"

#include "core/movetext.h"
#include "core/text.h"

#include <string.h>

/* Longer than any move with all its marks. */
#define MAX_MOVE_INPUT_BYTES 15

static char file_letter(int square) { return (char)('a' + square % 8); }
static char rank_digit(int square) { return (char)('1' + square / 8); }

static char *write_square(char *at, int square) {
    *at++ = file_letter(square);
    *at++ = rank_digit(square);
    return at;
}

char *sit_move_uci(sit_move move, char text[SIT_MOVE_TEXT_BYTES]) {
    char *at = write_square(write_square(text, move.from), move.to);
    if (move.promotes)
        *at++ = sit_lower(SIT_PIECE_LETTERS[SIT_PROMOTED]);
    *at = '\0';
    return text;
}

/* What tells a man from its twin, if that can go to the same square. No side has three. */
static char *write_origin(char *at, const sit_position *position, sit_piece piece, sit_move move) {
    sit_color mover = position->to_move;
    sit_bitboard twin = sit_men(position, mover, piece) & ~sit_bit(move.from) &
                        sit_attack_sources(mover, piece, move.to, sit_occupied(position));
    if (!twin || !sit_is_legal(position, (sit_move){(uint8_t)sit_first(twin), move.to, false}))
        return at;
    if (sit_first(twin) % 8 == move.from % 8)
        *at++ = rank_digit(move.from);
    else
        *at++ = file_letter(move.from);
    return at;
}

char *sit_move_san(const sit_position *position, sit_move move, char text[SIT_MOVE_TEXT_BYTES]) {
    sit_piece piece = sit_piece_at(position, move.from);
    bool capture = sit_is_capture(position, move);
    char *at = text;
    if (piece != SIT_PAWN) {
        *at++ = SIT_PIECE_LETTERS[piece];
        at = write_origin(at, position, piece, move);
    } else if (capture) {
        *at++ = file_letter(move.from);
    } else if (move.promotes && move.from != move.to) {
        at = write_square(at, move.from);
    }
    if (capture)
        *at++ = 'x';
    at = write_square(at, move.to);
    if (move.promotes) {
        *at++ = '=';
        *at++ = SIT_PIECE_LETTERS[SIT_PROMOTED];
    }
    sit_position after = *position;
    sit_play(&after, move);
    if (sit_in_check(&after))
        *at++ = sit_has_legal_move(&after) ? '+' : '#';
    *at = '\0';
    return text;
}

/* What a move's text says: [man][file][rank][x] square [=F]. */
typedef struct {
    sit_piece piece; /* SIT_PIECE_KINDS if no letter names one */
    int file;        /* of the origin, or -1 */
    int rank;
    int to;
    bool captures;
    bool promotes;
} move_pattern;

static bool is_file(char c) { return c >= 'a' && c <= 'h'; }
static bool is_rank(char c) { return c >= '1' && c <= '8'; }

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

/* Reads all but the man's letter, in lower case, from the end backwards. */
static bool read_pattern(const char *text, sit_piece piece, move_pattern *pattern) {
    const char *end = text + strlen(text);
    *pattern = (move_pattern){.piece = piece, .file = -1, .rank = -1};
    /* XBoard has written "=." for a general whose letter it did not know. */
    if (end > text && (sit_piece_of_letter(end[-1]) == SIT_PROMOTED || ends_with(text, "=."))) {
        pattern->promotes = true;
        end -= end - text > 1 && end[-2] == '=' ? 2 : 1;
    }
    if (end - text < 2 || !is_file(end[-2]) || !is_rank(end[-1]))
        return false;
    pattern->to = end[-2] - 'a' + 8 * (end[-1] - '1');
    end -= 2;
    if (end > text && strchr("x:-", end[-1]))
        pattern->captures = *--end != '-';
    if (end > text && is_rank(end[-1]))
        pattern->rank = *--end - '1';
    if (end > text && is_file(end[-1]))
        pattern->file = *--end - 'a';
    return end == text;
}

static bool pattern_fits(const move_pattern *pattern, const sit_position *position, sit_move move) {
    bool capture = sit_is_capture(position, move);
    /* Older programs write a promotion in place as a capture of its own square. */
    bool may_say_capture = capture || move.from == move.to;
    if (move.to != pattern->to || move.promotes != pattern->promotes ||
        (pattern->captures && !may_say_capture) ||
        (pattern->file >= 0 && move.from % 8 != pattern->file) ||
        (pattern->rank >= 0 && move.from / 8 != pattern->rank))
        return false;
    sit_piece piece = sit_piece_at(position, move.from);
    if (pattern->piece != SIT_PIECE_KINDS)
        return piece == pattern->piece;
    if (pattern->file >= 0 && pattern->rank >= 0)
        return true;
    return piece == SIT_PAWN && (!capture || pattern->captures || pattern->file >= 0);
}

/* The ways to read a move; returns how many. B, E, F and G are both files and men. In SAN's and
 * UCI's own spelling letter case tells which, and in any other both readings are tried. */
static int read_patterns(const char *text, size_t length, move_pattern patterns[2]) {
    char lower[MAX_MOVE_INPUT_BYTES + 1] = {0};
    while (length && strchr("+#!?", text[length - 1]))
        length--;
    if (!length || length > MAX_MOVE_INPUT_BYTES)
        return 0;
    bool shouted = false;
    for (size_t i = 0; i < length; i++) {
        lower[i] = sit_lower(text[i]);
        shouted |= i && i < length - 1 && sit_is_upper(text[i]);
    }
    sit_piece piece = sit_piece_of_letter(*text);
    bool as_file = read_pattern(lower, SIT_PIECE_KINDS, &patterns[0]);
    bool as_man = piece != SIT_PIECE_KINDS && read_pattern(lower + 1, piece, &patterns[as_file]);
    if (as_file && as_man && !shouted) {
        if (sit_is_upper(*text)) {
            patterns[0] = patterns[1];
            return 1;
        }
        if (patterns[0].captures || patterns[0].rank >= 0)
            return 1;
    }
    return as_file + as_man;
}

sit_status sit_move_parse_word(const sit_position *position, const char *text, size_t length,
                               sit_move *move, sit_error *error) {
    char excerpt[SIT_EXCERPT_BYTES];
    sit_excerpt(text, length, excerpt);
    char plain[SIT_PLAIN_MOVE_BYTES];
    if (strchr(sit_plain_move(text, length, plain), '@'))
        return sit_fail(error, SIT_BAD_INPUT, "illegal move '%s': there are no men in hand",
                        excerpt);
    move_pattern patterns[2];
    int readings = read_patterns(plain, strlen(plain), patterns);
    if (!readings)
        return sit_fail(error, SIT_BAD_INPUT,
                        "'%s' is not a move in UCI (a1a8, e5f6f) or SAN (Ra8, e5f6=F)", excerpt);
    sit_move_list list;
    int fits = 0;
    sit_legal_moves(position, &list);
    for (int i = 0; i < list.count; i++)
        if (pattern_fits(&patterns[0], position, list.moves[i]) ||
            (readings > 1 && pattern_fits(&patterns[1], position, list.moves[i])))
            list.moves[fits++] = list.moves[i];
    if (!fits)
        return sit_fail(error, SIT_BAD_INPUT, "illegal move '%s' for %s", excerpt,
                        sit_color_name(position->to_move));
    if (fits > 1) {
        char first[SIT_MOVE_TEXT_BYTES];
        char second[SIT_MOVE_TEXT_BYTES];
        return sit_fail(error, SIT_BAD_INPUT, "ambiguous move '%s': it may be %s or %s", excerpt,
                        sit_move_san(position, list.moves[0], first),
                        sit_move_san(position, list.moves[1], second));
    }
    *move = list.moves[0];
    return SIT_OK;
}

sit_status sit_move_parse(const sit_position *position, const char *text, sit_move *move,
                          sit_error *error) {
    sit_token word = sit_token_at(text);
    bool alone = sit_token_after(word).kind == SIT_TOKEN_END;
    return sit_move_parse_word(position, word.text, alone ? word.length : strlen(word.text), move,
                               error);
}

sit_status sit_move_parse_next(const sit_position *position, const char **text, sit_move *move,
                               bool *found, sit_error *error) {
    int depth = 0;
    for (sit_token token = sit_token_at(*text);; token = sit_token_after(token)) {
        if (sit_token_nest(token, &depth, error) != SIT_OK)
            return SIT_BAD_INPUT;
        if (token.kind == SIT_TOKEN_TAG)
            return sit_fail(error, SIT_BAD_INPUT,
                            "a list of moves has no tags; 'sitb review' reads whole games");
        bool is_move = token.kind == SIT_TOKEN_MOVE && !depth;
        if (is_move && sit_move_parse_word(position, token.text, token.length, move, error))
            return SIT_BAD_INPUT;
        if (is_move || token.kind == SIT_TOKEN_END) {
            *found = is_move;
            *text = token.text + token.length;
            return SIT_OK;
        }
    }
}
