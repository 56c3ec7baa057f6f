/* The files of tools/serve/page, which the build embeds in the command. */
#ifndef SIT_TOOLS_SERVE_WEB_FILES_H
#define SIT_TOOLS_SERVE_WEB_FILES_H

#include <stddef.h>

typedef struct {
    const char *name;
    const char *text; /* ends with a zero byte, which `size` leaves out */
    size_t size;
} web_file;

/* Ends with a NULL name. */
extern const web_file web_files[];

/* The same bytes as the entry for men.svg. */
extern const char web_men_svg[];

#endif
