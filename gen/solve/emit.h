/* From a solved pass to its files. */
#ifndef SIT_GEN_SOLVE_EMIT_H
#define SIT_GEN_SOLVE_EMIT_H

#include "gen/solve/pass.h"

/* The sources must be loaded, since a file need not store what a capture gives. */
sit_status sit_emit(const sit_pass *pass, sit_error *error);

#endif
