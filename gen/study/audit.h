/* The audit's figures: what a rule set's draws cost, as the JSON of docs/audit.md. The tables must
 * be there, with DTM. */
#ifndef SIT_GEN_STUDY_AUDIT_H
#define SIT_GEN_STUDY_AUDIT_H

#include "core/rules.h"
#include "gen/machine/pool.h"

#include <jansson.h>

/* The rules under which an ending that they draw by material is played out. */
sit_rules sit_rules_without_draw(const sit_rules *rules, sit_material material);

/* Appends the ending to those it belongs in of the arrays "counted", "no_limit", "uncounted",
 * "mostly_drawn" and "drawn_by_material" of `report`. */
sit_status sit_audit_ending(const char *path_list, const sit_rules *rules, sit_pool *pool,
                            sit_material material, json_t *report, sit_error *error);

/* Appends the ending to `endings`, with just its figures for each side to move. */
sit_status sit_audit_spoiled(const char *path_list, const sit_rules *rules, sit_pool *pool,
                             sit_material material, json_t *endings, sit_error *error);

/* Compares every position, and appends the ending to `endings` if any differs. */
sit_status sit_audit_compare(const char *path_list, const sit_rules *const rules[2], sit_pool *pool,
                             sit_material material, json_t *endings, sit_error *error);

#endif
