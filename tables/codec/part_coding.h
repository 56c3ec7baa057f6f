/* How one side to move of a part is coded. docs/format.md gives the bytes.
 *
 * Most parts are too small to pay for a model, in bytes or in time. So a file of parts lists a few
 * styles, and a part either names one of those or brings its own. */
#ifndef SIT_TABLES_CODEC_PART_CODING_H
#define SIT_TABLES_CODEC_PART_CODING_H

#include "tables/codec/coding.h"

enum { SIT_MAX_STYLES = 8, SIT_MIN_PART_BLOCK_BITS = 12, SIT_MAX_PART_BLOCK_BITS = 16 };

typedef struct {
    sit_method method;
    sit_jury jury;    /* for a vote */
    sit_model *model; /* for a palette or a vote */
} sit_style;

/* All zeros is none. They own their models. */
typedef struct {
    int count;
    sit_style style[SIT_MAX_STYLES];
} sit_styles;

void sit_styles_put(const sit_styles *styles, sit_buffer *out);
/* Fails with SIT_CORRUPT or SIT_NO_MEMORY. Release them even then. */
sit_status sit_styles_get(sit_reader in, sit_styles *styles);
void sit_styles_release(sit_styles *styles);

typedef struct {
    sit_coding coding; /* with no symbols if the side has no blocks */
    int style;         /* the file's, from 1; or 0, and then it owns its model */
} sit_part_coding;

/* The stride of the runs of wins and losses. */
static inline int sit_part_stride_bits(sit_metric metric, bool lengths_alone) {
    return (metric == SIT_DTM || metric == SIT_DTR) && !lengths_alone;
}

/* That of DTH, whose blocks may be smaller than a slice. */
sit_coding sit_coding_for_part_delays(int block_bits);

/* Gives the coding that style, with the largest blocks that it allows. */
void sit_coding_set_style(sit_coding *coding, const sit_style *style);

void sit_part_coding_put(const sit_part_coding *own, sit_buffer *out);
/* Fails as sit_styles_get(). The styles must outlive it. */
sit_status sit_part_coding_get(sit_reader *in, sit_metric metric, bool lengths_alone,
                               const sit_styles *styles, sit_part_coding *own);
void sit_part_coding_release(sit_part_coding *own);

#endif
