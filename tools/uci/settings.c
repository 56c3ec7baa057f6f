#include "tools/uci/settings.h"

#include "core/part.h"
#include "probe/sitb.h"
#include "tools/cli/directories.h"
#include "tools/uci/xboard.h"

#include <stdlib.h>

enum { MIB_BITS = 20, MOST_CACHE_MIB = 1 << 20 };

void uci_settings_init(uci_settings *settings, uci_tables *tables, bool has_engine) {
    *settings = (uci_settings){.has_engine = has_engine,
                               .first_tables = tables,
                               .tables = uci_tables_hold(tables),
                               .most_men = SIT_MAX_PART_MEN,
                               .multipv = 1,
                               .sittuyin = true};
}

void uci_settings_free(uci_settings *settings) {
    uci_tables_release(settings->tables);
    uci_tables_release(settings->first_tables);
}

static int cache_mib(const uci_tables *tables) {
    uint64_t mib =
        (tables->cache_bytes ? tables->cache_bytes : SITB_DEFAULT_CACHE_BYTES) >> MIB_BITS;
    return mib < 1 ? 1 : mib > MOST_CACHE_MIB ? MOST_CACHE_MIB : (int)mib;
}

void uci_settings_declare(const uci_settings *settings, uci_queue *out) {
    const uci_tables *first = settings->first_tables;
    if (!settings->has_engine)
        uci_queue_print(out,
                        "option name UCI_Variant type combo default sittuyin var sittuyin\n"
                        "option name MultiPV type spin default 1 min 1 max %d\n"
                        "option name Ponder type check default false\n",
                        SITB_MAX_MOVES);
    uci_queue_print_line(out, "option name TablebasePath type string default %s",
                         first->arguments.path_list);
    uci_queue_print_line(out, "option name TablebaseRules type string default %s",
                         first->rules_argument);
    uci_queue_print(out,
                    "option name TablebaseCache type spin default %d min 1 max %d\n"
                    "option name TablebaseMen type spin default %d min 0 max %d\n",
                    cache_mib(first), MOST_CACHE_MIB, SIT_MAX_PART_MEN, SIT_MAX_PART_MEN);
}

/* ---- The tables ---- */

static sit_status replace_tables(uci_settings *settings, const cli_arguments *arguments,
                                 uint64_t cache_bytes, sit_error *error) {
    uci_tables *tables = uci_tables_new(arguments, cache_bytes, NULL);
    if (!tables)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    uci_tables_release(settings->tables);
    settings->tables = tables;
    return SIT_OK;
}

/* GUIs send every option before every game, so a value that is in force leaves the cache alone. */

static sit_status set_path(uci_settings *settings, const char *value, sit_error *error) {
    const uci_tables *tables = settings->tables;
    cli_arguments arguments = tables->arguments;
    const char *path = *value ? value : settings->first_tables->arguments.path_list;
    if (cli_find_directories(path, &arguments, error) != SIT_OK)
        return SIT_BAD_INPUT;
    if (strcmp(arguments.path_list, tables->arguments.path_list) == 0)
        return SIT_OK;
    return replace_tables(settings, &arguments, tables->cache_bytes, error);
}

static sit_status set_rules(uci_settings *settings, const char *value, sit_error *error) {
    const uci_tables *tables = settings->tables;
    cli_arguments arguments = tables->arguments;
    arguments.rules_argument = *value ? value : settings->first_tables->rules_argument;
    sit_status status =
        cli_find_rules(&arguments, arguments.rules_argument, &arguments.rules, error);
    if (status != SIT_OK || (sit_rules_equal(&arguments.rules, &tables->arguments.rules) &&
                             arguments.rules.repetition == tables->arguments.rules.repetition &&
                             strcmp(arguments.rules.name, tables->arguments.rules.name) == 0))
        return status;
    return replace_tables(settings, &arguments, tables->cache_bytes, error);
}

static sit_status set_cache(uci_settings *settings, const char *value, sit_error *error) {
    int mib = 0;
    sit_status status = cli_parse_number("it", value, 1, MOST_CACHE_MIB, &mib, error);
    if (status != SIT_OK || mib == cache_mib(settings->tables))
        return status;
    return replace_tables(settings, &settings->tables->arguments, (uint64_t)mib << MIB_BITS, error);
}

static sit_status set_men(uci_settings *settings, const char *value, sit_error *error) {
    return cli_parse_number("it", value, 0, SIT_MAX_PART_MEN, &settings->most_men, error);
}

