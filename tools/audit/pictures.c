#include "tools/audit/pictures.h"

#include "core/fen.h"
#include "core/text.h"
#include "tools/audit/words.h"

#include <math.h>

/* A square is 100 units, as the men are. A Sittuyin board is plain but for its two diagonals. */
void audit_draw_board(FILE *out, const char *fen) {
    sit_state state;
    if (sit_fen_parse(fen, sit_rules_builtin("unlimited"), &state, NULL) != SIT_OK)
        return;
    fprintf(out,
            "<svg class=board viewBox='-46 -6 852 856' role=img aria-label='%s'>"
            "<rect width=800 height=800 /><path d='M0 0 800 800M800 0 0 800",
            fen);
    for (int line = 100; line < 800; line += 100)
        fprintf(out, "M%d 0v800M0 %dh800", line, line);
    fputs("'/><text y=842 x='50 150 250 350 450 550 650 750'>abcdefgh</text>"
          "<text x='-26 -26 -26 -26 -26 -26 -26 -26' y='762 662 562 462 362 262 162 62'>"
          "12345678</text>",
          out);
    for (sit_bitboard men = sit_occupied(&state.position); men;) {
        int square = sit_pop(&men);
        fprintf(out, "<use href=#%c class=%s x=%d y=%d />",
                SIT_PIECE_LETTERS[sit_piece_at(&state.position, square)],
                sit_color_name(sit_color_at(&state.position, square)), square % 8 * 100,
                700 - square / 8 * 100);
    }
    fputs("</svg>\n", out);
}

/* Across, a chart is measured in percent, and down in pixels. So it fits any screen while its
 * labels keep their size. Those of the scale stand in the margin that the style leaves. */
enum { HEIGHT = 250, TOP = 44, BOTTOM = 204, MOST_TICKS = 10 };

/* Heights are logarithmic, as the tail is what matters and is a millionth of the peak. */
typedef struct {
    int bars;
    int decades;
} scale;

static double x_of(scale at, double moves) { return 100 * moves / at.bars; }

static double y_of(scale at, double positions) {
    const double below_one = 0.3;
    return BOTTOM - (BOTTOM - TOP) * (log10(positions) + below_one) / (at.decades + below_one);
}

static void draw_axes(FILE *out, scale at) {
    static const char *const powers[] = {"1", "100", "10k", "1M", "100M", "10G", "1T"};
    for (int decade = 0; decade <= at.decades; decade++) {
        double y = y_of(at, pow(10, decade));
        fprintf(out, "<line class=grid x2=100%% y1=%.1f y2=%.1f />", y, y);
        if (decade % 2 == 0 && (size_t)decade / 2 < sizeof powers / sizeof *powers)
            fprintf(out, "<text class=end x=-6 y=%.1f>%s</text>", y + 4, powers[decade / 2]);
    }
    int every = 1;
    for (int i = 0; at.bars > MOST_TICKS * every; i++)
        every = i % 3 == 1 ? every * 5 / 2 : every * 2;
    for (int moves = 0; moves < at.bars; moves += every)
        fprintf(out, "<text x=%.2f%% y=%d>%d</text>", x_of(at, moves + 0.5), BOTTOM + 17, moves);
    fprintf(out, "<text class=start x=-40 y=%d>positions</text>", TOP - 10);
    fprintf(out, "<text x=50%% dx=-20 y=%d>moves to mate, from the start of the count</text>",
            HEIGHT - 8);
}

static void draw_limit(FILE *out, scale at, int moves, const char *name, int y) {
    double x = x_of(at, moves + 1);
    fprintf(out, "<line class=limit x1=%.2f%% x2=%.2f%% y1=%d y2=%d />", x, x, y - 12, BOTTOM);
    bool leftwards = x > 50;
    fprintf(out, "<text class='limit %s' x=%.2f%% dx=%d y=%d>%s: %s</text>",
            leftwards ? "end" : "start", x, leftwards ? -6 : 6, y, name,
            phrase_counted(moves, "move").text);
}

static void draw_bars(FILE *out, scale at, const json_t *histogram, int in_time, bool quiet) {
    const json_t *bar = NULL;
    EACH_ITEM (bar, histogram) {
        int moves = (int)bar_number;
        json_int_t positions = json_integer_value(bar);
        if (!positions)
            continue;
        double y = y_of(at, (double)positions);
        fprintf(out,
                "<rect class=%s%s x=%.2f%% y=%.1f width=%.2f%% height=%.1f><title>%s: "
                "%s</title></rect>",
                moves > in_time ? "late" : "timely", quiet ? "" : " opacity=.35",
                x_of(at, moves + 0.1), y, x_of(at, 0.8), BOTTOM - y,
                phrase_counted(moves, "move").text,
                phrase_counted(positions, quiet ? "quiet position" : "position").text);
    }
}

void audit_draw_histogram(FILE *out, const json_t *ending, int move_rule_moves) {
    const json_t *histogram = field(ending, "histogram");
    int lengths = (int)json_array_size(histogram);
    int limit = (int)field_number(ending, "limit_moves");
    scale at = {.bars = 2 + (lengths > limit ? lengths : limit + 1), .decades = 1};
    const json_t *bar = NULL;
    EACH_ITEM (bar, histogram)
        while (json_number_value(bar) > pow(10, at.decades))
            at.decades++;
    fprintf(out, "<svg class=chart height=%d role=img aria-label='Mate lengths in %s'>", HEIGHT,
            field_text(ending, "material"));
    draw_axes(out, at);
    int in_time = limit ? limit : lengths;
    draw_bars(out, at, histogram, in_time, false);
    draw_bars(out, at, field(ending, "quiet.histogram"), in_time, true);
    if (limit)
        draw_limit(out, at, limit, "limit", TOP - 28);
    if (move_rule_moves && move_rule_moves < in_time)
        draw_limit(out, at, move_rule_moves, "move rule", TOP - 10);
    fputs("</svg>\n", out);
}
