#include "gen/jobs/sizes.h"

#include "core/part.h"
#include "gen/parts/from_whole.h"
#include "tables/index/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char ending[8];
    char rules[16];
    uint32_t kilobytes[SIT_METRICS]; /* 0 where it is not measured */
} measurement;

/* In the order of the endings' names. */
static const measurement measured[] = {
#include "measured_sizes.inc"
};

enum { DRAWN_CHUNK_BYTES = 20 };

/* For a metric that is measured under no rule set: its size beside DTM's. */
static const double share_of_dtm[SIT_METRICS] = {
    [SIT_WDL] = 0.15, [SIT_DTM] = 1, [SIT_DTZ] = 0.8, [SIT_DTR] = 1, [SIT_DTH] = 25};

/* Sizes beside the standard form's, which is the one that is listed. */
static const double share_when_smallest[SIT_METRICS] = {
    [SIT_WDL] = 0.72, [SIT_DTM] = 0.66, [SIT_DTZ] = 0.75, [SIT_DTR] = 0.66, [SIT_DTH] = 1};
static const double share_with_both_sides[SIT_METRICS] = {
    [SIT_WDL] = 1, [SIT_DTM] = 3.4, [SIT_DTZ] = 3.1, [SIT_DTR] = 3.4, [SIT_DTH] = 1};
/* With a pawn, one side of DTZ can be far smaller than the other. */
static const double safe_share_with_both_sides[SIT_METRICS] = {
    [SIT_WDL] = 1, [SIT_DTM] = 4.2, [SIT_DTZ] = 7, [SIT_DTR] = 4.2, [SIT_DTH] = 1};

double sit_possible_positions(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    double positions = 2.0 * layout.chunks;
    for (int axis = 0; axis < layout.axes; axis++)
        positions *= sit_count(sit_allowed_squares(layout.man[axis].color, layout.man[axis].piece));
    return positions;
}

static double stored_positions(sit_material material) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    return sit_possible_positions(material) / sit_layout_duplicates(&layout);
}

static int compare_ending(const void *name, const void *row) {
    return strcmp(name, ((const measurement *)row)->ending);
}

/* Other rules go by the built-in set that makes the file largest. 0 if nothing is listed. */
static sit_file_size from_list(const sit_rules *rules, sit_material material, sit_metric metric) {
    char name[SIT_MATERIAL_NAME_BYTES];
    const size_t count = sizeof measured / sizeof *measured;
    const measurement *row = bsearch(sit_material_name(material, name), measured, count,
                                     sizeof *measured, compare_ending);
    while (row && row > measured && compare_ending(name, row - 1) == 0)
        row--;
    double largest = 0;
    double largest_dtm = 0;
    for (; row && row < measured + count && compare_ending(name, row) == 0; row++) {
        const sit_rules *theirs = sit_rules_builtin(row->rules);
        double bytes = 1000.0 * row->kilobytes[metric];
        if (bytes > 0 && theirs && sit_rules_equal(rules, theirs))
            return (sit_file_size){bytes, 1.1 * bytes};
        largest = fmax(largest, bytes);
        largest_dtm = fmax(largest_dtm, 1000.0 * row->kilobytes[SIT_DTM]);
    }
    double bytes = largest > 0 ? largest : share_of_dtm[metric] * largest_dtm;
    /* A short move rule or count can make the results of both sides outgrow the distances of one.
     */
    return (sit_file_size){bytes, fmax(2 * bytes, 1.5 * largest_dtm)};
}

static sit_file_size standard_size(const sit_rules *rules, sit_material material,
                                   sit_metric metric);

/* An ending that is not listed takes as much for a position as the dearest that one capture leads
 * to. */
static sit_file_size from_captures(const sit_rules *rules, sit_material material,
                                   sit_metric metric) {
    sit_material successors[SIT_MAX_SUCCESSORS];
    double position_bytes = 0;
    for (int i = sit_material_successors(material, successors); i-- > 0;)
        if (sit_material_men(successors[i]) < sit_material_men(material))
            position_bytes =
                fmax(position_bytes, standard_size(rules, successors[i], metric).likely_bytes /
                                         stored_positions(successors[i]));
    double bytes = position_bytes * stored_positions(material);
    return (sit_file_size){bytes, 1.5 * bytes};
}

