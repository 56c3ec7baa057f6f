#include "gen/kernels/kernels.h"

#include <strings.h>

extern const sit_kernels sit_portable_kernels;
#ifdef __x86_64__
extern const sit_kernels sit_avx2_kernels, sit_avx512_kernels;
#endif

sit_status sit_kernels_choose(const char *name, const sit_kernels **kernels, sit_error *error) {
    struct {
        const char *name;
        const sit_kernels *usable;
    } sets[] = {{"avx512", NULL}, {"avx2", NULL}, {"portable", &sit_portable_kernels}};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        sets[1].usable = &sit_avx2_kernels;
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
            sets[0].usable = &sit_avx512_kernels;
    }
#endif
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        if (name ? strcasecmp(name, sets[i].name) != 0 : !sets[i].usable)
            continue;
        if (!sets[i].usable)
            return sit_fail(error, SIT_BAD_INPUT, "this processor lacks %s", sets[i].name);
        *kernels = sets[i].usable;
        return SIT_OK;
    }
    return sit_fail(error, SIT_BAD_INPUT,
                    "unknown instruction set '%.40s': use avx512, avx2 or portable", name);
}
