/* The file that the audit's page goes to. It appears whole or not at all, and a failure leaves an
 * earlier page as it was. */
#ifndef SIT_TOOLS_AUDIT_PAGE_FILE_H
#define SIT_TOOLS_AUDIT_PAGE_FILE_H

#include "core/error.h"

#include <jansson.h>

/* To ask before the work, which may take hours. It touches nothing. */
sit_status audit_page_check(const char *path, sit_error *error);

/* See audit_write_html(). */
sit_status audit_page_publish(const char *path, const json_t *report, const char *board,
                              sit_error *error);

#endif