static sit_file_size standard_size(const sit_rules *rules, sit_material material,
                                   sit_metric metric) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    double drawn_bytes = (double)DRAWN_CHUNK_BYTES * layout.chunks;
    if (sit_rules_drawn_by_material(rules, material))
        return (sit_file_size){drawn_bytes, 4 * drawn_bytes};
    sit_file_size listed = from_list(rules, material, metric);
    return listed.likely_bytes > 0 ? listed : from_captures(rules, material, metric);
}

sit_file_size sit_file_size_of(const sit_rules *rules, sit_material material, sit_metric metric,
                               sit_form form) {
    sit_file_size size = standard_size(rules, material, metric);
    if (form == SIT_FORM_SMALLEST) {
        size.likely_bytes *= share_when_smallest[metric];
        /* One ending may gain only half as much as the average. */
        size.safe_bytes *= (1 + share_when_smallest[metric]) / 2;
    } else if (form == SIT_FORM_BOTH_SIDES) {
        size.likely_bytes *= share_with_both_sides[metric];
        size.safe_bytes *= safe_share_with_both_sides[metric];
    }
    return size;
}

/* Takes off the man who matters least: a pawn that waits behind a general or another pawn, or else
 * the weakest man. */
static sit_material without_least(sit_material material) {
    for (int spare = 1; spare >= 0; spare--)
        for (sit_piece piece = SIT_PAWN; piece > (spare ? SIT_GENERAL : SIT_KING); piece--)
            for (int color = SIT_BLACK; color >= SIT_WHITE; color--) {
                uint8_t *men = material.men[color];
                if (men[piece] && men[piece] + men[SIT_GENERAL] > spare) {
                    men[piece]--;
                    return sit_material_canonical(material);
                }
            }
    return material;
}

/* Two pieces win far more often against two pawns than against one, which no listed ending shows.
 * The figure is that of KNFvKPP and KFPPvKNF. */
static double least_share_won(sit_material material) {
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        int pieces = 0;
        for (sit_piece piece = 0; piece < SIT_PIECE_KINDS; piece++)
            pieces += sit_is_piece(piece) ? material.men[color][piece] : 0;
        if (pieces > 1 && material.men[sit_opponent(color)][SIT_PAWN] > 1)
            return 0.08;
    }
    return 0;
}

static double listed_share_won(const sit_rules *rules, sit_material material) {
    enum { MOST_LISTED_MEN = 5 };
    /* The DTM file of an ending that is mostly won takes this much a position, or more. */
    const double won_bytes = 0.08;
    if (sit_material_men(material) <= MOST_LISTED_MEN)
        return standard_size(rules, material, SIT_DTM).likely_bytes / stored_positions(material) /
               won_bytes;
    double share = listed_share_won(rules, without_least(material));
    /* Beside another piece a pawn can be worth more than the general whom it waits behind, since it
     * becomes one of either colour: KNPvKF is won far more often than KNFvKF. */
    for (sit_color color = SIT_WHITE; color <= SIT_BLACK; color++) {
        sit_material less = material;
        uint8_t *men = less.men[color];
        if (men[SIT_PAWN] && men[SIT_GENERAL] &&
            sit_material_side_men(less, color) > 2 + men[SIT_PAWN]) {
            men[SIT_GENERAL]--;
            share = fmax(share, listed_share_won(rules, sit_material_canonical(less)));
        }
    }
    return share;
}

double sit_share_won(const sit_rules *rules, sit_material material) {
    return fmin(1, fmax(least_share_won(material), listed_share_won(rules, material)));
}

/* Wins are scattered, and one keeps its whole row. */
double sit_read_bytes(const sit_rules *rules, sit_material material) {
    return (double)sit_most_slots(material) * SIT_SLICE_POSITIONS *
           sqrt(sit_share_won(rules, material));
}

/* The records that they are made from are compressed, and stay until the reading ends. */
double sit_read_spill_bytes(double read_bytes, double memory_bytes) {
    const double record_ratio = 0.55;
    return (1 + record_ratio) * fmax(0, read_bytes - memory_bytes);
}
