/* The tab-separated files of tests/data. */
#ifndef SIT_TESTS_SUPPORT_TSV_H
#define SIT_TESTS_SUPPORT_TSV_H

#define TSV_MAX_COLUMNS 16

typedef struct {
    int rows;
    const char *(*cell)[TSV_MAX_COLUMNS]; /* by row and column; "" past the end of a row */
} tsv;

/* Reads tests/data/NAME without its '#' lines, and fails the test if that leaves no row. The result
 * lasts until the test ends. */
tsv tsv_read(const char *name);

/* A cell's number, or -1 for "-". */
long long tsv_number(const char *cell);

#endif
