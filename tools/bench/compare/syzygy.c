#include "tools/bench/compare/syzygy.h"

#include "tools/bench/compare/programs.h"
#include "tools/bench/stages.h"

#include <stdio.h>
#include <stdlib.h>

static char *path_of(const char *dir, sit_material material, bool distances,
                     char path[SIT_PATH_BYTES]) {
    char name[SIT_MATERIAL_NAME_BYTES];
    snprintf(path, SIT_PATH_BYTES, "%s/%s.%s", dir, sit_material_name(material, name),
             distances ? "rtbz" : "rtbw");
    return path;
}

/* 0 unless every file that is asked for is there. */
static uint64_t bytes_in(const char *dir, sit_material material, bool distances) {
    char path[SIT_PATH_BYTES];
    uint64_t results = bench_file_bytes(path_of(dir, material, false, path));
    uint64_t rest = distances ? bench_file_bytes(path_of(dir, material, true, path)) : 0;
    return results && (rest || !distances) ? results + rest : 0;
}

static sit_status make(const comparison *c, const char *dir, sit_material material, bool distances,
                       double values[COMPARE_MEASURES], sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_material_name(material, name);
    if (!c->rtbgen)
        return sit_fail(error, SIT_MISSING, "%s lacks Syzygy's %s; give --rtbgen to make it", dir,
                        name);
    const char *only = NULL;
    if (!distances || bytes_in(dir, material, false))
        only = distances ? "--dtz" : "--wdl";
    const char *const argv[] = {c->rtbgen, "-t", "2", name, only, NULL};
    setenv("RTBPATH", c->syzygy_tables, 1);
    sit_status status = compare_run(argv, dir, values, error);
    values[FILE_BYTES] = (double)bytes_in(dir, material, distances);
    if (status == SIT_OK && values[FILE_BYTES] == 0)
        return sit_fail(error, SIT_SYSTEM, "%s wrote no tables for %s", c->rtbgen, name);
    return status;
}

static sit_status need_smaller(const comparison *c, sit_material material, bool distances,
                               sit_error *error);

static sit_status need_kept(const comparison *c, sit_material material, bool distances,
                            sit_error *error) {
    sit_status status = need_smaller(c, material, distances, error);
    if (status != SIT_OK || bytes_in(c->syzygy_tables, material, distances))
        return status;
    double values[COMPARE_MEASURES];
    return make(c, c->syzygy_tables, material, distances, values, error);
}

static sit_status need_smaller(const comparison *c, sit_material material, bool distances,
                               sit_error *error) {
    sit_material smaller[SIT_MAX_SUCCESSORS];
    sit_status status = SIT_OK;
    for (int i = sit_material_successors(material, smaller); i-- > 0 && status == SIT_OK;)
        status = need_kept(c, smaller[i], distances, error);
    return status;
}

sit_status syzygy_need(const comparison *c, sit_material material, bool distances,
                       sit_error *error) {
    return bytes_in(c->scratch, material, true) ? SIT_OK : need_kept(c, material, distances, error);
}

sit_status syzygy_time(const comparison *c, sit_material material, double values[COMPARE_MEASURES],
                       sit_error *error) {
    char path[SIT_PATH_BYTES];
    remove(path_of(c->scratch, material, false, path));
    remove(path_of(c->scratch, material, true, path));
    sit_status status = need_smaller(c, material, true, error);
    return status == SIT_OK ? make(c, c->scratch, material, true, values, error) : status;
}
