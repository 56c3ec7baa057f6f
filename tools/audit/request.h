/* What is to be audited. */
#ifndef SIT_TOOLS_AUDIT_REQUEST_H
#define SIT_TOOLS_AUDIT_REQUEST_H

#include "core/rules.h"

typedef struct {
    const char *path_list;
    const char *dir; /* where missing tables are made */
    const sit_rules *rules;
    const sit_rules *against; /* may be NULL */
    const sit_material *endings;
    size_t count;
    int men;     /* if the endings are all those of up to so many men; else 0 */
    int threads; /* 0 leaves it to the machine */
} audit_request;

#endif
