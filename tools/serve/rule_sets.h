/* The rule sets that a server offers, each with its open tables. A request only ever picks one of
 * them, so nothing that it says becomes a path. Any thread may use them. */
#ifndef SIT_TOOLS_SERVE_RULE_SETS_H
#define SIT_TOOLS_SERVE_RULE_SETS_H

#include "probe/set.h"
#include "tools/cli/options.h"

typedef struct {
    sit_rules rules;
    char folder[SIT_FOLDER_BYTES];
    const char *id; /* the name or, where another rule set has that too, the folder */
    bool has_folder;
    sit_set *set;
} served_rule_set;

typedef struct {
    const cli_arguments *arguments;
    served_rule_set *sets; /* the built-in ones, then the others by name */
    size_t count;
    const served_rule_set *by_default;
} served_rules;

/* Offers the built-in rule sets, that of --rules, and each that has a folder on the path. They
 * share `cache_bytes`. Call served_rules_close() even if it fails. */
sit_status served_rules_open(const cli_arguments *arguments, uint64_t cache_bytes,
                             served_rules *served, sit_error *error);
void served_rules_close(served_rules *served);

/* By id or folder, or the default for NULL. Fails with SIT_BAD_INPUT and the choices. */
sit_status served_rules_find(const served_rules *served, const char *name,
                             const served_rule_set **found, sit_error *error);

/* As cli_generate_command(), for any of the rule sets. */
char *served_rules_command(const served_rules *served, const served_rule_set *chosen,
                           sit_material material);

#endif
