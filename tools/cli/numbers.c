#include "tools/cli/numbers.h"

#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

sit_status cli_parse_number(const char *name, const char *text, int least, int most, int *number,
                            sit_error *error) {
    const char *start = sit_skip_blanks(text);
    char *end = NULL;
    long long value = strtoll(start, &end, 10);
    char excerpt[SIT_EXCERPT_BYTES];
    if (end == start || *sit_skip_blanks(end) || value < least || value > most)
        return sit_fail(error, SIT_BAD_INPUT, "%s takes a whole number from %d to %d, not '%s'",
                        name, least, most, sit_excerpt(text, strlen(text), excerpt));
    *number = (int)value;
    return SIT_OK;
}

sit_status cli_parse_size(const char *name, const char *text, uint64_t *bytes, sit_error *error) {
    static const char units[] = "kmgt";
    const char *start = sit_skip_blanks(text);
    char *end = NULL;
    double value = strtod(start, &end);
    bool plain = end > start && end == start + strspn(start, DIGITS ".");
    const char *at = sit_skip_blanks(end);
    const char *unit = *at ? strchr(units, sit_lower(*at)) : NULL;
    if (unit) {
        value *= (double)(1ULL << 10 * (unit - units + 1));
        at += strncasecmp(at + 1, "ib", 2) == 0 ? 2 : 1;
    }
    at += sit_lower(*at) == 'b';
    char excerpt[SIT_EXCERPT_BYTES];
    if (!plain || *sit_skip_blanks(at) || value < 1 || value > 0x1p62)
        return sit_fail(error, SIT_BAD_INPUT, "%s takes a size such as 512M or 20G, not '%s'", name,
                        sit_excerpt(text, strlen(text), excerpt));
    *bytes = (uint64_t)value;
    return SIT_OK;
}

/* 0 if the word is no unit of time. */
static double unit_seconds(const char *word, size_t length) {
    static const struct {
        const char *name, *short_name;
        double seconds;
    } units[] = {{"seconds", "secs", 1},
                 {"minutes", "mins", 60},
                 {"hours", "hrs", 3600},
                 {"days", "d", 86400}};
    for (size_t i = 0; length && i < sizeof units / sizeof *units; i++)
        if (!strncasecmp(word, units[i].name, length) ||
            !strncasecmp(word, units[i].short_name, length))
            return units[i].seconds;
    return 0;
}

static bool read_time(const char *text, double *seconds) {
    for (*seconds = 0; *(text = sit_skip_blanks(text));) {
        char number[32];
        size_t length = strspn(text, DIGITS ".");
        snprintf(number, sizeof number, "%.*s", (int)length, text);
        char *end = NULL;
        double value = strtod(number, &end);
        const char *word = sit_skip_blanks(text + length);
        text = word + strcspn(word, DIGITS ". \t\r\n");
        double unit = unit_seconds(word, (size_t)(text - word));
        if (!length || end != number + length || unit == 0)
            return false;
        *seconds += value * unit;
    }
    return true;
}

sit_status cli_parse_time_or_size(const char *name, const char *text, double *seconds,
                                  double *bytes, sit_error *error) {
    char excerpt[SIT_EXCERPT_BYTES];
    sit_excerpt(text, strlen(text), excerpt);
    double time = 0;
    uint64_t size = 0;
    bool is_time = read_time(text, &time) && time > 0 && time <= 1e9;
    const char *unit = text + strspn(text, DIGITS ". \t\r\n");
    bool is_size = *unit && cli_parse_size(name, text, &size, NULL) == SIT_OK;
    if (is_time && is_size && *unit == 'm')
        return sit_fail(error, SIT_BAD_INPUT,
                        "%s '%s' could be minutes or megabytes; write min or M", name, excerpt);
    if (!is_time && !is_size)
        return sit_fail(error, SIT_BAD_INPUT,
                        "%s takes a time such as 90s, 10min or 2h, or a size such as 50G, not '%s'",
                        name, excerpt);
    if (is_size)
        *bytes = (double)size;
    else
        *seconds = time;
    return SIT_OK;
}
