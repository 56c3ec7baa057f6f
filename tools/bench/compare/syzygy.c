#include "tools/bench/compare/syzygy.h"

#include "tools/bench/compare/programs.h"
#include "tools/bench/stages.h"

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
                       double costs[COSTS], sit_error *error) {
    char name[SIT_MATERIAL_NAME_BYTES];
    sit_material_name(material, name);
    if (!c->rtbgen)
        return sit_fail(error, SIT_MISSING, "%s lacks Syzygy's %s; give --rtbgen to make it", dir,
                        name);
    compare_program program = {{c->rtbgen, "-t", "2", name}, dir};
    if (!distances || bytes_in(dir, material, false))
        compare_add_word(&program, distances ? "--dtz" : "--wdl");
    setenv("RTBPATH", c->tables[PEER], 1);
    sit_status status = compare_run(&program, costs, error);
    costs[BYTES] = (double)bytes_in(dir, material, distances);
    if (status == SIT_OK && costs[BYTES] == 0)
        return sit_fail(error, SIT_SYSTEM, "%s wrote no tables for %s", c->rtbgen, name);
    return status;
}

static sit_status need_smaller(const comparison *c, sit_material material, bool distances,
                               sit_error *error);

static sit_status need_kept(const comparison *c, sit_material material, bool distances,
                            sit_error *error) {
    sit_status status = need_smaller(c, material, distances, error);
    if (status != SIT_OK || bytes_in(c->tables[PEER], material, distances))
        return status;
    double costs[COSTS];
    return make(c, c->tables[PEER], material, distances, costs, error);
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

sit_status syzygy_time(const comparison *c, sit_material material, double costs[COSTS],
                       sit_error *error) {
    char path[SIT_PATH_BYTES];
    remove(path_of(c->scratch, material, false, path));
    remove(path_of(c->scratch, material, true, path));
    sit_status status = need_smaller(c, material, true, error);
    return status == SIT_OK ? make(c, c->scratch, material, true, costs, error) : status;
}
