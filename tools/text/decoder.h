/* The one place where users' bytes become text. They may be UTF-8, Windows-1252 or a mix of the
 * two, or else UTF-16, or UTF-32 with a byte-order mark. The text is valid UTF-8. */
#ifndef SIT_TOOLS_TEXT_DECODER_H
#define SIT_TOOLS_TEXT_DECODER_H

#include "core/error.h"

#include <stddef.h>

/* Decodes a file in bounded memory, and makes every CRLF and CR an LF. Zero bytes and byte-order
 * marks come through, the marks as U+FEFF. */
typedef struct text_decoder text_decoder;

/* These return NULL for lack of memory. The descriptor or the bytes must outlast the decoder. */
text_decoder *text_decoder_of_descriptor(int descriptor);
text_decoder *text_decoder_of_bytes(const char *bytes, size_t size);
/* Takes NULL too. */
void text_decoder_free(text_decoder *decoder);

/* As read(): gives from 1 to `room` bytes, with no terminator, or 0 at the end. It does not wait
 * while it has a whole line to give. The message of a failure leaves the file to be named. */
sit_status text_decoder_read(text_decoder *decoder, char *text, size_t room, size_t *length,
                             sit_error *error);

/* A whole file's text with a terminator, to be freed; NULL for lack of memory. */
char *text_of_file_bytes(const char *bytes, size_t size, size_t *length);
/* The same for a path, an argument or a message, whose line ends stay as they are. */
char *text_of_string(const char *string);

#endif
