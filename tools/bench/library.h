/* The public calls of libsitb, as probes to time. */
#ifndef SIT_TOOLS_BENCH_LIBRARY_H
#define SIT_TOOLS_BENCH_LIBRARY_H

#include "tools/bench/probes.h"

/* These take a sitb_set. A peer can give the same digests for results and roots. */
bench_probe bench_probe_result, bench_probe_distances, bench_probe_root;

#endif
