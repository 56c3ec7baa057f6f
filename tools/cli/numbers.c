#include "tools/cli/numbers.h"

#include "core/text.h"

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
