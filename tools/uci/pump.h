/* Carries a session's bytes to and from standard input and output and the engine's pipes. */
#ifndef SIT_TOOLS_UCI_PUMP_H
#define SIT_TOOLS_UCI_PUMP_H

#include "tools/uci/engine.h"
#include "tools/uci/session.h"

/* Runs until `quit`, the end of the input or the engine's death, and returns the exit status.
 * `engine` may be NULL, and is ended. SIGPIPE must be ignored. */
int uci_pump_run(uci_session *session, uci_engine *engine);

#endif
