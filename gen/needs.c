#include "gen/needs.h"

#include "gen/memory.h"

sit_needs sit_job_needs(const sit_rules *rules, sit_job job, int threads, uint64_t budget_bytes) {
    sit_needs needs = {0};
    double positions = (double)sit_ending_positions(job.material);
    for (sit_metric pass = SIT_WDL; pass <= SIT_DTM; pass++) {
        if (!sit_pass_files(rules, job, pass))
            continue;
        sit_memory_plan memory = sit_plan_memory(job.material, pass, threads, budget_bytes);
        if (memory.least_bytes > needs.least_memory_bytes)
            needs.least_memory_bytes = memory.least_bytes;
        if (memory.least_bytes + memory.journal_bytes > needs.memory_bytes)
            needs.memory_bytes = memory.least_bytes + memory.journal_bytes;
        if (positions > (double)memory.journal_bytes)
            needs.spill_bytes = (uint64_t)(0.4 * (positions - (double)memory.journal_bytes));
        needs.file_bytes += (uint64_t)(0.12 * positions);
        needs.seconds += 11e-9 * positions / threads;
    }
    return needs;
}
