#include "gen/solve/recode.h"

#include "gen/solve/sources.h"
#include "tables/file/header.h"

#include <stdlib.h>
#include <string.h>

sit_status sit_recode_load(sit_pass *pass, sit_error *error) {
    sit_metric metric = (sit_metric)sit_first(pass->files);
    sit_status status = sit_table_find(sit_read_dirs(pass->options), pass->options->rules,
                                       pass->material, metric, &pass->finished, error);
    if (status != SIT_OK)
        return status;
    if (metric == SIT_DTH) {
        const sit_coding *coding = &sit_table_header(pass->finished)->coding[SIT_WHITE];
        pass->geometry->layout = coding->layout;
        pass->delay_block_bits = coding->block_bits;
        return SIT_OK;
    }
    pass->sources.metric = metric;
    for (sit_color side = SIT_WHITE; side <= SIT_BLACK && status == SIT_OK; side++)
        if (sit_table_leaves_captures(pass->finished))
            status = sit_exact_load_captures(&pass->sources, side, error);
    return status == SIT_OK ? sit_sources_load_own(pass, error) : status;
}

sit_status sit_recode_stats(const sit_pass *pass, sit_color side, sit_stats *stats,
                            sit_error *error) {
    const sit_stats *kept = sit_table_stats(pass->finished, side);
    *stats = *kept;
    stats->tally = calloc(kept->count + 1, sizeof *kept->tally);
    if (!stats->tally)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    memcpy(stats->tally, kept->tally, kept->count * sizeof *kept->tally);
    return SIT_OK;
}
