/* The rule sets that a server offers, and their open tables. A request only ever picks one of
 * them, so nothing that it says becomes a path. Any thread may use them.
 *
 * Open tables take memory outside the cache, so only the first SERVE_MOST_RESIDENTS rule sets keep
 * theirs. The others are guests: one at a time has its tables open, for one request at a time.
 *
 * The list follows the folders on the path. When those change it is made anew, as at the start, and
 * takes the old one's place between requests. */
#ifndef SIT_TOOLS_SERVE_RULE_SETS_H
#define SIT_TOOLS_SERVE_RULE_SETS_H

#include "probe/set.h"
#include "tools/answer/advice.h"
#include "tools/cli/options.h"

#include <pthread.h>
#include <time.h>

#define SERVE_MOST_RESIDENTS 12

typedef struct {
    sit_rules rules;
    char folder[SIT_FOLDER_BYTES];
    char id[SIT_FOLDER_BYTES]; /* the name or, where a request could not pick by that, the folder */
    bool has_folder;
    bool resident;
    sit_set *set; /* a guest's may be used only between served_rules_take() and _release() */
} served_rule_set;

typedef struct {
    served_rule_set *sets; /* the built-in ones, that of --rules, then the others by name */
    size_t count;
    const served_rule_set *by_default;
    uint64_t guest_cache_bytes;
    served_rule_set *guest; /* the one whose tables are open, or NULL */
} served_list;

typedef struct {
    const cli_arguments *arguments;
    uint64_t cache_bytes;
    sit_estimator *estimator; /* may be NULL */
    served_list list;
    pthread_rwlock_t list_lock; /* read from served_rules_take() to _release() */
    pthread_mutex_t gate; /* taken before list_lock, so that requests cannot starve a new list */
    pthread_mutex_t guest_lock;
    pthread_mutex_t look_lock; /* only its holder replaces the list */
    _Atomic(time_t) looked_in_second;
} served_rules;

/* Offers the built-in rule sets, that of --rules, and each that has a folder on the path. They
 * share `cache_bytes`. Call served_rules_close() even if it fails. */
sit_status served_rules_open(const cli_arguments *arguments, uint64_t cache_bytes,
                             served_rules *served, sit_error *error);
void served_rules_close(served_rules *served);

/* Brings the list up to date, or leaves it if that fails. Taking a rule set does this too, once a
 * second and for a name that is not listed. The caller must hold none. */
void served_rules_look_again(served_rules *served);

/* By id or folder, or the default for NULL, with its tables open. Fails with SIT_BAD_INPUT and the
 * choices. On success, release it before taking another. */
sit_status served_rules_take(served_rules *served, const char *name, const served_rule_set **taken,
                             sit_error *error);
void served_rules_release(served_rules *served, const served_rule_set *taken);

/* As cli_generate_command() and advice_for_probe(), for any of the rule sets. */
char *served_rules_command(const served_rules *served, const served_rule_set *chosen,
                           sit_material material);
table_advice served_rules_advice(const served_rules *served, const served_rule_set *chosen,
                                 const sit_prober *prober, const sit_state *state);

#endif
