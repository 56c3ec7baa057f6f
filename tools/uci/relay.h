/* The engine's half of a session: which of its lines reach the GUI, and what they settle. */
#ifndef SIT_TOOLS_UCI_RELAY_H
#define SIT_TOOLS_UCI_RELAY_H

#include "tools/uci/turn.h"

/* Starts as zeros. */
typedef struct {
    int uciok_owed;
    int readyok_owed;
    bool own_isready; /* the last `readyok` owed is ours, not the GUI's */
    uci_line line;
} uci_relay;

/* Returns false if no whole line has come. */
bool uci_relay_line(uci_relay *relay, uci_queue *from_engine, uci_turn *turn,
                    uci_settings *settings);

#endif
