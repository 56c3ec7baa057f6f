/* The job that reads the tables for one `go`, the most needed first: a move that keeps the stored
 * result, one that keeps it at the clocks, the distances of such moves, the ranking of all moves,
 * and then the lines. */
#ifndef SIT_TOOLS_UCI_SEARCH_H
#define SIT_TOOLS_UCI_SEARCH_H

#include "tools/uci/reply.h"
#include "tools/uci/tables.h"

/* The search copies or holds all of it. */
typedef struct {
    uci_tables *tables;
    const uci_reply *reply; /* begun, and undecided */
    const sit_game *game;
    const uci_go *go;
    int multipv;
    int64_t (*now_ms)(void);
} uci_question;

/* `wake` is as for uci_job_start(). NULL if the job cannot be started. */
uci_job *uci_search_start(const uci_question *question, int wake);

/* As uci_job_look(), and brings `reply` up to date. The reply of a search that is done is still
 * undecided if a table failed. */
bool uci_search_look(uci_job *job, uci_reply *reply, uci_queue *out, bool *done);

#endif
