/* A run makes small endings first, so one that is cut short lacks the very parts that were wanted,
 * and a forecast can be well off. The limit is therefore spent in a few runs, each chosen at the
 * pace of those before it. More would waste time, since each reads its whole tables anew. */
#include "tools/generate/within.h"

#include <inttypes.h>
#include <math.h>

/* The shares of what is left that the runs are chosen for, and the last for all later ones. The
 * first gets through even on a machine that is several times slower than the forecast has it. */
static const double time_shares[] = {0.1, 0.8, 0.85};
/* Sizes vary more from one ending to the next than times do, but not by the machine. */
#define SIZE_SHARE 0.5
/* A pace starts as if this share of the limit had gone at the one that is expected. */
#define PRIOR_SHARE 0.02

sit_status within_allowance(const generate_request *request, uint64_t free_disk_bytes,
                            sit_allowance *allowance, sit_error *error) {
    sit_run empty = request->settings;
    sit_status status = sit_run_prepare_jobs(&empty, NULL, 0, error);
    uint64_t budget_bytes = empty.forecast.budget_bytes;
    /* What the machine has may be a little less by the time that the run is checked. */
    if (empty.forecast.budget_is_machines)
        budget_bytes -= budget_bytes / 20;
    *allowance = request_allowance(
        request, budget_bytes, free_disk_bytes ? free_disk_bytes : empty.forecast.free_disk_bytes);
    sit_run_free(&empty);
    return status;
}

static double measure(const sit_allowance *allowance, sit_cost cost) {
    return allowance->by_bytes ? cost.bytes : cost.seconds;
}

static double *measured(const sit_allowance *allowance, sit_cost *cost) {
    return allowance->by_bytes ? &cost->bytes : &cost->seconds;
}

typedef struct {
    const generate_request *request;
    cli_making *making;
    sit_chooser chooser;
    double tables_forecast, parts_forecast; /* of the runs so far, in the limit's unit */
} spending;

static sit_status choose_run(spending *self, sit_error *error) {
    const cli_making *making = self->making;
    sit_allowance allowance;
    sit_status status = within_allowance(self->request, 0, &allowance, error);
    double limit = measure(&allowance, self->request->within);
    double prior = PRIOR_SHARE * limit;
    double tables = measure(&allowance, making->tables);
    double parts = measure(&allowance, making->parts);
    double pace = (tables + parts + prior) / (self->tables_forecast + self->parts_forecast + prior);
    *measured(&allowance, &allowance.tables_pace) =
        (tables + pace * prior) / (self->tables_forecast + prior);
    *measured(&allowance, &allowance.parts_pace) =
        (parts + pace * prior) / (self->parts_forecast + prior);
    double *most = measured(&allowance, &allowance.most);
    double left = fmin(*most, limit - measure(&allowance, cli_making_spent(making)));
    double share =
        allowance.by_bytes ? SIZE_SHARE : time_shares[making->runs < 2 ? making->runs : 2];
    const double shares[] = {share, allowance.by_bytes ? 0.9 : 1};
    self->chooser.count = 0;
    for (int i = 0; i < 2 && status == SIT_OK && !self->chooser.count; i++) {
        *most = shares[i] * left;
        status = sit_choose(&self->chooser, &allowance, error);
    }
    self->tables_forecast += measure(&allowance, self->chooser.tables);
    self->parts_forecast += measure(&allowance, self->chooser.parts);
    return status;
}

static sit_status open_chooser(const generate_request *request, sit_chooser *chooser,
                               sit_error *error) {
    return sit_chooser_open(chooser, &request->demand, &request->settings.options, request->metrics,
                            error);
}

sit_status within_make(const generate_request *request, cli_making *making, sit_error *error) {
    spending self = {.request = request, .making = making};
    making->limit = request->within;
    sit_status status = open_chooser(request, &self.chooser, error);
    while (status == SIT_OK && !making->at_limit && (status = choose_run(&self, error)) == SIT_OK &&
           self.chooser.count)
        status = cli_make(making, self.chooser.goals, self.chooser.count, request->metrics, error);
    /* Only the files can tell how far the last run came. */
    if (status == SIT_OK && making->at_limit) {
        sit_chooser_close(&self.chooser);
        status = open_chooser(request, &self.chooser, error);
    }
    if (status == SIT_OK)
        within_tell(stderr, request, &self.chooser);
    sit_chooser_close(&self.chooser);
    return status;
}

void within_tell(FILE *stream, const generate_request *request, const sit_chooser *chooser) {
    uint64_t covered = sit_chooser_coverage(chooser, SIT_STAY_THERE, NULL).plies +
                       sit_chooser_coverage(chooser, SIT_STAY_CHOSEN, NULL).plies;
    char limit[32];
    if (request->within.bytes > 0)
        cli_size(request->within.bytes, limit);
    else
        cli_duration(request->within.seconds, limit);
    fprintf(stream, "Within %s, the tables cover %" PRIu64 " of %" PRIu64 " %s", limit, covered,
            request->demand.plies,
            request->of_endings  ? "endings"
            : request->has_games ? "plies"
                                 : "positions");
    if (request->has_games)
        fprintf(stream, ", in %" PRIu64 " of %" PRIu64 " games", sit_chooser_games_reached(chooser),
                request->demand.games);
    fputs(".\n", stream);
}
