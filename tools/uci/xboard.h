/* What we say to a GUI that speaks the XBoard protocol: that it needs an adapter. */
#ifndef SIT_TOOLS_UCI_XBOARD_H
#define SIT_TOOLS_UCI_XBOARD_H

#include "tools/uci/queue.h"
#include "tools/uci/words.h"

/* `command` is the first word of a line. */
void uci_answer_xboard(uci_word command, uci_queue *out);

#endif
