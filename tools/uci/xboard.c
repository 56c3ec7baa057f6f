#include "tools/uci/xboard.h"

void uci_answer_xboard(uci_word command, uci_queue *out) {
    char excerpt[SIT_EXCERPT_BYTES];
    if (uci_word_is(command, "xboard"))
        uci_queue_print(out, "tellusererror sitb is a UCI engine. XBoard and WinBoard attach one "
                             "through an adapter, such as UCI2WB: give uci2wb \"sitb uci\" as the "
                             "engine's command.\n");
    else if (uci_word_is(command, "protover"))
        uci_queue_print(out, "feature myname=\"sitb (UCI only)\" done=1\n");
    else if (command.length && !uci_word_is(command, "accepted") &&
             !uci_word_is(command, "rejected"))
        uci_queue_print(out, "Error (sitb speaks only UCI): %s\n",
                        sit_excerpt(command.text, command.length, excerpt));
}
