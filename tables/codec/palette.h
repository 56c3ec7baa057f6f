/* The codes that give each row of a block its entry in the block's palette. */
#ifndef SIT_TABLES_CODEC_PALETTE_H
#define SIT_TABLES_CODEC_PALETTE_H

enum {
    SIT_NEXT_ENTRY,
    SIT_AS_LAST_ROW,
    SIT_AS_LAST_SLICE,
    SIT_FIRST_ENTRY,      /* and so on upwards */
    SIT_LONG_CODES = 240, /* codes from here on take two bytes */
};

/* A palette holds symbols in Gray code, so that neighbouring results differ in one plane. */
static inline int sit_gray_code(int symbol) { return symbol ^ symbol >> 1; }

#endif
