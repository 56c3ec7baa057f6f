/* The UCI options: our own, and those of the engine's that bear on what we do. */
#ifndef SIT_TOOLS_UCI_SETTINGS_H
#define SIT_TOOLS_UCI_SETTINGS_H

#include "tools/uci/tables.h"
#include "tools/uci/words.h"

typedef struct {
    bool has_engine;
    uci_tables *first_tables; /* the command line's, which give the defaults */
    uci_tables *tables;
    int most_men;
    int multipv;
    bool sittuyin;
    bool variant_chosen; /* by the GUI, so the engine's default no longer counts */

    /* As the engine declares them. The GUI's choice may come before that. */
    struct {
        bool offered, chosen;
        long value, full;
    } skill, limit_strength;
} uci_settings;

/* Takes over `tables`. */
void uci_settings_init(uci_settings *settings, uci_tables *tables, bool has_engine);
void uci_settings_free(uci_settings *settings);

/* Writes the `option` lines: with an engine, only those that it does not have too. */
void uci_settings_declare(const uci_settings *settings, uci_queue *out);

/* Obeys a `setoption` line. A bad value gets a remark and changes nothing. Returns whether the
 * option is for the engine to see. */
bool uci_settings_set(uci_settings *settings, uci_word line, uci_queue *out);

/* Takes note of an engine's `option` line. */
void uci_settings_hear(uci_settings *settings, uci_word line);

/* Whether the engine is set to play below its strength. */
bool uci_settings_weaken_engine(const uci_settings *settings);

#endif
