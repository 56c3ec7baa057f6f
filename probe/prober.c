#include "probe/prober.h"

#include "tables/file/paths.h"

bool sit_prober_lists_missing(const sit_prober *prober, const sit_ending *ending,
                              sit_metric metric) {
    for (int i = 0; i < prober->missing_count; i++)
        if (prober->missing[i].ending == ending && prober->missing[i].metric == metric)
            return true;
    return false;
}

sit_status sit_prober_note_missing(sit_prober *prober, const sit_ending *ending,
                                   sit_metric metric) {
    sit_missing_file file = {ending, metric};
    if (prober->missing_count < SIT_MAX_MISSING &&
        !sit_prober_lists_missing(prober, ending, metric))
        prober->missing[prober->missing_count++] = file;
    return SIT_MISSING;
}

sit_status sit_prober_open(sit_prober *prober, sit_ending *ending, sit_metric metric,
                           sit_table_file **file) {
    if (prober->cached_only || sit_prober_lists_missing(prober, ending, metric))
        return SIT_MISSING;
    sit_status status =
        ending ? sit_set_open_file(prober->set, ending, metric, file, prober->error) : SIT_MISSING;
    return status == SIT_MISSING ? sit_prober_note_missing(prober, ending, metric) : status;
}

bool sit_prober_retries_failure(sit_prober *prober, sit_ending *ending, sit_metric metric,
                                sit_table_file *file, sit_status failure) {
    if (!file || prober->cached_only || prober->retries == SIT_MOST_RETRIES ||
        !sit_set_has_moved_on(prober->set, ending, metric, file, failure))
        return false;
    prober->retries++;
    return true;
}

sit_status sit_fail_inconsistent(const sit_prober *prober, const sit_ending *ending,
                                 sit_metric metric) {
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(prober->error, SIT_CORRUPT,
                    "%s.%s disagrees with the tables beside it; delete it and generate it again",
                    sit_material_name(ending->material, name), sit_metric_name(metric));
}

sit_status sit_prober_fail_missing(const sit_prober *prober, sit_error *error) {
    if (!error)
        return SIT_MISSING;
    if (prober->missing_count == 0)
        return sit_fail(error, SIT_MISSING, "the answer is not in the cache");
    const sit_missing_file *file = &prober->missing[0];
    if (!file->ending)
        return sit_fail(
            error, SIT_MISSING,
            "no table can hold more than %d men, or %d with at most %d beside kings and pawns",
            SIT_MAX_TABLE_MEN, SIT_MAX_PART_MEN, SIT_MAX_PART_PIECES);
    const sit_open_parts *some = atomic_load(&file->ending->parts[file->metric].first);
    if (some)
        return sit_fail(error, SIT_MISSING,
                        "%s has parts of its ending, but not the one that is needed",
                        some->file->path);
    sit_set *set = prober->set;
    char hint[SIT_HINT_BYTES];
    char folder[SIT_FOLDER_BYTES];
    char name[SIT_MATERIAL_NAME_BYTES];
    return sit_fail(error, SIT_MISSING, "no table %s/%s.%s in %s%s",
                    sit_rules_folder(&set->rules, folder),
                    sit_material_name(file->ending->material, name), sit_metric_name(file->metric),
                    *set->path ? set->path : "an empty path", sit_set_hint(set, hint));
}
