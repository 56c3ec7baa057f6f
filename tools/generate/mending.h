/* What --repair and --recode mean for files of parts. */
#ifndef SIT_TOOLS_GENERATE_MENDING_H
#define SIT_TOOLS_GENERATE_MENDING_H

#include "tools/cli/generation.h"
#include "tools/generate/request.h"

/* With either, a named ending that is there in parts stands for those parts, and not for all of it,
 * unless it has them all and --recode asks for a form. With --repair, damaged parts join the end of
 * the request, and broken files are salvaged: only in memory, unless it `may_write`. */
sit_status mending_adjust(generate_request *request, bool may_write, sit_error *error);

/* A run makes whole endings before parts, and those may be built on the damaged ones. So if the
 * request has any, the damaged parts get a run of their own. */
sit_status mending_make_first(const generate_request *request, cli_making *making,
                              sit_error *error);

#endif
