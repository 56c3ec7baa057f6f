#include "tools/serve/rule_sets.h"

#include "core/text.h"
#include "tables/os/os.h"
#include "tools/answer/json.h"
#include "tools/cli/generate_hint.h"

#include <stdlib.h>
#include <string.h>

enum {
    HASH_SUFFIX_BYTES = SIT_FOLDER_BYTES - SIT_RULES_NAME_BYTES,
    /* Against 1 for a rule set with no folder yet, whose tables may be made while we run. */
    CACHE_SHARES_WITH_FOLDER = 32
};

static served_rule_set *with_folder(const served_list *list, const char *folder) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->sets[i].folder, folder) == 0)
            return &list->sets[i];
    return NULL;
}

static sit_status offer(served_list *list, const sit_rules *rules, sit_error *error) {
    served_rule_set added = {.rules = *rules};
    if (with_folder(list, sit_rules_folder(rules, added.folder)))
        return SIT_OK;
    served_rule_set *sets = reallocarray(list->sets, list->count + 1, sizeof *sets);
    if (!sets)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the rule sets");
    sets[list->count++] = added;
    list->sets = sets;
    return SIT_OK;
}

/* The rules that a folder's tables record, if it is named as a rule file's folder is. One that is
 * still waiting for its first table is usual once the server runs, so only the start warns of it.
 */
static bool recover_rules(const served_rules *served, const char *dir, const char *folder,
                          sit_rules *rules) {
    int name_bytes = (int)strlen(folder) - HASH_SUFFIX_BYTES;
    if (name_bytes <= 0 || folder[name_bytes] != '-' ||
        strspn(folder + name_bytes + 1, "0123456789abcdef") != HASH_SUFFIX_BYTES - 1)
        return false;
    const served_rule_set *known = with_folder(&served->list, folder);
    if (known) {
        *rules = known->rules;
        return true;
    }
    bool found = sit_survey_rules(served->arguments->path_list, folder, rules, NULL) == SIT_OK;
    if (!found && !served->list.count)
        cli_fail(CLI_DONE, "%s/%s is left out: it holds no sound table of its rule set", dir,
                 folder);
    return found;
}

typedef struct {
    const served_rules *served;
    served_list *list;
    const char *dir;
    sit_status status;
    sit_error *error;
} folder_search;

static bool offer_folder(void *context, const char *folder) {
    folder_search *search = context;
    sit_rules rules;
    if (!with_folder(search->list, folder) &&
        recover_rules(search->served, search->dir, folder, &rules))
        search->status = offer(search->list, &rules, search->error);
    served_rule_set *held = with_folder(search->list, folder);
    if (held)
        held->has_folder = true;
    return search->status == SIT_OK;
}

static sit_status offer_folders(const served_rules *served, served_list *list, const char *dir,
                                sit_error *error) {
    folder_search search = {served, list, dir, SIT_OK, error};
    sit_error cause;
    sit_status status = sit_os_list(dir, offer_folder, &search, &cause);
    if (status != SIT_OK && status != SIT_MISSING)
        return sit_fail(error, status, "cannot list %s: %s", dir, cause.message);
    return search.status;
}

static int by_folder(const void *a, const void *b) {
    return strcmp(((const served_rule_set *)a)->folder, ((const served_rule_set *)b)->folder);
}

static sit_status offer_all(const served_rules *served, served_list *list, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; sit_rules_builtin_at(i) && status == SIT_OK; i++)
        status = offer(list, sit_rules_builtin_at(i), error);
    if (status == SIT_OK)
        status = offer(list, &served->arguments->rules, error);
    size_t known = list->count;
    const char *dirs = served->arguments->path_list;
    for (char dir[SIT_PATH_BYTES]; status == SIT_OK && sit_next_dir(&dirs, dir);)
        status = offer_folders(served, list, dir, error);
    if (status == SIT_OK && list->count > known)
        qsort(list->sets + known, list->count - known, sizeof *list->sets, by_folder);
    return status;
}

/* Whether two names differ at most in letter case and in the blanks around them. */
static bool alike(const char *a, const char *b) {
    a = sit_skip_blanks(a);
    b = sit_skip_blanks(b);
    for (; *a && sit_lower(*a) == sit_lower(*b); a++)
        b++;
    return !*sit_skip_blanks(a) && !*sit_skip_blanks(b);
}

/* Editing a rule file leaves two folders of one name. Only --rules can say which is meant. */
static bool name_picks(const served_list *list, const served_rule_set *entry) {
    const char *name = entry->rules.name;
    for (const served_rule_set *other = list->sets; other < list->sets + list->count; other++)
        if (other != entry && (alike(other->folder, name) ||
                               (entry != list->by_default && alike(other->rules.name, name))))
            return false;
    return *sit_skip_blanks(name);
}

