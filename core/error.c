#include "core/error.h"

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>

sit_status sit_fail(sit_error *error, sit_status status, const char *format, ...) {
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof error->message)
        error->message[sit_whole_characters(error->message, sizeof error->message - 1)] = '\0';
    error->status = status;
    error->damaged.metric = NULL;
    return status;
}
