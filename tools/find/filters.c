#include "tools/find/filters.h"

#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* In any letter case, and with '_' for '-'. */
static bool is_word(const char *text, size_t length, const char *word) {
    size_t at = 0;
    while (at < length && (text[at] == '_' ? '-' : sit_lower(text[at])) == word[at])
        at++;
    return at == length && !word[at];
}

bool find_read_kind(const char *text, sit_search_kind *kind) {
    for (*kind = 0; *kind < SIT_SEARCH_KINDS; ++*kind)
        if (is_word(text, strlen(text), sit_search_kind_name(*kind)))
            return true;
    return false;
}

bool find_read_to_move(const char *text, bool to_move[2]) {
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK; side++)
        to_move[side] = !text || is_word(text, strlen(text), sit_color_name(side)) ||
                        is_word(text, strlen(text), side == SIT_WHITE ? "w" : "b");
    return to_move[SIT_WHITE] || to_move[SIT_BLACK];
}

bool find_read_results(const char *text, unsigned *results) {
    *results = text ? 0 : SIT_EVERY_RESULT;
    for (size_t length = 0; text && *(text += strspn(text, ", ")); text += length) {
        length = strcspn(text, ", ");
        sit_stored_result result = 0;
        while (!is_word(text, length, sit_stored_result_name(result)))
            if (++result == SIT_STORED_RESULTS)
                return false;
        *results |= 1U << result;
    }
    return *results;
}

bool find_read_range(const char *text, int ceiling, int *least, int *most) {
    char *rest = NULL;
    long first = strtol(text, &rest, 10);
    long last = first;
    rest += strspn(rest, " ");
    if (*rest == '-')
        last = *++rest ? strtol(rest, &rest, 10) : ceiling;
    if (*rest || first < 1 || first > ceiling || last < first)
        return false;
    *least = (int)first;
    *most = last < ceiling ? (int)last : ceiling;
    return true;
}