/* The id is kept as JSON will list it, which changes bytes that are not UTF-8. */
static sit_status choose_id(const served_list *list, served_rule_set *entry, sit_error *error) {
    json_t *listed = text_json(entry->rules.name);
    if (listed &&
        (strcmp(json_string_value(listed), entry->rules.name) != 0 || !name_picks(list, entry))) {
        json_decref(listed);
        listed = text_json(entry->folder);
    }
    if (!listed)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the rule sets");
    snprintf(entry->id, sizeof entry->id, "%s", json_string_value(listed));
    json_decref(listed);
    return SIT_OK;
}

static uint64_t cache_shares(const served_rule_set *entry) {
    return entry->has_folder ? CACHE_SHARES_WITH_FOLDER : 1;
}

static sit_status open_tables(const served_rules *served, served_rule_set *entry,
                              uint64_t cache_bytes, sit_error *error) {
    /* 0 would ask for the library's default. */
    return sit_set_open(served->arguments->path_list, &entry->rules, cache_bytes ? cache_bytes : 1,
                        &entry->set, error);
}

static sit_status open_list(const served_rules *served, served_list *list, sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    served_rule_set *named = with_folder(list, sit_rules_folder(&served->arguments->rules, folder));
    /* A rule file may share a built-in set's folder, and still differ in this. */
    named->rules.repetition = served->arguments->rules.repetition;
    list->by_default = named;

    /* The first guest's share serves them all. */
    uint64_t shares = 0;
    for (size_t i = 0; i < list->count && i <= SERVE_MOST_RESIDENTS; i++)
        shares += cache_shares(&list->sets[i]);
    sit_status status = SIT_OK;
    for (size_t i = 0; i < list->count && status == SIT_OK; i++) {
        served_rule_set *entry = &list->sets[i];
        uint64_t bytes = served->cache_bytes / shares * cache_shares(entry);
        entry->resident = i < SERVE_MOST_RESIDENTS;
        status = choose_id(list, entry, error);
        if (!entry->resident)
            list->guest_cache_bytes = bytes;
        else if (status == SIT_OK)
            status = open_tables(served, entry, bytes, error);
    }
    return status;
}

static void close_list(served_list *list) {
    for (size_t i = 0; i < list->count; i++)
        sit_set_close(list->sets[i].set);
    free(list->sets);
}

static bool same_folders(const served_list *a, const served_list *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; i < a->count && same; i++)
        same = a->sets[i].has_folder == b->sets[i].has_folder &&
               strcmp(a->sets[i].folder, b->sets[i].folder) == 0;
    return same;
}

/* Under look_lock, or before any request. */
static sit_status update_list(served_rules *served, sit_error *error) {
    served_list list = {0};
    sit_status status = offer_all(served, &list, error);
    if (status == SIT_OK && !same_folders(&list, &served->list) &&
        (status = open_list(served, &list, error)) == SIT_OK) {
        pthread_mutex_lock(&served->gate);
        pthread_rwlock_wrlock(&served->list_lock);
        pthread_mutex_unlock(&served->gate);
        served_list old = served->list;
        served->list = list;
        list = old;
        pthread_rwlock_unlock(&served->list_lock);
    }
    close_list(&list);
    return status;
}

sit_status served_rules_open(const cli_arguments *arguments, uint64_t cache_bytes,
                             served_rules *served, sit_error *error) {
    *served = (served_rules){.arguments = arguments,
                             .cache_bytes = cache_bytes,
                             .estimator = sit_estimator_new(SIT_PATIENT_NODES),
                             .list_lock = PTHREAD_RWLOCK_INITIALIZER,
                             .gate = PTHREAD_MUTEX_INITIALIZER,
                             .guest_lock = PTHREAD_MUTEX_INITIALIZER,
                             .look_lock = PTHREAD_MUTEX_INITIALIZER};
    return update_list(served, error);
}

void served_rules_close(served_rules *served) {
    close_list(&served->list);
    sit_estimator_free(served->estimator);
    pthread_rwlock_destroy(&served->list_lock);
    pthread_mutex_destroy(&served->gate);
    pthread_mutex_destroy(&served->guest_lock);
    pthread_mutex_destroy(&served->look_lock);
}

void served_rules_look_again(served_rules *served) {
    sit_error error;
    pthread_mutex_lock(&served->look_lock);
    (void)update_list(served, &error);
    pthread_mutex_unlock(&served->look_lock);
}

static void hold_list(served_rules *served) {
    pthread_mutex_lock(&served->gate);
    pthread_rwlock_rdlock(&served->list_lock);
    pthread_mutex_unlock(&served->gate);
}

