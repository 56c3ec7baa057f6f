/* Chooses how a file is coded, by trying the ways on a sample of its chunks. */
#ifndef SIT_GEN_SOLVE_TUNING_H
#define SIT_GEN_SOLVE_TUNING_H

#include "gen/solve/pass.h"
#include "tables/file/header.h"

/* Sets the header's codings from its other fields. */
sit_status sit_tune(const sit_pass *pass, sit_header *header, sit_error *error);

#endif
