#include "tools/text/lines.h"

sit_status line_reader_next(line_reader *line, bool *found, sit_error *error) {
    size_t length = 0;
    line->has_zero_byte = *found = false;
    for (;;) {
        if (line->next == line->filled) {
            line->next = 0;
            sit_status status = text_decoder_read(line->decoder, line->ahead, sizeof line->ahead,
                                                  &line->filled, error);
            if (status != SIT_OK)
                return status;
            if (!line->filled)
                break;
        }
        *found = true;
        char byte = line->ahead[line->next++];
        if (byte == '\n')
            break;
        line->has_zero_byte |= byte == 0;
        if (length + 1 < sizeof line->text)
            line->text[length++] = byte;
    }
    line->text[length] = '\0';
    line->number += *found;
    return SIT_OK;
}
