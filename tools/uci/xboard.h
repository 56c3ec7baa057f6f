/* What we say to a GUI that speaks the XBoard protocol, and to the adapter that it needs. */
#ifndef SIT_TOOLS_UCI_XBOARD_H
#define SIT_TOOLS_UCI_XBOARD_H

#include "tools/uci/queue.h"
#include "tools/uci/words.h"

/* The line that is due when the variant is set. UCI2WB turns it into `setup`, without which XBoard
 * starts no game. */
void uci_describe_variant(uci_queue *out);

/* `command` is the first word of a line. */
void uci_answer_xboard(uci_word command, uci_queue *out);

#endif
