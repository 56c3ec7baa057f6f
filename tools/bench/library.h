/* The public calls of this sitb or of an earlier one, so that both are reached in the same way. */
#ifndef SIT_TOOLS_BENCH_LIBRARY_H
#define SIT_TOOLS_BENCH_LIBRARY_H

#include "tools/bench/probes.h"

typedef struct {
    sitb_status (*open)(const sitb_options *, sitb_set **, sitb_error *);
    void (*close)(sitb_set *);
    sitb_status (*result)(sitb_set *, const sitb_position *, sitb_result *, sitb_error *);
    sitb_status (*distances)(sitb_set *, const sitb_position *, sitb_answer *, sitb_error *);
    sitb_status (*root)(sitb_set *, const sitb_position *, const sitb_position *, size_t,
                        sitb_root *, sitb_error *);
} bench_library;

/* Sets `*function` to one of a loaded library's. `handle` is from dlopen(). */
bool bench_find_function(void *handle, const char *name, void *function);

/* `path` is absolute. The library stays loaded. */
sit_status bench_library_load(const char *path, bench_library *library, sit_error *error);

typedef struct {
    const bench_library *library;
    sitb_set *set;
} bench_set;

/* `library` is NULL for ours. Close the set even on failure. */
sit_status bench_set_open(const bench_library *library, const char *path, const sit_rules *rules,
                          size_t cache_bytes, bench_set *set, sit_error *error);
void bench_set_close(const bench_set *set);

/* These take a bench_set. */
bench_probe bench_probe_result, bench_probe_distances, bench_probe_root;
/* A root whose digest has every move's result and distances, which no peer can give. */
bench_probe bench_probe_moves;

#endif
