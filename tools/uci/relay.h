/* The engine's half of a session: which of its lines reach the GUI, and what they settle. */
#ifndef SIT_TOOLS_UCI_RELAY_H
#define SIT_TOOLS_UCI_RELAY_H

#include "tools/uci/session.h"

/* Returns false if no whole line has come. */
bool uci_relay_line(uci_session *session);

#endif
