#include "gen/machine/pool.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_pool *pool;
    pthread_t thread;
    int number;
} member;

struct sit_pool {
    pthread_mutex_t lock;
    pthread_cond_t started;
    pthread_cond_t finished;
    const atomic_bool *stop;
    int threads;
    /* Under the lock. */
    uint64_t run;
    int busy;
    bool closing;
    /* Fixed during a run. */
    sit_task *task;
    void *context;
    uint32_t items;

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
        *end = *first + 1 + (pool->items - *first) / (8 * (uint32_t)pool->threads);
    } while (!atomic_compare_exchange_weak(&pool->next, first, *end));
    return true;
}

static void work(sit_pool *pool, int worker) {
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
        pthread_mutex_unlock(&pool->lock);
        work(pool, self->number);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->finished);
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
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int sit_pool_threads(const sit_pool *pool) { return pool->threads; }

sit_status sit_pool_run(sit_pool *pool, uint32_t items, sit_task *task, void *context,
                        sit_error *error) {
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->items = items;
    pool->next = 0;
    pool->failed = false;
    pool->busy = 1;
    pool->run++;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->lock);

    work(pool, 0);

    pthread_mutex_lock(&pool->lock);
    for (pool->busy--; pool->busy > 0;)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (!pool->failed)
        return SIT_OK;
    if (error)
        *error = pool->failure;
    return pool->failure.status;
}
