/* What the arrays of gen/solve/layers.h hold before the first layer. */
#ifndef SIT_GEN_SOLVE_LAYER_START_H
#define SIT_GEN_SOLVE_LAYER_START_H

#include "gen/solve/pass.h"

/* Fills the pass's open arrays, which are zeros, from its loaded sources. */
sit_status sit_layers_start(sit_pass *pass, sit_error *error);

#endif
