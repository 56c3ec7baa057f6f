#include "tools/uci/job.h"

#include <stdlib.h>
#include <sys/eventfd.h>

/* A disk that has stopped would otherwise cost a thread for every move. */
enum { MOST_THREADS = 32 };

static atomic_int threads;

static void let_go(uci_job *job) {
    if (--job->holders)
        return;
    job->clean_up(job);
    uci_queue_free(&job->text);
    pthread_mutex_destroy(&job->lock);
    free(job);
}

static bool run_task(uci_job *job) {
    uci_queue text = {0};
    bool more = job->task(job, &text);
    pthread_mutex_lock(&job->lock);
    if (job->publish)
        job->publish(job);
    uci_queue_move(&job->text, &text);
    job->has_news = true;
    job->done = !more;
    pthread_mutex_unlock(&job->lock);
    uci_queue_free(&text);
    return more;
}

static void *run(void *argument) {
    uci_job *job = argument;
    for (bool more = true; more && !job->dropped;) {
        more = run_task(job);
        eventfd_write(job->wake, 1);
    }
    let_go(job);
    threads--;
    return NULL;
}

bool uci_job_start(uci_job *job, int wake) {
    pthread_mutex_init(&job->lock, NULL);
    job->wake = wake;
    job->holders = 1;
    if (wake < 0)
        return true;
    if (threads >= MOST_THREADS) {
        let_go(job);
        return false;
    }
    threads++;
    job->holders++;
    pthread_t thread;
    job->threaded = pthread_create(&thread, NULL, run, job) == 0;
    if (job->threaded) {
        pthread_detach(thread);
    } else {
        /* A process that is short of threads still gets its answers, only not against the clock. */
        threads--;
        job->holders--;
    }
    return true;
}

bool uci_job_look(uci_job *job, uci_queue *out, bool *done, void (*copy)(uci_job *job, void *to),
                  void *to) {
    if (!job->threaded && !job->done)
        run_task(job);
    pthread_mutex_lock(&job->lock);
    bool has_news = job->has_news;
    if (has_news) {
        uci_queue_move(out, &job->text);
        *done = job->done;
        if (copy)
            copy(job, to);
    }
    job->has_news = false;
    pthread_mutex_unlock(&job->lock);
    return has_news;
}

void uci_job_drop(uci_job *job) {
    if (!job)
        return;
    job->dropped = true;
    let_go(job);
}
