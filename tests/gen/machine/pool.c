#include "gen/machine/pool.h"

#include <criterion/criterion.h>
#include <pthread.h>

enum { THREADS = 8, ITEMS = 20, SECTIONS = 30, INNER_SECTIONS = 3 };

typedef struct {
    sit_pool *pool;
    sit_task *section;
    uint32_t sections;
    pthread_barrier_t all;
    atomic_uint led, helped; /* a bit for each worker */
    atomic_uint done;
} errand;

static sit_status share_item(void *context, int worker, uint32_t item, sit_error *error) {
    (void)item;
    errand *job = context;
    job->led |= 1U << worker;
    return sit_pool_share(job->pool, worker, job->sections, job->section, job, error);
}

static sit_status lead(errand *job, int leaders, sit_error *error) {
    cr_assert_eq(sit_pool_new(THREADS, NULL, &job->pool, NULL), SIT_OK);
    sit_status status = sit_pool_lead(job->pool, leaders, ITEMS, share_item, job, error);
    sit_pool_free(job->pool);
    return status;
}

static sit_status meet(void *context, int worker, uint32_t section, sit_error *error) {
    (void)section;
    (void)error;
    errand *job = context;
    job->helped |= 1U << worker;
    pthread_barrier_wait(&job->all);
    return SIT_OK;
}

/* No section ends until every thread has one. */
Test(pool, every_thread_helps_a_lone_leader) {
    errand job = {.section = meet, .sections = THREADS};
    pthread_barrier_init(&job.all, NULL, THREADS);
    cr_expect_eq(lead(&job, 1, NULL), SIT_OK);
    cr_expect_eq(job.led, 1);
    cr_expect_eq(job.helped, (1U << THREADS) - 1);
    pthread_barrier_destroy(&job.all);
}

static sit_status count(void *context, int worker, uint32_t section, sit_error *error) {
    (void)worker;
    (void)error;
    ((errand *)context)->done += 1U << section;
    return SIT_OK;
}

static sit_status share_again(void *context, int worker, uint32_t section, sit_error *error) {
    (void)section;
    return sit_pool_share(((errand *)context)->pool, worker, INNER_SECTIONS, count, context, error);
}

Test(pool, sections_of_sections_are_each_done_once) {
    for (int leaders = 1; leaders <= THREADS; leaders++) {
        errand job = {.section = share_again, .sections = SECTIONS};
        cr_expect_eq(lead(&job, leaders, NULL), SIT_OK);
        cr_expect_lt(job.led, 1U << leaders);
        cr_expect_eq(job.done, ITEMS * SECTIONS * ((1U << INNER_SECTIONS) - 1));
    }
}

static sit_status fail_in_helpers(void *context, int worker, uint32_t section, sit_error *error) {
    meet(context, worker, section, error);
    return worker ? sit_fail(error, SIT_SYSTEM, "the disk is full") : SIT_OK;
}

Test(pool, a_helpers_failure_ends_the_run) {
    errand job = {.section = fail_in_helpers, .sections = THREADS};
    pthread_barrier_init(&job.all, NULL, THREADS);
    sit_error error;
    cr_expect_eq(lead(&job, 1, &error), SIT_SYSTEM);
    cr_expect_str_eq(error.message, "the disk is full");
    pthread_barrier_destroy(&job.all);
}
