/* A file of FENs or EPD, a line at a time. */
#ifndef SIT_TOOLS_TEXT_LINES_H
#define SIT_TOOLS_TEXT_LINES_H

#include "core/fen.h"
#include "tools/text/decoder.h"

/* Start one as (line_reader){.decoder = ...}. */
typedef struct {
    text_decoder *decoder;
    unsigned long long number; /* of the line in `text`, from 1 */
    bool has_zero_byte;
    /* A longer line is cut one byte past the limit, so that the FEN reader refuses it. */
    char text[SIT_MAX_FEN_INPUT_BYTES + 2];

    size_t next; /* in `ahead` */
    size_t filled;
    char ahead[4096];
} line_reader;

/* Sets `*found` to false at the end. It waits for nothing past the line's end, since the writer
 * may be waiting for the answer. Fails as text_decoder_read() does. */
sit_status line_reader_next(line_reader *line, bool *found, sit_error *error);

#endif
