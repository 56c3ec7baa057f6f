/* The work of `sitb find`: searching each ending, and printing what is found. */
#ifndef SIT_TOOLS_FIND_RUN_H
#define SIT_TOOLS_FIND_RUN_H

#include "tools/cli/arguments.h"
#include "tools/find/found.h"

typedef struct {
    bool count;
    found_form form;
    int limit, sample; /* 0 for none */
    int seed;
    int threads;       /* 0 for as many as suit the machine */
    int margin;        /* the longest to look for, or -1 if none is given */
    sit_search search; /* only its kind and filters */
} find_request;

/* Reports its own errors, and returns the exit status. Call it before any thread starts. */
int find_run(const cli_arguments *arguments, const find_request *request);

#endif
