/* The solver's inner loops. The files in gen/kernels are built once for each instruction set, and
 * every build gives the same results. */
#ifndef SIT_GEN_KERNELS_KERNELS_H
#define SIT_GEN_KERNELS_KERNELS_H

#include "gen/kernels/geometry.h"
#include "gen/kernels/part_kernels.h"
#include "tables/codec/decoder.h"
#include "tables/index/rearrange.h"

/* A chunk's share of a set of positions. */
typedef struct {
    const uint64_t *words; /* 64 for each slice, but anything at all where `rows` has none */
    const uint64_t *rows;  /* for each slice, at least its rows that are not empty; NULL for none */
} sit_chunk_set;

/* A set in a chunk, and where each of the mover's king's moves leads from there. */
typedef struct {
    sit_chunk_set own, after[8];
} sit_surroundings;

/* One slice's share of a ply. */
typedef struct {
    const sit_geometry *geometry;
    sit_color mover;
    uint32_t chunk;
    uint32_t slice;
    const sit_surroundings *set;
    uint64_t *open; /* this slice's undecided positions */
    uint64_t rows;  /* the rows to look at, which is rounded up to whole lines of eight */
} sit_slice_work;

/* A layer holds a mate's distance in the attacker's moves, as a byte, or else that there is none in
 * any layer, or none in this one. */
enum { SIT_NEVER_MATE = UINT8_MAX - 1, SIT_NO_MATE = UINT8_MAX };

enum { SIT_LIST_SLACK = 8 };

/* One slice's share of a layer: see gen/solve/layers.h. */
typedef struct {
    const sit_geometry *geometry;
    uint32_t chunk;
    uint32_t slice;
    int layer;
    const uint8_t *other; /* the layer before, with the other side to move, for a whole table */
    /* For each of its slices, the rows that differ from the layer before it. NULL for all. */
    const uint64_t *changed;
    uint64_t *open; /* the rows to look at; those that are found final leave it */
} sit_layer_work;

static inline size_t sit_layer_slice_bytes(const sit_geometry *geometry) {
    return 64 * (size_t)sit_slice_rows(&geometry->layout);
}

/* One man taking another, across a chunk. */
typedef struct {
    int capturer; /* an axis, or -1 for the king */
    int victim;
    int king_target;
    /* The worth of the capture. It lacks the capturer's axis, and the victim's is the square where
     * the capturer lands; for the king it lacks the victim's. */
    const sit_score *view;
} sit_capture;

/* The positions of a slice, sorted by score. */
typedef struct {
    int count;
    uint16_t slot_after[SIT_SCORE_TOP + 1]; /* one more than a score's slot; all 0 between uses */
    sit_score score[64 * 64];
    uint64_t rows[64 * 64];
    uint64_t set[64 * 64][64];
} sit_sorted_slice;

/* What a file holds that leaves its signs to the results. */
typedef enum {
    SIT_PLIES_OF_WINS,     /* DTZ */
    SIT_MOVES_OF_WINS,     /* DTM, which a cursed result lacks */
    SIT_MOVES_OF_ALL_MATES /* DTM under a move rule, which a cursed result may have */
} sit_lengths;

static inline sit_lengths sit_lengths_of(const sit_rules *rules, sit_metric metric) {
    if (metric == SIT_DTZ)
        return SIT_PLIES_OF_WINS;
    return rules->move_rule_plies ? SIT_MOVES_OF_ALL_MATES : SIT_MOVES_OF_WINS;
}

/* How many scores there are of each kind but draws, and the least and greatest of two kinds. */
typedef struct {
    uint32_t lost, blessed, cursed, won;
    sit_score losses[2], wins[2];
} sit_score_tally;

/* One slice's share of a search of one ply. */
typedef struct {
    const sit_layout *layout;
    sit_color mover;
    /* What it is worth to reach each position of this chunk, and then of those of the king's moves.
     */
    const sit_score *const *worth;
    int chunks;
    int move_rule_plies; /* for DTZ; else 0 */
    bool drawn;          /* by material */
    uint32_t slice;
    sit_slice at;
    uint64_t legal[64];
    uint64_t unchecked[64]; /* where the mover is not in check */
} sit_ply;

