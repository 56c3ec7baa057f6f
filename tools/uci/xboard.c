#include "tools/uci/xboard.h"

#include "core/setup.h"

/* UCI2WB cannot tell XBoard the men's letters, so they are the template's, and no template that has
 * F and S has room for a king in hand. Under normal, and no other, XBoard keeps the user's
 * -pieceNickNames, which add those two. Fairy-Stockfish names bughouse, under which XBoard can read
 * neither the start nor the drop of a general. */
void uci_describe_variant(uci_queue *out) {
    uci_queue_print(out, "info string variant sittuyin files 8 ranks 8 pocket 6 template normal "
                         "startpos " SIT_START_FEN "\n");
}

void uci_answer_xboard(uci_word command, uci_queue *out) {
    char excerpt[SIT_EXCERPT_BYTES];
    if (uci_word_is(command, "xboard"))
        uci_queue_print(
            out, "tellusererror sitb is a UCI engine. XBoard and WinBoard attach one through an "
                 "adapter, such as UCI2WB: give uci2wb \"sitb uci\" as the engine's command, and "
                 "start the GUI with -variant sittuyin -xlegal -pieceNickNames PNSRFKpnsrfk\n");
    else if (uci_word_is(command, "protover"))
        uci_queue_print(out, "feature myname=\"sitb (UCI only)\" done=1\n");
    else if (command.length && !uci_word_is(command, "accepted") &&
             !uci_word_is(command, "rejected"))
        uci_queue_print(out, "Error (sitb speaks only UCI): %s\n",
                        sit_excerpt(command.text, command.length, excerpt));
}
