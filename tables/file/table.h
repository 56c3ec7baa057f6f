/* One open table file: a metric of an ending under a rule set. docs/format.md gives the bytes.
 *
 * What a file stores is not always the position's value:
 * - Illegal positions hold anything.
 * - Where sit_table_leaves_captures(), the value is the greater of the stored score and the best
 *   sit_score_of_exit() over the legal captures. Captures count for DTZ as they do for WDL.
 * - A file of distances may store only one side to move.
 * - DTZ stores only the distance, as a win: the WDL value gives the sign, and tells where there is
 *   no distance. A win whose best capture wins is a win in 1, whatever is stored. Every other DTZ
 *   is stored exactly, 0 for checkmate.
 * - DTH stores mate delays (tables/values/mate_delays.h), and no statistics. White, the attacker,
 *   has all of them. Black has only the one for a halfmove clock of 0, where DTM does not fit.
 *
 * Any thread may use an open table. */
#ifndef SIT_TABLES_FILE_TABLE_H
#define SIT_TABLES_FILE_TABLE_H

#include "core/rules.h"
#include "tables/codec/decoder.h"
#include "tables/values/mate_delays.h"
#include "tables/values/stats.h"

#include <stdatomic.h>

typedef struct sit_table sit_table;

typedef struct {
    uint32_t block;
    uint32_t offset;
} sit_location;

/* `material` is canonical. */
sit_status sit_table_open(const char *path, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error);
/* The same, for the place under `dir` where the generator writes the file. Here and in the next, a
 * file whose values cannot be relied on counts as missing, as search.c says. */
sit_status sit_table_open_in(const char *dir, const sit_rules *rules, sit_material material,
                             sit_metric metric, sit_table **table, sit_error *error);
/* The same, from the first place on a path list that has the file. */
sit_status sit_table_find(const char *path_list, const sit_rules *rules, sit_material material,
                          sit_metric metric, sit_table **table, sit_error *error);
void sit_table_close(sit_table *table);

/* Gives up the table's file descriptor. Each read then opens the file anew, and fails with
 * SIT_MISSING if it has gone or been replaced. No thread may be reading. */
void sit_table_release_file(sit_table *table);

/* What has become of the file at the table's path. It stands if the system will not say. */
typedef enum {
    SIT_FILE_STANDS,
    SIT_FILE_REPLACED, /* by one that opens as the same table */
    SIT_FILE_LOST      /* there is none, or one that does not */
} sit_file_fate;
sit_file_fate sit_table_fate(const sit_table *table);

/* Whether two tables have the same path and the same header. */
bool sit_tables_alike(const sit_table *a, const sit_table *b);
/* Has a table that released its file read that of one like it, which is closed. */
void sit_table_take_file(sit_table *table, sit_table *from);

/* The rule set, without a name, that made the file at `path`. */
sit_status sit_table_rules_at(const char *path, sit_rules *rules, sit_error *error);

const struct sit_header *sit_table_header(const sit_table *table);
const char *sit_table_path_of(const sit_table *table);
uint64_t sit_table_bytes(const sit_table *table);
/* For either side, stored or not. */
const sit_stats *sit_table_stats(const sit_table *table, sit_color side);
/* Whether any position is other than a draw. */
bool sit_table_has_wins(const sit_table *table);
/* Whether it is a table of results that are all draws, so that a probe need read no block. */
bool sit_table_is_all_draws(const sit_table *table);

uint32_t sit_table_blocks(const sit_table *table);
/* `side` is in the colours of the table's name. */
bool sit_table_stores(const sit_table *table, sit_color side);
bool sit_table_leaves_captures(const sit_table *table);
bool sit_table_leaves_results(const sit_table *table);

/* `swapped` says that the position's black has the men of the table's white. */
sit_location sit_table_locate(const sit_table *table, const sit_position *position, bool swapped);
/* The same, and what the side to move would attack on an empty board. */
sit_location sit_table_locate_and_reach(const sit_table *table, const sit_position *position,
                                        bool swapped, sit_bitboard *reach);

/* In DTH, the score there is a loss in as many plies as the mate takes extra moves, or
 * SIT_TOO_LATE. */
sit_location sit_location_with_shortfall(sit_location location, int shortfall_plies);

/* Reads and checks a block, which the decoder then holds as words for a cache. Unless it is wanted
 * `whole`, a block that can give one score for less than all of them is left coded. */
sit_status sit_table_read_block(const sit_table *table, uint32_t block, bool whole,
                                sit_decoder *decoder, size_t *word_count, sit_error *error);
/* Decodes all of the coded block that the decoder holds. */
sit_status sit_table_decode_held(const sit_table *table, uint32_t block, sit_decoder *decoder,
                                 size_t *word_count, sit_error *error);
/* A stored score of the block that the decoder holds, coded or not. */
sit_status sit_table_held_score(const sit_table *table, sit_location location, sit_decoder *decoder,
                                sit_score *score, sit_error *error);

/* The stored score at an offset of a block's words, or none if it is still coded. It makes only
 * relaxed loads, none at or past SIT_MAX_BLOCK_WORDS whatever the words hold, so a cache may call
 * it on words that another thread is replacing, and find out afterwards. */
sit_score sit_table_block_score(const sit_table *table, const _Atomic(uint64_t) *words,
                                uint32_t offset);

/* Asks memory for what sit_table_block_score() reads first. */
void sit_table_prefetch(const sit_table *table, const _Atomic(uint64_t) *words, uint32_t offset);

/* Whole chunks, for those who read everything. `side` must be stored. */
const sit_layout *sit_table_layout(const sit_table *table, sit_color side);
/* Gives each index of the chunk its stored score, or none if the position is illegal. */
sit_status sit_table_read_chunk(const sit_table *table, sit_color side, uint32_t chunk,
                                sit_run_reader *read, sit_decoder *decoder, sit_score *scores,
                                sit_error *error);
/* The same for DTH, where only positions with like men on rising squares have their lists. `delays`
 * may be used again for any chunk of any ending. */
sit_status sit_table_read_delays(const sit_table *table, sit_color side, uint32_t chunk,
                                 sit_decoder *decoder, sit_chunk_delays *delays, sit_error *error);
/* Checks the checksum of every block, and so of every byte that opening did not check. */
sit_status sit_table_check(const sit_table *table, sit_error *error);

#endif
