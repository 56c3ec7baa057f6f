/* Invariants, under the lock:
 * - An offer is in the pool's list for just as long as it has a section that nobody has taken.
 * - A thread that makes an offer takes its sections too, and waits only for those that others are
 *   running. So a section may make offers of its own, and no two threads wait for each other.
 * - Worker 0 leads from the start of a run. So once none leads, no item is left to take. */
#include "gen/machine/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_pool *pool;
    pthread_t thread;
    int number;
} member;

/* The sections of one call of sit_pool_share(). */
typedef struct offer {
    struct offer *next;
    sit_task *task;
    void *context;
    uint32_t sections, taken;
    int running;
    pthread_cond_t done;
    sit_error failure;
} offer;

struct sit_pool {
    pthread_mutex_t lock;
    pthread_cond_t started;
    pthread_cond_t finished;
    pthread_cond_t offered; /* or the last leader has finished */
    const atomic_bool *stop;
    int threads;
    /* Changed under the lock. */
    _Atomic uint64_t run;
    atomic_int busy;
    /* Under the lock. */
    int leading;
    offer *offers; /* the oldest first */
    bool closing;
    /* Fixed during a run. */
    sit_task *task;
    void *context;
    uint32_t items;
    int leaders;
    bool has_helpers, in_step; /* false between runs */

    atomic_bool failed;
    sit_error failure; /* written by the thread that sets `failed` */
    _Atomic uint32_t next;
    member members[];
};

/* Neighbouring items share data, so a thread takes several together: ever fewer as the run goes on,
 * so that the threads end together. */
static bool take_items(sit_pool *pool, uint32_t *first, uint32_t *end) {
    *first = pool->next;
    do {
        if (*first == pool->items)
            return false;
        *end = *first + 1 +
               (pool->in_step ? 0 : (pool->items - *first) / (8 * (uint32_t)pool->leaders));
    } while (!atomic_compare_exchange_weak(&pool->next, first, *end));
    return true;
}

static void lead(sit_pool *pool, int worker) {
    sit_error error;
    for (uint32_t item, end; take_items(pool, &item, &end);)
        for (; item < end; item++) {
            if (pool->failed)
                return;
            sit_status status = pool->stop && *pool->stop
                                    ? sit_fail(&error, SIT_CANCELLED, "interrupted")
                                    : pool->task(pool->context, worker, item, &error);
            if (status != SIT_OK && !atomic_exchange(&pool->failed, true))
                pool->failure = error;
        }
}

static offer **link_to(sit_pool *pool, const offer *wanted) {
    offer **link = &pool->offers;
    while (*link != wanted)
        link = &(*link)->next;
    return link;
}

/* Called under the lock, which it gives up meanwhile. */
static void run_section(sit_pool *pool, offer *from, int worker) {
    uint32_t section = from->taken++;
    if (from->taken == from->sections)
        *link_to(pool, from) = from->next;
    /* Each that takes a section wakes one more, so that small work wakes few. */
    if (pool->offers)
        pthread_cond_signal(&pool->offered);
    if (from->failure.status == SIT_OK) {
        sit_error error;
        from->running++;
        pthread_mutex_unlock(&pool->lock);
        sit_status status = from->task(from->context, worker, section, &error);
        pthread_mutex_lock(&pool->lock);
        from->running--;
        if (status != SIT_OK && from->failure.status == SIT_OK)
            from->failure = error;
    }
    if (!from->running)
        pthread_cond_signal(&from->done);
}

/* Called under the lock. A leader has been counted, and helps once the items are all taken. */
static void work(sit_pool *pool, int worker) {
    if (worker < pool->leaders) {
        pthread_mutex_unlock(&pool->lock);
        lead(pool, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->leading == 0)
            pthread_cond_broadcast(&pool->offered);
    }
    while (pool->has_helpers && pool->leading)
        if (pool->offers)
            run_section(pool, pool->offers, worker);
        else
            pthread_cond_wait(&pool->offered, &pool->lock);
}

/* Called under the lock, which it gives up meanwhile. Runs are often shorter than the time that a
 * sleeping thread takes to wake, so one stays up a little for the next run to start or this to end.
 */
