#include "tests/support/tsv.h"

#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

tsv tsv_read(const char *name) {
    char *text = test_read_file(test_format("%s/tests/data/%s", TEST_SOURCE_DIR, name), NULL);
    size_t lines = 1;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    tsv table = {.cell = test_keep(calloc(lines, sizeof *table.cell))};
    while (text) {
        char *line = strsep(&text, "\n");
        if (!*line || *line == '#')
            continue;
        for (int column = 0; column < TSV_MAX_COLUMNS; column++)
            table.cell[table.rows][column] = line ? strsep(&line, "\t") : "";
        table.rows++;
    }
    cr_assert_gt(table.rows, 0, "%s has no rows", name);
    return table;
}

long long tsv_number(const char *cell) {
    if (strcmp(cell, "-") == 0)
        return -1;
    char *end = NULL;
    long long number = strtoll(cell, &end, 10);
    cr_assert(end > cell && !*end, "'%s' is not a number", cell);
    return number;
}