/* A cached answer reads no file, so by itself it would never notice that one has changed. */
static void keep_up(served_rules *served) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (atomic_load(&served->looked_in_second) == now.tv_sec ||
        atomic_exchange(&served->looked_in_second, now.tv_sec) == now.tv_sec)
        return;
    served_rules_look_again(served);
    hold_list(served);
    const served_list *list = &served->list;
    for (size_t i = 0; i < list->count && list->sets[i].resident; i++)
        sit_set_refresh(list->sets[i].set);
    pthread_mutex_lock(&served->guest_lock);
    if (list->guest)
        sit_set_refresh(list->guest->set);
    pthread_mutex_unlock(&served->guest_lock);
    pthread_rwlock_unlock(&served->list_lock);
}

/* An id as it is listed goes before one that is only like it. */
static served_rule_set *named(const served_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->sets[i].id, name) == 0)
            return &list->sets[i];
    for (size_t i = 0; i < list->count; i++)
        if (alike(list->sets[i].id, name) || alike(list->sets[i].folder, name))
            return &list->sets[i];
    return NULL;
}

static sit_status fail_unknown(const served_list *list, const char *name, sit_error *error) {
    char choices[sizeof error->message] = "";
    for (size_t i = 0, length = 0; i < list->count && length < sizeof choices; i++)
        length += (size_t)snprintf(choices + length, sizeof choices - length, "%s%s", i ? ", " : "",
                                   list->sets[i].id);
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(error, SIT_BAD_INPUT, "no rule set here is called '%s'; there are %s",
                    sit_excerpt(name, strlen(name), excerpt), choices);
}

/* Holds the lock if it succeeds. */
static sit_status admit_guest(served_rules *served, served_rule_set *guest, sit_error *error) {
    pthread_mutex_lock(&served->guest_lock);
    if (served->list.guest == guest)
        return SIT_OK;
    if (served->list.guest) {
        sit_set_close(served->list.guest->set);
        served->list.guest->set = NULL;
    }
    sit_status status = open_tables(served, guest, served->list.guest_cache_bytes, error);
    served->list.guest = status == SIT_OK ? guest : NULL;
    if (status != SIT_OK)
        pthread_mutex_unlock(&served->guest_lock);
    return status;
}

static served_rule_set *lock_and_find(served_rules *served, const char *name) {
    hold_list(served);
    return named(&served->list, name ? name : served->list.by_default->id);
}

sit_status served_rules_take(served_rules *served, const char *name, const served_rule_set **taken,
                             sit_error *error) {
    keep_up(served);
    served_rule_set *found = lock_and_find(served, name);
    if (!found) {
        pthread_rwlock_unlock(&served->list_lock);
        served_rules_look_again(served);
        found = lock_and_find(served, name);
    }
    sit_status status = SIT_OK;
    if (!found)
        status = fail_unknown(&served->list, sit_skip_blanks(name ? name : ""), error);
    else if (!found->resident)
        status = admit_guest(served, found, error);
    if (status == SIT_OK)
        *taken = found;
    else
        pthread_rwlock_unlock(&served->list_lock);
    return status;
}

void served_rules_release(served_rules *served, const served_rule_set *taken) {
    if (!taken->resident)
        pthread_mutex_unlock(&served->guest_lock);
    pthread_rwlock_unlock(&served->list_lock);
}

enum { RULE_FILE_BYTES = SIT_RULES_NAME_BYTES + sizeof ".ini" };

/* They may point into `file`. */
static cli_arguments arguments_for(const served_rules *served, const served_rule_set *chosen,
                                   char file[RULE_FILE_BYTES]) {
    cli_arguments arguments = *served->arguments;
    /* Tables record their rules and the name of the rule file, but not where that is. */
    snprintf(file, RULE_FILE_BYTES, "%s.ini", chosen->rules.name);
    if (chosen != served->list.by_default)
        arguments.rules_argument = sit_rules_builtin(chosen->folder) ? chosen->folder : file;
    return arguments;
}

char *served_rules_command(const served_rules *served, const served_rule_set *chosen,
                           sit_material material) {
    char file[RULE_FILE_BYTES];
    cli_arguments arguments = arguments_for(served, chosen, file);
    return cli_generate_command(&arguments, material);
}

table_advice served_rules_advice(const served_rules *served, const served_rule_set *chosen,
                                 const sit_prober *prober, const sit_state *state) {
    if (!prober->missing_count)
        return (table_advice){0};
    char file[RULE_FILE_BYTES];
    cli_arguments arguments = arguments_for(served, chosen, file);
    table_advice advice = advice_for_probe(served->estimator, &arguments, prober, state);
    /* The machine is not the visitor's business. */
    advice.estimate.exceeds_memory = false;
    return advice;
}