typedef struct {
    const char *name;

    /* The operator: of the open positions, find those with (`find_wins`) or without (`find_losses`)
     * a quiet move into the set. They leave `open` and go to `found`, whose other rows are left
     * undefined. Returns the rows that have any; `*still_open` gets the rows looked at that stay
     * open. */
    uint64_t (*find_wins)(const sit_slice_work *work, uint64_t found[64], uint64_t *still_open);
    uint64_t (*find_losses)(const sit_slice_work *work, uint64_t found[64], uint64_t *still_open);
    /* For each slice of a chunk, the rows with a quiet move into one of the set's rows. */
    void (*rows_reaching)(const sit_geometry *geometry, sit_color mover, uint32_t chunk,
                          const sit_surroundings *set, uint64_t *rows);
    /* Copies the given rows of a set, one after the other, and returns how many bits they have. */
    uint64_t (*pack)(const uint64_t set[64], uint64_t rows, uint64_t *packed);
    /* The reverse. It `adds` to the set, or else makes it afresh. */
    void (*unpack)(const uint64_t *packed, uint64_t rows, bool adds, uint64_t set[64]);
    /* Lists the positions in those rows, and counts them. It writes up to SIT_LIST_SLACK more. */
    size_t (*list)(const uint64_t set[64], uint64_t rows, uint16_t *places);

    /* A layer for one slice. Each returns the rows in which it found a shorter mate. `attack`
     * lowers `own`, and gives those of the new mates that are longer than the layer in `delays`,
     * and their rows. `defend` leaves its rows in `next`, none below `least_possible`. */
    uint64_t (*attack)(const sit_layer_work *work, uint8_t *own, uint64_t *delay_rows,
                       uint64_t delays[64]);
    uint64_t (*defend)(const sit_layer_work *work, const uint8_t *least_possible,
                       const uint8_t *own, uint8_t *next);
    /* The lone king's positions with a mate of over `moves`. Returns the rows that have any. */
    uint64_t (*longer)(const uint8_t *own, int rows, int moves, uint64_t set[64]);

    /* Sets a slice's scores to the best of the captures, or none, from `first_row` on. Those of
     * illegal positions may be anything. */
    void (*best_capture)(const sit_layout *layout, const sit_slice *at, uint32_t slice,
                         const sit_capture *captures, int count, int first_row, sit_score *best);
    /* The rest take counts that are whole rows. */
    void (*raise)(sit_score *best, const sit_score *other, size_t count);
    /* Gives `score` to the positions outside the set. */
    void (*fill_outside)(sit_score *slice, const uint64_t *set, int rows, sit_score score);
    /* Gives `score` to the positions of a packed set. */
    void (*paint)(sit_score *slice, uint64_t rows, const uint64_t *packed, sit_score score);
    /* sit_score_of_exit(), in place; here any count will do. */
    void (*to_exits)(sit_score *slice, size_t count, sit_metric metric, int longest_win_plies);
    /* Sorts the positions of `set` that are not drawn. */
    void (*sort)(const sit_score *slice, const uint64_t *set, uint64_t rows,
                 sit_sorted_slice *sorted);
    /* Turns solved scores into the bounds that a file of `metric` must keep. `captures` is NULL if
     * the file leaves none. A distance above `longest_plies` is cursed. */
    void (*to_bounds)(const sit_score *solved, const sit_score *captures, size_t count,
                      sit_metric metric, int longest_plies, sit_score *bounds);

    /* Turns the bounds of DTM into those of a file that leaves results, in place. */
    void (*to_lengths)(sit_score *bounds, size_t count, sit_lengths lengths);
    /* Turns stored scores into exact ones. `results` is what WDL stores, or NULL if the file has
     * its own signs. */
    void (*restore)(sit_score *stored, const sit_score *results, const sit_score *captures,
                    size_t count, sit_lengths lengths);
    /* Turns the results in some kept rows into exact scores, by their slice's stored lengths. */
    void (*sign_rows)(uint64_t rows, const sit_score *stored, sit_lengths lengths, sit_score *kept);
    /* Takes whole rows, and at most a slice. */
    sit_score_tally (*tally)(const sit_score *rows, size_t count);
    /* A slice's scores, from its quiet moves and the best of its other ones. */
    void (*search_ply)(const sit_ply *ply, const sit_score *exits, sit_score *found);

    /* Fills the slots of the visit's slice. */
    void (*list_neighbours)(const sit_part_visit *visit, const sit_neighbour_slices *neighbours);
    /* The operator for parts, as find_wins() and find_losses(). It returns the slices with any. */
    uint64_t (*find_part_wins)(sit_group_sweep *sweep);
    uint64_t (*find_part_losses)(sit_group_sweep *sweep);
    /* Marks the rows from which the visit's mover has a quiet move into its `rows`, if they are
     * among the `open_rows` for a king's move, and among the `piece_rows` for another. */
    void (*mark_before)(const sit_part_visit *visit, const uint64_t *open_rows,
                        const uint64_t *piece_rows, sit_marks marks);

    /* As attack() and defend(). The second has white's slice, and its rows that changed. */
    uint64_t (*attack_in_part)(const sit_part_visit *visit, const sit_part_layer *layer,
                               uint64_t *delay_rows, uint64_t delays[64]);
    uint64_t (*defend_in_part)(const sit_part_layer *layer, uint32_t slice, const uint8_t *white,
                               uint64_t changed);

    /* Takes in one zeroing move, which is legal at the places of `legal`. */
    void (*add_exit)(sit_slice_exits *exits, const uint64_t legal[64], sit_kept_rows after);
    /* Takes in a king's captures on a square. `legal` is of the places before it, and `safe` after.
     */
    void (*add_king_exit)(sit_slice_exits *exits, sit_color mover, int square,
                          const uint64_t legal[64], const uint64_t safe[64], sit_kept_rows after);
    /* Makes `best` the worth of the best exit, for WDL or a distance to mate, in the exits' rows.
     */
    void (*settle_exits)(sit_slice_exits *exits, sit_metric metric);

    /* In these rows of a slice, gives the legal positions a draw and the others none. */
    void (*draw_rows)(uint64_t rows, const uint64_t legal[64], sit_score *slice);
    /* Moves to the front of a slice those `among` its rows that have a legal position which is no
     * draw, with none for the illegal ones, and returns those rows. */
    uint64_t (*keep_rows)(sit_score *slice, uint64_t among, const uint64_t legal[64]);
    /* The reverse, into another slice. */
    void (*spread_rows)(uint64_t rows, const sit_score *kept, const uint64_t legal[64],
                        sit_score *slice);

    /* Whole rows of scores as bytes, or false if any does not fit; and the reverse. */
    bool (*narrow)(const sit_score *from, size_t count, sit_narrowing form, uint8_t *to);
    void (*widen)(const uint8_t *from, size_t count, sit_narrowing form, bool mirrored,
                  sit_score *to);
    /* For narrow scores: draw_rows(), keep_rows(), sit_rearrange_row(), and paint(), which counts
     * the positions too. The first and the last take skewed ones as well. */
    void (*draw_narrow_rows)(uint64_t rows, const uint64_t legal[64], uint8_t draw, uint8_t *slice);
    uint64_t (*keep_narrow_rows)(uint8_t *slice, uint64_t among, const uint64_t legal[64]);
    void (*turn_narrow_row)(const uint8_t *from, int symmetry, uint8_t *to);
    uint32_t (*paint_narrow)(uint8_t *slice, uint64_t rows, const uint64_t *packed, uint8_t score);
    /* Makes the columns of 64 rows into rows, `to_bytes` apart, for narrow or for wide scores. */
    void (*transpose_rows)(const uint8_t *const from[64], bool is_narrow, uint8_t *to,
                           size_t to_bytes);

    sit_transposer *transpose;
    sit_run_reader *read_run;
    const struct sit_encoder_build *encoder_build;

    /* Compresses sparse words, and returns the size. `squeezed` has room for nine bytes a word, in
     * both directions. */
    size_t (*squeeze)(const uint64_t *plain, size_t count, uint8_t *squeezed);
    void (*unsqueeze)(const uint8_t *squeezed, size_t count, uint64_t *plain);
} sit_kernels;

/* "avx512", "avx2" or "portable", in any letter case, or NULL for the best that this processor has.
 * Fails with SIT_BAD_INPUT for another name, or one that it lacks. */
sit_status sit_kernels_choose(const char *name, const sit_kernels **kernels, sit_error *error);

#endif
