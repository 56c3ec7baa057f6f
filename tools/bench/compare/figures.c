#include "tools/bench/compare/figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sit_status compare_note(compare_subject **list, const char *name, compare_figure figure,
                        double value, sit_error *error) {
    while (*list && strcmp((*list)->name, name) != 0)
        list = &(*list)->next;
    if (!*list && !(*list = calloc(1, sizeof **list)))
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    compare_subject *subject = *list;
    snprintf(subject->name, sizeof subject->name, "%s", name);
    subject->values[figure][subject->rounds[figure]++] = value;
    return SIT_OK;
}

void compare_subjects_free(compare_subject *list) {
    for (compare_subject *next = NULL; list; list = next) {
        next = list->next;
        free(list);
    }
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

double compare_median(const compare_subject *subject, compare_figure figure) {
    size_t count = (size_t)subject->rounds[figure];
    double sorted[COMPARE_MOST_ROUNDS];
    memcpy(sorted, subject->values[figure], count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    return count ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : 0;
}