static void stay_up(sit_pool *pool, bool for_start) {
    enum { TURNS = 200 };
    uint64_t seen = pool->run;
    pthread_mutex_unlock(&pool->lock);
    for (int turn = 0; turn < TURNS; turn++) {
        if ((for_start ? pool->run != seen : !pool->busy) &&
            pthread_mutex_trylock(&pool->lock) == 0)
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
}

static void *serve(void *argument) {
    const member *self = argument;
    sit_pool *pool = self->pool;
    uint64_t seen = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (seen == pool->run) {
            pthread_cond_wait(&pool->started, &pool->lock);
            continue;
        }
        seen = pool->run;
        /* A thread that wakes after the work is handed out stays out, so nobody waits for it. */
        if (pool->busy == 0)
            continue;
        pool->busy++;
        pool->leading += self->number < pool->leaders;
        work(pool, self->number);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->finished);
        stay_up(pool, true);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

sit_status sit_pool_new(int threads, const atomic_bool *stop, sit_pool **pool, sit_error *error) {
    sit_pool *made = calloc(1, sizeof *made + (size_t)threads * sizeof(member));
    if (!made)
        return sit_fail(error, SIT_NO_MEMORY, "out of memory");
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->started, NULL);
    pthread_cond_init(&made->finished, NULL);
    pthread_cond_init(&made->offered, NULL);
    made->stop = stop;
    for (made->threads = 1; made->threads < threads; made->threads++) {
        member *joining = &made->members[made->threads];
        *joining = (member){.pool = made, .number = made->threads};
        int code = pthread_create(&joining->thread, NULL, serve, joining);
        if (code != 0) {
            sit_pool_free(made);
            return sit_fail(error, SIT_SYSTEM, "cannot start a thread: %s", strerror(code));
        }
    }
    *pool = made;
    return SIT_OK;
}

void sit_pool_free(sit_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < pool->threads; i++)
        pthread_join(pool->members[i].thread, NULL);
    pthread_cond_destroy(&pool->offered);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int sit_pool_threads(const sit_pool *pool) { return pool->threads; }

sit_status sit_pool_lead(sit_pool *pool, int leaders, uint32_t items, sit_task *task, void *context,
                         sit_error *error) {
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->items = items;
    pool->leaders = leaders;
    pool->has_helpers = leaders < pool->threads;
    pool->next = 0;
    pool->failed = false;
    pool->busy = pool->leading = 1;
    pool->run++;
    pthread_cond_broadcast(&pool->started);
    work(pool, 0);
    if (--pool->busy > 0)
        stay_up(pool, false);
    while (pool->busy > 0)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pool->has_helpers = false;
    pthread_mutex_unlock(&pool->lock);
    if (!pool->failed)
        return SIT_OK;
    if (error)
        *error = pool->failure;
    return pool->failure.status;
}

sit_status sit_pool_run(sit_pool *pool, uint32_t items, sit_task *task, void *context,
                        sit_error *error) {
    return sit_pool_lead(pool, pool->threads, items, task, context, error);
}

sit_status sit_pool_run_in_step(sit_pool *pool, uint32_t items, sit_task *task, void *context,
                                sit_error *error) {
    pool->in_step = true;
    sit_status status = sit_pool_run(pool, items, task, context, error);
    pool->in_step = false;
    return status;
}

static sit_status make_offer(sit_pool *pool, int worker, offer *made, sit_error *error) {
    pthread_cond_init(&made->done, NULL);
    pthread_mutex_lock(&pool->lock);
    *link_to(pool, NULL) = made;
    while (made->taken < made->sections)
        run_section(pool, made, worker);
    while (made->running)
        pthread_cond_wait(&made->done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&made->done);
    if (made->failure.status != SIT_OK && error)
        *error = made->failure;
    return made->failure.status;
}

sit_status sit_pool_share(sit_pool *pool, int worker, uint32_t sections, sit_task *task,
                          void *context, sit_error *error) {
    if (pool->has_helpers && sections > 1)
        return make_offer(pool, worker,
                          &(offer){.task = task, .context = context, .sections = sections}, error);
    sit_status status = SIT_OK;
    for (uint32_t section = 0; section < sections && status == SIT_OK; section++)
        status = task(context, worker, section, error);
    return status;
}