/* A value runs to the end of the line. It may be in quotes, and UCI writes none as <empty>. */
static sit_status copy_value(uci_word value, char text[SIT_PATH_BYTES], sit_error *error) {
    const char *start = value.text;
    size_t length = 0;
    for (uci_word word = value; word.length; word = uci_next_word(word))
        length = (size_t)(word.text - start) + word.length;
    if (length > 1 && *start == '"' && start[length - 1] == '"') {
        start++;
        length -= 2;
    }
    if (length >= SIT_PATH_BYTES)
        return sit_fail(error, SIT_BAD_INPUT, "its value has over %d bytes", SIT_PATH_BYTES - 1);
    snprintf(text, SIT_PATH_BYTES, "%.*s", uci_word_is(value, "<empty>") ? 0 : (int)length, start);
    return SIT_OK;
}

/* Returns whether the option is one of the tables'. */
static bool set_table_option(uci_settings *settings, uci_word name, uci_word value,
                             uci_queue *out) {
    static const struct {
        const char *name;
        sit_status (*set)(uci_settings *settings, const char *value, sit_error *error);
    } options[] = {{"TablebasePath", set_path},
                   {"TablebaseRules", set_rules},
                   {"TablebaseCache", set_cache},
                   {"TablebaseMen", set_men}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (!uci_word_is_like(name, options[i].name))
            continue;
        char text[SIT_PATH_BYTES] = "";
        sit_error error;
        if (copy_value(value, text, &error) != SIT_OK ||
            options[i].set(settings, text, &error) != SIT_OK)
            uci_queue_remark(out, "error: %s stays as it was: %s", options[i].name, error.message);
        return true;
    }
    return false;
}

/* ---- The rest ---- */

static bool is_skill_level(uci_word name) {
    return uci_word_is_like(name, "Skill") && uci_word_is_like(uci_next_word(name), "Level") &&
           (uci_word_is(uci_next_word(uci_next_word(name)), "type") ||
            uci_word_is(uci_next_word(uci_next_word(name)), "value"));
}

static uci_word word_after(uci_word line, const char *keyword) {
    return uci_next_word(uci_find_word(line, keyword));
}

bool uci_settings_set(uci_settings *settings, uci_word line, uci_queue *out) {
    uci_word name = word_after(line, "name");
    uci_word value = word_after(name, "value");
    if (set_table_option(settings, name, value, out))
        return false;
    bool alone = !settings->has_engine;
    char excerpt[SIT_EXCERPT_BYTES];
    char *end = NULL;
    long number = strtol(value.text, &end, 10);
    if (uci_word_is_like(name, "UCI_Variant") && value.length) {
        settings->variant_chosen = true;
        settings->sittuyin = uci_word_is_like(value, "sittuyin");
        if (alone && settings->sittuyin)
            uci_describe_variant(out);
        else if (alone)
            uci_queue_remark(out, "the only variant is sittuyin, not '%s'",
                             sit_excerpt(value.text, value.length, excerpt));
    } else if (uci_word_is_like(name, "MultiPV")) {
        if (number >= 1 && end == value.text + value.length)
            settings->multipv = number < SITB_MAX_MOVES ? (int)number : SITB_MAX_MOVES;
        else if (alone)
            uci_queue_remark(out, "MultiPV is a number from 1 up, not '%s'",
                             sit_excerpt(value.text, value.length, excerpt));
    } else if (alone && !uci_word_is_like(name, "Ponder")) {
        uci_queue_remark(out, "there is no option '%s'",
                         sit_excerpt(name.text, name.length, excerpt));
    } else if (is_skill_level(name) && end > value.text) {
        settings->skill.chosen = true;
        settings->skill.value = number;
    } else if (uci_word_is_like(name, "UCI_LimitStrength") && value.length) {
        settings->limit_strength.chosen = true;
        settings->limit_strength.value = uci_word_is_like(value, "true");
    }
    return true;
}

void uci_settings_hear(uci_settings *settings, uci_word line) {
    uci_word name = word_after(line, "name");
    uci_word value = word_after(name, "default");
    if (uci_word_is_like(name, "UCI_Variant") && !settings->variant_chosen) {
        settings->sittuyin = uci_word_is_like(value, "sittuyin");
    } else if (is_skill_level(name)) {
        settings->skill.offered = true;
        settings->skill.full = strtol(word_after(name, "max").text, NULL, 10);
        if (!settings->skill.chosen)
            settings->skill.value = strtol(value.text, NULL, 10);
    } else if (uci_word_is_like(name, "UCI_LimitStrength")) {
        settings->limit_strength.offered = true;
        if (!settings->limit_strength.chosen)
            settings->limit_strength.value = uci_word_is_like(value, "true");
    }
}

bool uci_settings_weaken_engine(const uci_settings *settings) {
    return (settings->skill.offered && settings->skill.value < settings->skill.full) ||
           (settings->limit_strength.offered && settings->limit_strength.value);
}
