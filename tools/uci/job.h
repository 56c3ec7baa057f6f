/* Work that touches the disk, kept off the thread that talks to the GUI.
 *
 * A read may never return, so nobody waits for a job. Its owner looks at what it has published, and
 * may drop it at any time. It then ends after the task that it is in, and whichever thread lets go
 * last destroys it. `lock` is never held during a task. */
#ifndef SIT_TOOLS_UCI_JOB_H
#define SIT_TOOLS_UCI_JOB_H

#include "tools/uci/queue.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct uci_job uci_job;

/* The first member of a larger struct from malloc(). Its maker zeroes it and sets the functions. */
struct uci_job {
    bool (*task)(uci_job *job, uci_queue *text); /* returns whether there is more to do */
    void (*publish)(uci_job *job);               /* after each task, under `lock`; may be NULL */
    void (*clean_up)(uci_job *job);

    int wake;
    bool threaded;
    atomic_int holders;
    atomic_bool dropped;
    pthread_mutex_t lock; /* guards the rest */
    uci_queue text;
    bool has_news;
    bool done;
};

/* `wake` is an eventfd that gets a count after each task. With -1 the job has no thread, and each
 * uci_job_look() runs one task. Returns false, having destroyed the job, if too many are stuck. */
bool uci_job_start(uci_job *job, int wake);

/* Returns whether a task has ended since the last look. If so, it moves the job's text to `out`,
 * sets `*done`, and calls `copy`, which may be NULL, under the lock. */
bool uci_job_look(uci_job *job, uci_queue *out, bool *done, void (*copy)(uci_job *job, void *to),
                  void *to);

/* Takes NULL too. */
void uci_job_drop(uci_job *job);

#endif
