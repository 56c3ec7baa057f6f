#include "tools/bench/ending.h"
#include "tools/cli/progress.h"

#include <string.h>

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_generation(const json_t *runs) {
    printf("\n  %-26s %7s %10s %14s %12s\n", "Generation", "threads", "seconds", "M positions/s",
           "peak memory");
    size_t i = 0;
    json_t *run = NULL;
    json_array_foreach (runs, i, run) {
        const char *stage = NULL;
        json_t *cost = NULL;
        json_object_foreach (json_object_get(run, "stages"), stage, cost) {
            char size[32] = "unknown";
            if (number_in(cost, "peak_memory_bytes") > 0)
                cli_size(number_in(cost, "peak_memory_bytes"), size);
            printf("  %-26s %7.0f %10.3f %14.1f %12s\n", stage, number_in(run, "threads"),
                   number_in(cost, "seconds"), number_in(cost, "positions_per_second") / 1e6, size);
        }
    }
}

static void print_probes(const json_t *ending) {
    static const char *const labels[][2] = {{"result_cached", "result, cached"},
                                            {"result_16mb_cache", "result, 16 MB cache"},
                                            {"result_uncached", "result, no cache"},
                                            {"distance", "distance"},
                                            {"root", "root"},
                                            {"result_counted", "live count in "},
                                            {"result_late", "the same, mate too late"}};
    printf("\n  %-26s %7s %10s %14s\n", "Probes", "threads", "ns each", "probes/s");
    for (size_t kind = 0; kind < sizeof labels / sizeof *labels; kind++) {
        const json_t *timings = json_object_get(json_object_get(ending, "probes"), labels[kind][0]);
        bool counted = timings && strcmp(labels[kind][0], "result_counted") == 0;
        char label[64];
        snprintf(label, sizeof label, "%s%s", labels[kind][1],
                 counted ? text_in(ending, "counted_material") : "");
        size_t i = 0;
        json_t *timing = NULL;
        json_array_foreach (timings, i, timing) {
            printf("  %-26s %7.0f %10.0f %14.0f\n", label, number_in(timing, "threads"),
                   number_in(timing, "nanoseconds"), number_in(timing, "per_second"));
        }
    }
}

static void print_ending(const json_t *ending) {
    printf("\n%s: %.0f positions", text_in(ending, "material"), number_in(ending, "positions"));
    const char *metric = NULL;
    json_t *bytes = NULL;
    json_object_foreach (json_object_get(ending, "bytes"), metric, bytes) {
        printf(", %s %.0f bytes", metric, json_number_value(bytes));
    }
    putchar('\n');
    print_generation(json_object_get(ending, "generation"));
    print_probes(ending);
}

void bench_print(const json_t *report) {
    printf("Rules %s, kernels %s.\n\n  %-26s %7s %10s\n", text_in(report, "rules"),
           text_in(report, "isa"), "Memory", "threads", "GB/s");
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(report, "memory_bandwidth"), i, item) {
        printf("  %-26s %7.0f %10.1f\n", "streaming", number_in(item, "threads"),
               number_in(item, "bytes_per_second") / 1e9);
    }
    json_array_foreach (json_object_get(report, "endings"), i, item) {
        print_ending(item);
    }
}
