#include "gen/jobs/sizes.h"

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

enum { MEASURED_MEN = 5, DRAWN_CHUNK_BYTES = 20 };

/* For a metric that is measured under no rule set: its size beside DTM's. */
static const double share_of_dtm[SIT_METRICS] = {
    [SIT_WDL] = 0.05, [SIT_DTM] = 1, [SIT_DTZ] = 0.3, [SIT_DTR] = 1, [SIT_DTH] = 8};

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

/* Other rules go by the built-in set that makes the file largest. */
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
    /* A short move rule or count can make results nearly as intricate as distances. */
    return (sit_file_size){bytes, fmax(2 * bytes, largest_dtm / 2)};
}

/* A larger ending takes as much for a position as the dearest that one capture leads to. */
static sit_file_size from_captures(const sit_rules *rules, sit_material material,
                                   sit_metric metric) {
    sit_material successors[SIT_MAX_SUCCESSORS];
    double position_bytes = 0;
    for (int i = sit_material_successors(material, successors); i-- > 0;)
        if (sit_material_men(successors[i]) < sit_material_men(material))
            position_bytes =
                fmax(position_bytes, sit_file_size_of(rules, successors[i], metric).likely_bytes /
                                         stored_positions(successors[i]));
    double bytes = position_bytes * stored_positions(material);
    return (sit_file_size){bytes, 1.5 * bytes};
}

sit_file_size sit_file_size_of(const sit_rules *rules, sit_material material, sit_metric metric) {
    sit_layout layout;
    sit_layout_init(&layout, material);
    double drawn_bytes = (double)DRAWN_CHUNK_BYTES * layout.chunks;
    if (sit_rules_drawn_by_material(rules, material))
        return (sit_file_size){drawn_bytes, 4 * drawn_bytes};
    return sit_material_men(material) <= MEASURED_MEN ? from_list(rules, material, metric)
                                                      : from_captures(rules, material, metric);
}
