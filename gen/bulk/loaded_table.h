/* The tables behind gen/bulk/exact.h, which loaded.c loads and chunks.c reads. */
#ifndef SIT_GEN_BULK_LOADED_TABLE_H
#define SIT_GEN_BULK_LOADED_TABLE_H

#include "gen/bulk/exact.h"
#include "gen/bulk/ring.h"
#include "gen/store/chunk_store.h"

/* How a table comes by a chunk. */
typedef enum {
    SIT_DECODED,  /* from its file */
    SIT_SEARCHED, /* by a ply into `base`, which has the other side to move */
    SIT_MIRRORED, /* as `base`, with the colours swapped */
    SIT_TREATED,  /* from `base`, which has the same positions as filed */
    SIT_LENT,     /* from the ring of `base`, which is a search into these positions */
    SIT_HELD      /* from `whole` */
} sit_making;

typedef struct sit_exact_table {
    struct sit_exact_table *next;
    sit_source source;
    sit_making making;
    sit_layout layout; /* of the chunks as they are made */
    sit_table *file;
    sit_table *results; /* the WDL file, if the signs come from there */
    sit_table *delays;  /* the DTH file, if a treatment needs it */
    struct sit_exact_table *base;
    sit_ring *ring;    /* of what it is worth to move into `base` */
    sit_region spares; /* a chunk for each worker, where a search meets promotions */
    sit_chunk_store whole;
} sit_exact_table;

struct sit_exact_worker {
    sit_decoder *decoder;
    sit_chunk_delays delays;
    sit_region views; /* a spare, and then those of a chunk's captures */
};

static inline sit_store_shape sit_held_shape(const sit_layout *layout, bool on_disk) {
    size_t words = sit_chunk_positions(layout) * sizeof(sit_score) / sizeof(uint64_t);
    return (sit_store_shape){layout->chunks, on_disk ? 0 : layout->chunks, words,
                             words < SIT_EXTENT_WORDS ? words : SIT_EXTENT_WORDS};
}

/* NULL if it is not loaded. */
static inline sit_exact_table *sit_exact_find(const sit_exact *exact, sit_source source) {
    sit_exact_table *table = exact->tables;
    while (table && !sit_source_equal(table->source, source))
        table = table->next;
    return table || !exact->lender ? table : sit_exact_find(exact->lender, source);
}

static inline sit_origin sit_exact_origin(const sit_exact *exact) {
    return (sit_origin){exact->rules, exact->material, exact->metric};
}

/* The ending in hand, or one that a promotion leads to. */
static inline sit_source sit_exact_source(const sit_exact *exact, sit_material material,
                                          sit_color side) {
    sit_source source = sit_source_of(sit_exact_origin(exact), material, side);
    if (sit_material_equal(source.material, exact->material))
        source.treatment = exact->treatment;
    return source;
}

static inline sit_origin sit_table_origin(const sit_exact *exact, const sit_exact_table *table) {
    return (sit_origin){exact->rules, table->source.material, table->source.metric};
}

#endif
