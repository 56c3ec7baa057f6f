#include "tables/file/survey.h"

#include "core/text.h"
#include "tables/file/part_file.h"
#include "tables/file/table.h"
#include "tables/os/os.h"

#include <stdio.h>
#include <string.h>

static bool join_path(const char *dir, const char *name, char path[SIT_PATH_BYTES]) {
    return snprintf(path, SIT_PATH_BYTES, "%s/%s", dir, name) < SIT_PATH_BYTES;
}

bool sit_read_file_name(const char *file, sit_material *material, sit_metric *metric) {
    char given[SIT_MATERIAL_NAME_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    size_t length = strcspn(file, ".");
    if (!file[length] || length >= sizeof given)
        return false;
    memcpy(given, file, length);
    given[length] = '\0';
    if (sit_material_parse(given, material, NULL) != SIT_OK ||
        (sit_material_men(*material) > SIT_MAX_TABLE_MEN && !sit_material_has_parts(*material)) ||
        strcmp(given, sit_material_name(*material, name)) != 0)
        return false;
    for (*metric = SIT_WDL; *metric < SIT_METRICS; ++*metric)
        if (strcmp(file + length + 1, sit_metric_name(*metric)) == 0)
            return true;
    return false;
}

/* ---- One rule set's files ---- */

/* The rules, without a name, that made a whole table or a file of parts. */
static bool rules_of_file(const char *path, sit_rules *rules) {
    sit_status status = sit_table_rules_at(path, rules, NULL);
    sit_part_file *file = NULL;
    if (status == SIT_MISSING &&
        (status = sit_part_file_open(path, NULL, sit_bare_kings(), SIT_WDL, &file, NULL)) == SIT_OK)
        *rules = file->rules;
    sit_part_file_close(file, NULL);
    return status == SIT_OK;
}

typedef struct {
    const sit_rules *rules;
    sit_file_visitor *visit;
    void *context;
    const char *dir;
    bool flat; /* else it is the rule set's own folder, where names are trusted */
} table_survey;

static bool survey_file(void *context, const char *file) {
    const table_survey *survey = (const table_survey *)context;
    sit_material material;
    sit_metric metric = SIT_WDL;
    char path[SIT_PATH_BYTES];
    sit_rules rules;
    if (!sit_read_file_name(file, &material, &metric) || !join_path(survey->dir, file, path))
        return true;
    if (!survey->flat || !rules_of_file(path, &rules) || sit_rules_equal(&rules, survey->rules))
        survey->visit(survey->context, path, material, metric);
    return true;
}

static sit_status survey_folder(table_survey survey, sit_error *error) {
    sit_error cause;
    sit_status status = sit_os_list(survey.dir, survey_file, &survey, &cause);
    if (status == SIT_OK || status == SIT_MISSING)
        return SIT_OK;
    return sit_fail(error, status, "cannot list %s: %s", survey.dir, cause.message);
}

sit_status sit_survey_files(const char *path_list, const sit_rules *rules, sit_file_visitor *visit,
                            void *context, sit_error *error) {
    char folder[SIT_FOLDER_BYTES];
    char path[SIT_PATH_BYTES];
    sit_status status = SIT_OK;
    for (char dir[SIT_PATH_BYTES]; status == SIT_OK && sit_next_dir(&path_list, dir);) {
        if (join_path(dir, sit_rules_folder(rules, folder), path))
            status = survey_folder((table_survey){rules, visit, context, path, false}, error);
        if (status == SIT_OK)
            status = survey_folder((table_survey){rules, visit, context, dir, true}, error);
    }
    return status;
}

typedef struct {
    sit_table_visitor *visit;
    void *context;
    sit_status status;
    sit_error *error;
} whole_survey;

static void visit_if_whole(void *context, const char *path, sit_material material,
                           sit_metric metric) {
    whole_survey *survey = (whole_survey *)context;
    bool of_parts = sit_material_men(material) > SIT_MAX_TABLE_MEN;
    if (survey->status == SIT_OK && !of_parts)
        survey->status = sit_ask_if_of_parts(path, &of_parts, survey->error);
    if (survey->status == SIT_OK && !of_parts)
        survey->visit(survey->context, material, metric);
}

sit_status sit_survey_tables(const char *path_list, const sit_rules *rules,
                             sit_table_visitor *visit, void *context, sit_error *error) {
    whole_survey survey = {visit, context, SIT_OK, error};
    sit_status status = sit_survey_files(path_list, rules, visit_if_whole, &survey, error);
    return status == SIT_OK ? survey.status : status;
}

/* ---- Whose tables a folder holds ---- */

typedef struct {
    const char *dir;
    sit_rules *rules;
    bool found;
} header_search;

static bool try_header(void *context, const char *file) {
    header_search *search = (header_search *)context;
    sit_material material;
    sit_metric metric = SIT_WDL;
    char path[SIT_PATH_BYTES];
    search->found = sit_read_file_name(file, &material, &metric) &&
                    join_path(search->dir, file, path) && rules_of_file(path, search->rules);
    return !search->found;
}

/* The rules, without a name, of a sound table that lies in `dir` itself. */
static bool rules_in(const char *dir, sit_rules *rules) {
    header_search search = {dir, rules, false};
    (void)sit_os_list(dir, try_header, &search, NULL);
    return search.found;
}

/* The same where folders cannot be listed: every set of tables starts with one of three men. */
static bool rules_in_unlisted(const char *dir, sit_rules *rules) {
    sit_material endings[SIT_PIECE_KINDS];
    size_t count = sit_material_list(3, endings, SIT_PIECE_KINDS);
    char path[SIT_PATH_BYTES];
    for (size_t i = 0; i < count; i++)
        if (sit_flat_table_path(dir, endings[i], SIT_WDL, path, NULL) == SIT_OK &&
            rules_of_file(path, rules))
            return true;
    return false;
}

static const sit_rules *builtin_like(const sit_rules *rules) {
    const sit_rules *builtin = NULL;
    for (size_t i = 0; (builtin = sit_rules_builtin_at(i)); i++)
        if (sit_rules_equal(builtin, rules))
            break;
    return builtin;
}

static void note_any_table(void *found, const char *path, sit_material material,
                           sit_metric metric) {
    (void)path;
    (void)material;
    (void)metric;
    *(bool *)found = true;
}

char *sit_survey_home(const char *dir, const sit_rules *rules, char home[SIT_PATH_BYTES]) {
    char folder[SIT_FOLDER_BYTES];
    char nested[SIT_PATH_BYTES];
    size_t length = strlen(dir);
    while (length > 1 && strchr(SIT_NAME_SEPARATORS, dir[length - 1]))
        length--;
    size_t name = sit_last_name(dir, length);
    bool has_nested = false;
    table_survey survey = {rules, note_any_table, &has_nested, nested, false};
    sit_rules found;
    bool own = strlen(sit_rules_folder(rules, folder)) == length - name &&
               memcmp(folder, dir + name, length - name) == 0 && join_path(dir, folder, nested) &&
               survey_folder(survey, NULL) == SIT_OK && !has_nested && rules_in(dir, &found) &&
               sit_rules_equal(&found, rules);
    if (own && name)
        (void)snprintf(home, SIT_PATH_BYTES, "%.*s", (int)(name > 1 ? name - 1 : name), dir);
    else
        (void)snprintf(home, SIT_PATH_BYTES, "%s", own ? "." : dir);
    return home;
}

/* ---- Hints ---- */

/* A rule set's folder is one level down, so tables that are one further are two. The count of
 * places keeps a look at a large tree short. */
enum { HINT_LEVELS = 2, HINT_PLACES = 1000 };

typedef struct {
    const sit_rules *rules;
    char *hint;
    bool found_ours;
    int places_left;
    const char *dir;
    int levels_left;
} hint_search;

static void describe_place(hint_search *search, const char *place, const sit_rules *found) {
    const sit_rules *builtin = builtin_like(found);
    char text[SIT_HINT_BYTES];
    int length = 0;
    if ((search->found_ours = sit_rules_equal(found, search->rules)))
        length =
            snprintf(text, sizeof text, "; tables of these rules are further down, in %s", place);
    else if (!*search->hint)
        length = snprintf(text, sizeof text, "; the tables in %s are of %s%s, not %s", place,
                          builtin ? "the rules " : "other rules", builtin ? builtin->name : "",
                          search->rules->name);
    if (length > 0 && length < (int)sizeof text)
        memcpy(search->hint, text, (size_t)length + 1);
}

static bool look_below(void *context, const char *name);

static void look_in(hint_search *search, const char *place) {
    sit_rules found;
    if (rules_in(place, &found))
        describe_place(search, place, &found);
    if (search->found_ours || !search->levels_left)
        return;
    const char *above = search->dir;
    search->dir = place;
    search->levels_left--;
    (void)sit_os_list(place, look_below, search, NULL);
    search->levels_left++;
    search->dir = above;
}

static bool look_below(void *context, const char *name) {
    hint_search *search = (hint_search *)context;
    char place[SIT_PATH_BYTES];
    sit_material material;
    sit_metric metric = SIT_WDL;
    if (*name != '.' && !sit_read_file_name(name, &material, &metric) &&
        join_path(search->dir, name, place)) {
        search->places_left--;
        look_in(search, place);
    }
    return !search->found_ours && search->places_left > 0;
}

char *sit_survey_hint(const char *path_list, const sit_rules *rules, char hint[SIT_HINT_BYTES]) {
    bool any = false;
    *hint = '\0';
    if (sit_survey_files(path_list, rules, note_any_table, &any, NULL) != SIT_OK || any)
        return hint;
    if (*SIT_PATH_LIST_SEPARATOR == ':' && strchr(path_list, ';'))
        snprintf(hint, SIT_HINT_BYTES, "; the separator between directories is ':', not ';'");
    hint_search search = {rules, hint, false, HINT_PLACES, NULL, HINT_LEVELS};
    for (char dir[SIT_PATH_BYTES]; !search.found_ours && sit_next_dir(&path_list, dir);)
        look_in(&search, dir);
    return hint;
}

/* ---- Rule sets by name ---- */

typedef struct {
    const char *name;
    const char *dir;
    sit_rules rules;
    bool found;
    char rival[SIT_FOLDER_BYTES]; /* the folder of a second rule set of that name */
} rules_search;

/* The length of NAME in a folder's NAME-HASH, or 0. */
static size_t name_before_hash(const char *folder) {
    const size_t suffix = SIT_FOLDER_BYTES - SIT_RULES_NAME_BYTES;
    size_t length = strlen(folder);
    bool hashed = length > suffix && length < SIT_FOLDER_BYTES && folder[length - suffix] == '-' &&
                  strspn(folder + length - suffix + 1, "0123456789abcdef") == suffix - 1;
    return hashed ? length - suffix : 0;
}

static bool names_folder(const char *name, const char *folder) {
    size_t same = 0;
    while (name[same] && sit_lower(name[same]) == sit_lower(folder[same]))
        same++;
    size_t length = name_before_hash(folder);
    return length && !name[same] && (same == length || !folder[same]);
}

static void add_candidate(rules_search *search, sit_rules *rules, const char *name) {
    size_t length = name_before_hash(name);
    (void)snprintf(rules->name, sizeof rules->name, "%.*s", (int)(length ? length : strlen(name)),
                   name);
    if (!search->found)
        search->rules = *rules;
    else if (!sit_rules_equal(&search->rules, rules))
        sit_rules_folder(rules, search->rival);
    search->found = true;
}

static bool try_rules_folder(void *context, const char *folder) {
    rules_search *search = (rules_search *)context;
    char path[SIT_PATH_BYTES];
    sit_rules rules;
    if (names_folder(search->name, folder) && join_path(search->dir, folder, path) &&
        (rules_in(path, &rules) || rules_in_unlisted(path, &rules)))
        add_candidate(search, &rules, folder);
    return true;
}

/* A header holds no name. So tables that lie in no rule set's folder answer to any, unless they are
 * a built-in rule set's, when the name is likelier a slip. */
static void try_flat_rules(rules_search *search, const char *dir) {
    const char *folder = dir + sit_last_name(dir, strlen(dir));
    bool named = names_folder(search->name, folder);
    sit_rules rules;
    if ((named || !name_before_hash(folder)) &&
        (rules_in(dir, &rules) || rules_in_unlisted(dir, &rules)) &&
        (named || !builtin_like(&rules)))
        add_candidate(search, &rules, named ? folder : search->name);
}

sit_status sit_survey_rules(const char *path_list, const char *name, sit_rules *rules,
                            sit_error *error) {
    char dir[SIT_PATH_BYTES];
    rules_search search;
    memset(&search, 0, sizeof search);
    search.name = name;
    search.dir = dir;
    for (const char *rest = path_list; sit_next_dir(&rest, dir);) {
        sit_error cause;
        sit_status status = sit_os_list(dir, try_rules_folder, &search, &cause);
        if (status == SIT_MISSING)
            try_rules_folder(&search, name);
        else if (status != SIT_OK)
            return sit_fail(error, status, "cannot list %s: %s", dir, cause.message);
    }
    for (const char *rest = search.found ? "" : path_list; sit_next_dir(&rest, dir);)
        try_flat_rules(&search, dir);

    char excerpt[SIT_EXCERPT_BYTES];
    char folder[SIT_FOLDER_BYTES];
    sit_excerpt(name, strlen(name), excerpt);
    if (!search.found)
        return sit_fail(error, SIT_MISSING,
                        "no rule set is named '%s'; there are " SIT_BUILTIN_RULES
                        ", and your own once their tables are on the path",
                        excerpt);
    if (*search.rival)
        return sit_fail(error, SIT_BAD_INPUT,
                        "more than one rule set is named '%s': give its folder's name, %s or %s",
                        excerpt, sit_rules_folder(&search.rules, folder), search.rival);
    /* No header records this rule. */
    const sit_rules *builtin = builtin_like(&search.rules);
    search.rules.repetition = builtin && builtin->repetition;
    sit_status status = sit_rules_check(&search.rules, error);
    if (status == SIT_OK)
        *rules = search.rules;
    return status;
}
