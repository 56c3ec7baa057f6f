#include "tools/serve/rule_sets.h"

#include "core/text.h"
#include "tools/answer/json.h"
#include "tools/cli/generate_hint.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_SUFFIX_BYTES = SIT_FOLDER_BYTES - SIT_RULES_NAME_BYTES,
    /* Against 1 for a rule set with no folder yet, whose tables may be made while we run. */
    CACHE_SHARES_WITH_FOLDER = 32
};

static served_rule_set *with_folder(const served_rules *served, const char *folder) {
    for (size_t i = 0; i < served->count; i++)
        if (strcmp(served->sets[i].folder, folder) == 0)
            return &served->sets[i];
    return NULL;
}

static sit_status offer(served_rules *served, const sit_rules *rules, sit_error *error) {
    served_rule_set added = {.rules = *rules};
    if (with_folder(served, sit_rules_folder(rules, added.folder)))
        return SIT_OK;
    served_rule_set *sets = reallocarray(served->sets, served->count + 1, sizeof *sets);
    if (!sets)
        return sit_fail(error, SIT_NO_MEMORY, "no memory for the rule sets");
    sets[served->count++] = added;
    served->sets = sets;
    return SIT_OK;
}

/* The rules that the tables in DIR/FOLDER record, if that is named as a rule file's folder is. */
static bool recover_rules(const char *path_list, const char *dir, const char *folder,
                          sit_rules *rules) {
    int name_bytes = (int)strlen(folder) - HASH_SUFFIX_BYTES;
    if (name_bytes <= 0 || folder[name_bytes] != '-' ||
        strspn(folder + name_bytes + 1, "0123456789abcdef") != HASH_SUFFIX_BYTES - 1)
        return false;
    bool found = sit_survey_rules(path_list, folder, rules, NULL) == SIT_OK;
    if (!found)
        cli_fail(CLI_DONE, "%s/%s is left out: it holds no sound table of its rule set", dir,
                 folder);
    return found;
}

static sit_status offer_folders(served_rules *served, const char *dir, sit_error *error) {
    DIR *listing = opendir(dir);
    if (!listing)
        return SIT_OK;
    sit_status status = SIT_OK;
    for (const struct dirent *entry; status == SIT_OK && (entry = readdir(listing));) {
        sit_rules rules;
        if (!with_folder(served, entry->d_name) &&
            recover_rules(served->arguments->path_list, dir, entry->d_name, &rules))
            status = offer(served, &rules, error);
        served_rule_set *held = with_folder(served, entry->d_name);
        if (held)
            held->has_folder = true;
    }
    closedir(listing);
    return status;
}

static int by_folder(const void *a, const void *b) {
    return strcmp(((const served_rule_set *)a)->folder, ((const served_rule_set *)b)->folder);
}

