#include "probe/set.h"
#include "tests/probe/sets.h"

#include <sys/wait.h>
#include <unistd.h>

/* The locks are held over the fork as another thread might hold them, which the child lacks. */
Test(fork, a_child_can_use_a_set_whose_locks_were_held) {
    sitb_set *set = open_full_set("fairy", 0);
    sitb_position position = position_of(set, "7k/8/6K1/8/8/8/8/R7 w");
    sit_mutex_lock(&set->lock);
    sit_mutex_lock(&set->cache.write_lock);
    pid_t child = fork();
    if (child == 0) {
        sitb_result result = SITB_UNKNOWN;
        alarm(60);
        sitb_probe_result(set, &position, &result, NULL);
        sitb_close(set);
        _exit(result != SITB_WIN);
    }
    sit_mutex_unlock(&set->cache.write_lock);
    sit_mutex_unlock(&set->lock);
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(status, 0);
    cr_assert_eq(result_of(set, &position), SITB_WIN);
    sitb_close(set);
}
