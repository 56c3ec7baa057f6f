/* Writing one finding after another. */
#ifndef SIT_TOOLS_AUDIT_FINDING_H
#define SIT_TOOLS_AUDIT_FINDING_H

#include "tools/audit/words.h"

typedef struct {
    const json_t *report;
    json_t *list;
    bool failed; /* memory ran short */
    /* Of the finding in hand. */
    json_t *covered;
    char detail[32768];
} finding_writer;

void finding_say(finding_writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void finding_cover(finding_writer *out, const char *material);
/* Adds a finding, with all that has been said since the last. One that has named no ending with
 * finding_cover() covers all that were audited. */
void finding_conclude(finding_writer *out, const char *topic, bool changes_results,
                      phrase headline);

#endif