static sit_status offer_all(served_rules *served, sit_error *error) {
    sit_status status = SIT_OK;
    for (size_t i = 0; sit_rules_builtin_at(i) && status == SIT_OK; i++)
        status = offer(served, sit_rules_builtin_at(i), error);
    if (status == SIT_OK)
        status = offer(served, &served->arguments->rules, error);
    size_t known = served->count;
    const char *dirs = served->arguments->path_list;
    for (char dir[SIT_PATH_BYTES]; status == SIT_OK && sit_next_dir(&dirs, dir);)
        status = offer_folders(served, dir, error);
    if (status == SIT_OK)
        qsort(served->sets + known, served->count - known, sizeof *served->sets, by_folder);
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
static bool name_picks(const served_rules *served, const served_rule_set *entry) {
    const char *name = entry->rules.name;
    for (const served_rule_set *other = served->sets; other < served->sets + served->count; other++)
        if (other != entry && (alike(other->folder, name) ||
                               (entry != served->by_default && alike(other->rules.name, name))))
            return false;
    return *sit_skip_blanks(name);
}

/* The id is kept as JSON will list it, which changes bytes that are not UTF-8. */
static sit_status choose_id(const served_rules *served, served_rule_set *entry, sit_error *error) {
    json_t *listed = text_json(entry->rules.name);
    if (listed &&
        (strcmp(json_string_value(listed), entry->rules.name) != 0 || !name_picks(served, entry))) {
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

sit_status served_rules_open(const cli_arguments *arguments, uint64_t cache_bytes,
                             served_rules *served, sit_error *error) {
    *served = (served_rules){.arguments = arguments, .guest_lock = PTHREAD_MUTEX_INITIALIZER};
    sit_status status = offer_all(served, error);
    if (status != SIT_OK)
        return status;
    char folder[SIT_FOLDER_BYTES];
    served->by_default = with_folder(served, sit_rules_folder(&arguments->rules, folder));

    /* The first guest's share serves them all. */
    uint64_t shares = 0;
    for (size_t i = 0; i < served->count && i <= SERVE_MOST_RESIDENTS; i++)
        shares += cache_shares(&served->sets[i]);
    for (size_t i = 0; i < served->count && status == SIT_OK; i++) {
        served_rule_set *entry = &served->sets[i];
        uint64_t bytes = cache_bytes / shares * cache_shares(entry);
        entry->resident = i < SERVE_MOST_RESIDENTS;
        status = choose_id(served, entry, error);
        if (!entry->resident)
            served->guest_cache_bytes = bytes;
        else if (status == SIT_OK)
            status = open_tables(served, entry, bytes, error);
    }
    return status;
}

void served_rules_close(served_rules *served) {
    for (size_t i = 0; i < served->count; i++)
        sit_set_close(served->sets[i].set);
    free(served->sets);
    pthread_mutex_destroy(&served->guest_lock);
}

/* An id as it is listed goes before one that is only like it. */
static served_rule_set *named(const served_rules *served, const char *name) {
    for (size_t i = 0; i < served->count; i++)
        if (strcmp(served->sets[i].id, name) == 0)
            return &served->sets[i];
    for (size_t i = 0; i < served->count; i++)
        if (alike(served->sets[i].id, name) || alike(served->sets[i].folder, name))
            return &served->sets[i];
    return NULL;
}

static sit_status fail_unknown(const served_rules *served, const char *name, sit_error *error) {
    char choices[sizeof error->message] = "";
    for (size_t i = 0, length = 0; i < served->count && length < sizeof choices; i++)
        length += (size_t)snprintf(choices + length, sizeof choices - length, "%s%s", i ? ", " : "",
                                   served->sets[i].id);
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(error, SIT_BAD_INPUT, "no rule set here is called '%s'; there are %s",
                    sit_excerpt(name, strlen(name), excerpt), choices);
}

/* Holds the lock if it succeeds. */
static sit_status admit_guest(served_rules *served, served_rule_set *guest, sit_error *error) {
    pthread_mutex_lock(&served->guest_lock);
    if (served->guest == guest)
        return SIT_OK;
    if (served->guest) {
        sit_set_close(served->guest->set);
        served->guest->set = NULL;
    }
    sit_status status = open_tables(served, guest, served->guest_cache_bytes, error);
    served->guest = status == SIT_OK ? guest : NULL;
    if (status != SIT_OK)
        pthread_mutex_unlock(&served->guest_lock);
    return status;
}

sit_status served_rules_take(served_rules *served, const char *name, const served_rule_set **taken,
                             sit_error *error) {
    served_rule_set *found = named(served, name ? name : served->by_default->id);
    if (!found)
        return fail_unknown(served, sit_skip_blanks(name ? name : ""), error);
    *taken = found;
    return found->resident ? SIT_OK : admit_guest(served, found, error);
}

void served_rules_release(served_rules *served, const served_rule_set *taken) {
    if (!taken->resident)
        pthread_mutex_unlock(&served->guest_lock);
}

char *served_rules_command(const served_rules *served, const served_rule_set *chosen,
                           sit_material material) {
    cli_arguments arguments = *served->arguments;
    /* Tables record their rules and the name of the rule file, but not where that is. */
    char file[SIT_RULES_NAME_BYTES + sizeof ".ini"];
    snprintf(file, sizeof file, "%s.ini", chosen->rules.name);
    if (chosen != served->by_default)
        arguments.rules_argument = sit_rules_builtin(chosen->folder) ? chosen->folder : file;
    return cli_generate_command(&arguments, material);
}
