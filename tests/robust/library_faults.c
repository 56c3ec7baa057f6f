/* Each allocation, open and read of the library fails in turn. The call says so and leaks nothing,
 * and works when it is tried again. */
#include "gen/jobs/route.h"
#include "tests/robust/faults.h"
#include "tests/robust/site.h"
#include "tools/audit/missing_tables.h"

#include <fcntl.h>
#include <stdio.h>

typedef struct {
    sitb_set *set;
    sitb_position position;
    struct {
        int most_men;
        sitb_result result;
        sitb_answer answer;
        sitb_root root;
        sitb_move line[40];
        size_t length;
    } out;
} session;

enum { OPEN, RESULT, DISTANCES, ROOT, LINE, STEPS };

static sitb_status take_step(session *s, int step, sitb_error *error) {
    sitb_status status = SITB_OK;
    switch (step) {
    case OPEN:
        status = sitb_open(&(sitb_options){.path = test_tables_dir(), .rules_name = "fairy"},
                           &s->set, error);
        s->out.most_men = s->set ? sitb_most_men(s->set) : 0;
        return status
                   ? status
                   : sitb_parse_fen(s->set, "8/8/8/8/R2k3r/8/8/1K6 b - - 3 9", &s->position, error);
    case RESULT:
        return sitb_probe_result(s->set, &s->position, &s->out.result, error);
    case DISTANCES:
        return sitb_probe_distances(s->set, &s->position, &s->out.answer, error);
    case ROOT:
        return sitb_probe_root(s->set, &s->position, &s->position, 1, &s->out.root, error);
    default:
        return sitb_probe_line(s->set, &s->position, NULL, 0, s->out.line, COUNT_OF(s->out.line),
                               &s->out.length, error);
    }
}

static int count_open_files(void) {
    int count = 0;
    for (int file = 0; file < 256; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* Criterion allocates, so nothing is asserted while the plan is active. */
static void run_session(fault_plan *plan, session *s) {
    sitb_status expected = plan->kind == FAULT_MEMORY ? SITB_NO_MEMORY : SITB_SYSTEM;
    int files = count_open_files();
    int failures = 0;
    bool proper = true;
    memset(s, 0, sizeof *s);
    plan->calls = plan->blocks_held = 0;
    fault_active = plan;
    for (int step = OPEN; step < STEPS && failures < 2;) {
        static session before;
        memcpy(&before, s, sizeof before);
        sitb_error error = {0};
        sitb_status status = take_step(s, step, &error);
        if (status == SITB_OK) {
            step++;
        } else {
            failures++;
            proper &= status == expected && *error.message && same_bytes(&before, s, sizeof before);
        }
    }
    sitb_close(s->set);
    fault_active = NULL;
    cr_assert(proper && failures == (plan->at > 0), "kind %d, call %d: %d failures", plan->kind,
              plan->at, failures);
    cr_assert(plan->blocks_held == 0 && count_open_files() == files, "kind %d, call %d leaks",
              plan->kind, plan->at);
}

static bool same_outputs(const session *a, const session *b) {
    return a->out.most_men == b->out.most_men && a->out.result == b->out.result &&
           a->out.answer.dtm_plies == b->out.answer.dtm_plies &&
           a->out.answer.dtz_plies == b->out.answer.dtz_plies &&
           a->out.root.move_count == b->out.root.move_count &&
           a->out.root.guided == b->out.root.guided && a->out.length == b->out.length &&
           same_bytes(a->out.line, b->out.line, sizeof a->out.line);
}

Test(library_faults, each_failure_is_a_status_and_leaks_nothing) {
    static fault_plan plan;
    static session clean;
    static session faulty;
    const fault_kind kinds[] = {FAULT_MEMORY, FAULT_OPEN, FAULT_READ};
    int tried = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        plan.kind = kinds[i];
        plan.at = 0;
        run_session(&plan, &clean);
        cr_assert(clean.out.answer.dtz_plies > 0 && plan.calls > 0);
        for (int calls = plan.calls; ++plan.at <= calls; tried++) {
            run_session(&plan, &faulty);
            cr_assert(same_outputs(&clean, &faulty), "kind %d, call %d", plan.kind, plan.at);
        }
    }
    printf("library: %d faults\n", tried);
}

/* Each of these asks about KFPvK, which has all its parts. It is true if it finds so, or says that
 * a read has failed. */
typedef bool parts_question(site at, const sitb_set *set);

static sit_material pawn_ending(void) {
    sit_material material;
    sit_material_parse("KFPvK", &material, NULL);
    return material;
}

static bool is_not_listed_as_missing(site at, const sitb_set *set) {
    (void)at;
    sitb_ending endings[64];
    size_t count = 0;
    sitb_status status = sitb_list_missing(set, 4, endings, COUNT_OF(endings), &count, NULL);
    for (size_t i = 0; status == SITB_OK && i < count; i++)
        if (strcmp(endings[i].name, "KFPvK") == 0)
            return false;
    return status == SITB_OK || status == SITB_SYSTEM;
}

static bool stays_by_parts(site at, const sitb_set *set) {
    (void)set;
    sit_generate_options options = {.dir = at.dir,
                                    .rules = sit_rules_builtin(at.rules),
                                    .whole_men = 3,
                                    .form = SIT_FORM_SMALLEST};
    sit_job job = {pawn_ending(), 1U << SIT_WDL};
    bool by_parts = false;
    sit_error error;
    sit_status status =
        sit_route(&options, &(sit_plan){.jobs = &job, .count = 1}, &by_parts, &error);
    return status == SIT_OK ? by_parts : status == SIT_SYSTEM;
}

/* Nothing can be made in the directory that it would write to. */
static bool is_not_made_for_an_audit(site at, const sitb_set *set) {
    (void)set;
    audit_request request = {.dir = "/dev/null/tables", .path_list = at.dir, .threads = 1};
    sit_material material = pawn_ending();
    sit_error error;
    sit_status status = audit_make_missing(&request, sit_rules_builtin(at.rules), &material, 1,
                                           1U << SIT_WDL, &error);
    return status == SIT_OK || strstr(error.message, "Input/output error");
}

Test(library_faults, parts_that_cannot_be_read_are_not_taken_for_none) {
    site at = site_new("classic");
    assert_status(site_run(at, "generate", "--whole-men=3", "KFPvK"), 0);
    sitb_set *set = NULL;
    cr_assert_eq(sitb_open(&(sitb_options){.path = at.dir}, &set, NULL), SITB_OK);
    parts_question *const questions[] = {is_not_listed_as_missing, stays_by_parts,
                                         is_not_made_for_an_audit};
    static fault_plan plan = {.kind = FAULT_READ};
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        for (plan.at = 1; plan.at == 1 || plan.calls >= plan.at - 1; plan.at++) {
            plan.calls = 0;
            fault_active = &plan;
            bool right = questions[i](at, set);
            fault_active = NULL;
            cr_expect(right, "question %zu, read %d", i, plan.at);
        }
    sitb_close(set);
}
