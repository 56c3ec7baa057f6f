#include "tools/serve/rule_sets.h"

#include "core/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUILTIN_SETS = 3,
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

/* The rules of the first file in DIR/FOLDER that belongs there. */
static bool recover_rules(const char *dir, const char *folder, sit_rules *rules) {
    int name_bytes = (int)strlen(folder) - HASH_SUFFIX_BYTES;
    char path[SIT_PATH_BYTES];
    if (name_bytes <= 0 || folder[name_bytes] != '-' ||
        strspn(folder + name_bytes + 1, "0123456789abcdef") != HASH_SUFFIX_BYTES - 1 ||
        snprintf(path, sizeof path, "%s/%s", dir, folder) >= (int)sizeof path)
        return false;
    DIR *listing = opendir(path);
    bool found = false;
    bool has_files = false;
    for (const struct dirent *file; !found && listing && (file = readdir(listing));) {
        has_files |= file->d_name[0] != '.';
        if (snprintf(path, sizeof path, "%s/%s/%s", dir, folder, file->d_name) >=
                (int)sizeof path ||
            sit_table_rules_at(path, rules, NULL) != SIT_OK)
            continue;
        char expected[SIT_FOLDER_BYTES];
        snprintf(rules->name, sizeof rules->name, "%.*s", name_bytes, folder);
        found = strcmp(sit_rules_folder(rules, expected), folder) == 0;
    }
    if (listing)
        closedir(listing);
    if (!found && has_files)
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
        if (!with_folder(served, entry->d_name) && recover_rules(dir, entry->d_name, &rules))
            status = offer(served, &rules, error);
        served_rule_set *held = with_folder(served, entry->d_name);
        if (held)
            held->has_folder = true;
    }
    closedir(listing);
    return status;
}

static sit_status offer_all(served_rules *served, sit_error *error) {
    const sit_rules *known[] = {sit_rules_builtin("classic"), sit_rules_builtin("fairy"),
                                sit_rules_builtin("unlimited"), &served->arguments->rules};
    sit_status status = SIT_OK;
    for (int i = 0; i <= BUILTIN_SETS && status == SIT_OK; i++)
        status = offer(served, known[i], error);
    char dirs[SIT_PATH_BYTES];
    memcpy(dirs, served->arguments->path_list, sizeof dirs);
    char *rest = NULL;
    for (const char *dir = strtok_r(dirs, ":", &rest); dir && status == SIT_OK;
         dir = strtok_r(NULL, ":", &rest))
        status = offer_folders(served, dir, error);
    return status;
}

static int by_folder(const void *a, const void *b) {
    return strcmp(((const served_rule_set *)a)->folder, ((const served_rule_set *)b)->folder);
}

/* Editing a rule file leaves two folders of one name. Only --rules can say which is meant. */
static const char *id_of(const served_rules *served, const served_rule_set *entry) {
    if (sit_rules_builtin(entry->rules.name))
        return entry->folder;
    for (size_t i = 0; i < served->count && entry != served->by_default; i++)
        if (&served->sets[i] != entry &&
            strcasecmp(served->sets[i].rules.name, entry->rules.name) == 0)
            return entry->folder;
    return entry->rules.name;
}

static uint64_t cache_shares(const served_rule_set *entry) {
    return entry->has_folder ? CACHE_SHARES_WITH_FOLDER : 1;
}

sit_status served_rules_open(const cli_arguments *arguments, uint64_t cache_bytes,
                             served_rules *served, sit_error *error) {
    *served = (served_rules){.arguments = arguments};
    sit_status status = offer_all(served, error);
    if (status != SIT_OK)
        return status;
    qsort(served->sets + BUILTIN_SETS, served->count - BUILTIN_SETS, sizeof *served->sets,
          by_folder);
    char folder[SIT_FOLDER_BYTES];
    served->by_default = with_folder(served, sit_rules_folder(&arguments->rules, folder));

    uint64_t shares = 0;
    for (size_t i = 0; i < served->count; i++)
        shares += cache_shares(&served->sets[i]);
    for (size_t i = 0; i < served->count && status == SIT_OK; i++) {
        served_rule_set *entry = &served->sets[i];
        entry->id = id_of(served, entry);
        /* 0 would ask for the library's default. */
        uint64_t bytes = cache_bytes / shares * cache_shares(entry);
        status = sit_set_open(arguments->path_list, &entry->rules, bytes ? bytes : 1, &entry->set,
                              error);
    }
    return status;
}

void served_rules_close(served_rules *served) {
    for (size_t i = 0; i < served->count; i++)
        sit_set_close(served->sets[i].set);
    free(served->sets);
}

static bool is_named(const char *name, const char *text) {
    size_t length = strlen(name);
    return strncasecmp(text, name, length) == 0 && !*sit_skip_blanks(text + length);
}

sit_status served_rules_find(const served_rules *served, const char *name,
                             const served_rule_set **found, sit_error *error) {
    *found = served->by_default;
    if (!name)
        return SIT_OK;
    name = sit_skip_blanks(name);
    for (size_t i = 0; i < served->count; i++) {
        *found = &served->sets[i];
        if (is_named((*found)->id, name) || is_named((*found)->folder, name))
            return SIT_OK;
    }
    char choices[sizeof error->message] = "";
    for (size_t i = 0, length = 0; i < served->count && length < sizeof choices; i++)
        length += (size_t)snprintf(choices + length, sizeof choices - length, "%s%s", i ? ", " : "",
                                   served->sets[i].id);
    char excerpt[SIT_EXCERPT_BYTES];
    return sit_fail(error, SIT_BAD_INPUT, "no rule set here is called '%s'; there are %s",
                    sit_excerpt(name, strlen(name), excerpt), choices);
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
