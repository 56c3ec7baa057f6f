#include "tools/cli/rule_file.h"

#include <errno.h>
#include <string.h>

#define FORCE_BYTES sizeof "RRNNSSFPPPPPPPP"

static const char *force_name(const sit_count_row *row, char name[FORCE_BYTES]) {
    char *at = name;
    for (sit_piece piece = SIT_ROOK; piece < SIT_PIECE_KINDS; piece++)
        for (int men = 0; men < row->force[piece]; men++)
            *at++ = SIT_PIECE_LETTERS[piece];
    *at = '\0';
    return name;
}

static void warn_of_idle_rows(const sit_rules *rules) {
    for (int i = 0; i < rules->count_rows; i++) {
        int hidden_by = 0;
        sit_row_use use = sit_rules_row_use(rules, i, &hidden_by);
        if (use == SIT_ROW_MATCHES)
            continue;
        char force[FORCE_BYTES];
        fprintf(stderr, "sitb: %s: warning: the count row %s can never match: ", rules->file,
                force_name(&rules->count[i], force));
        if (use == SIT_ROW_HAS_PAWNS)
            fputs("it has a pawn, and with_pawns is no\n", stderr);
        else
            fprintf(stderr, "the row %s comes first and takes all its forces\n",
                    force_name(&rules->count[hidden_by], force));
    }
}

sit_status rule_set_load(const char *name_or_path, sit_rules *rules, sit_error *error) {
    const sit_rules *builtin = sit_rules_builtin(name_or_path);
    if (builtin) {
        *rules = *builtin;
        return SIT_OK;
    }
    FILE *file = NULL;
    do
        file = fopen(name_or_path, "rbe");
    while (!file && errno == EINTR);
    if (!file && sit_is_shortage(errno))
        return sit_fail(error, SIT_SYSTEM, "cannot open %s: %s", name_or_path, strerror(errno));
    if (!file)
        return sit_fail(error, SIT_BAD_INPUT,
                        "unknown rule set '%s': it is none of " SIT_BUILTIN_RULES
                        ", and not a rule file (%s)",
                        name_or_path, strerror(errno));
    char text[RULE_FILE_MAX_BYTES + 1];
    size_t size = fread(text, 1, sizeof text, file);
    sit_status status = ferror(file)
                            ? sit_fail(error, SIT_BAD_INPUT, "%s: cannot read the rule file: %s",
                                       name_or_path, strerror(errno))
                            : rule_file_parse(name_or_path, text, size, rules, error);
    fclose(file);
    if (status == SIT_OK)
        warn_of_idle_rows(rules);
    return status;
}

static const char *yes_or_no(bool on) { return on ? "yes" : "no"; }

static void write_count(FILE *stream, const sit_rules *rules) {
    if (!rules->count_rows) {
        fputs("count = none\n", stream);
        return;
    }
    fputs("\n[count]\n# Moves to mate a lone king, by the first row that matches.\n", stream);
    char force[FORCE_BYTES];
    for (int i = 0; i < rules->count_rows; i++)
        fprintf(stream, "%s = %d\n", force_name(&rules->count[i], force),
                rules->count[i].limit_moves);
    fprintf(stream,
            "# Whether a count runs with pawns on the board.\nwith_pawns = %s\n"
            "# Whether a row needs exactly its men, and not at least them.\nexact_forces = %s\n"
            "# Whether a running count replaces the move rule.\nstops_move_rule = %s\n",
            yes_or_no(rules->with_pawns), yes_or_no(rules->exact_forces),
            yes_or_no(rules->stops_move_rule));
}

void rule_file_write(FILE *stream, const sit_rules *rules) {
    const sit_rules *builtin = sit_rules_builtin(rules->name);
    fprintf(stream, "base = %s\n", builtin ? builtin->name : "classic");
    write_count(stream, rules);
    fputs("\n[draws]\n# Moves without a capture, pawn move or promotion.\n", stream);
    if (rules->move_rule_plies)
        fprintf(stream, "move_rule = %d\n", rules->move_rule_plies / 2);
    else
        fputs("move_rule = none\n", stream);
    fputs("# Endings that are drawn at once.\nmaterial =", stream);
    char name[SIT_MATERIAL_NAME_BYTES];
    for (int i = 0; i < rules->drawn_endings; i++)
        fprintf(stream, " %s", sit_material_name(rules->drawn[i], name));
    fputs(rules->drawn_endings ? "\n" : " none\n", stream);
    fprintf(stream,
            "# Whether a king and pawn that can only promote may claim a draw: yes or no.\n"
            "# Or automatic: a side whose only moves promote its only pawn has drawn.\n"
            "promotion_stalemate = %s\n",
            rules->promotion_stalemate == SIT_AUTOMATIC_PROMOTION_STALEMATE
                ? "automatic"
                : yes_or_no(rules->promotion_stalemate));
    fprintf(stream,
            "# Whether a position that stands for the third time draws. It changes no table.\n"
            "repetition = %s\n",
            yes_or_no(rules->repetition));
    fprintf(stream,
            "\n[promotion]\n"
            "# Whether the new general may attack a man, and the move give check: no, yes,\n"
            "# or after_step for all but a promotion in place.\n"
            "may_attack = %s\n",
            sit_may_attack_name(rules->may_attack));
}
