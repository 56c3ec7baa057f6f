#include "tools/serve/tree.h"

#include "tools/answer/json.h"
#include "tools/review/own_marks.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sit_setup setup;
    bool known; /* every move up to here could be played */
} place;

/* The main line, or a variation that is still open. */
typedef struct {
    json_t *steps;
    json_t *last; /* of the steps, or NULL */
    json_t *next; /* the step to come, which gathers what is written before its move */
    bool follows_move;
    place before_last;
    place after_last;
} open_line;

typedef struct {
    const pgn_game *game;
    const sit_rules *rules;
    const char *stale_nag;
    bool failed; /* for lack of memory */
    int depth;
    open_line lines[SIT_MOST_NESTING + 1];
} tree_reader;

static json_t *span_json(const char *text, size_t length) {
    char *copy = strndup(text, length);
    json_t *string = copy ? text_json(copy) : NULL;
    free(copy);
    return string;
}

static json_t *new_step(void) {
    return json_pack("{s[] s[] s[] s[]}", "before", "marks", "after", "variations");
}

static open_line new_line(place start) {
    return (open_line){json_array(), .next = new_step(), .before_last = start, .after_last = start};
}

static void add(tree_reader *r, json_t *step, const char *list, json_t *value) {
    r->failed |= json_array_append_new(json_object_get(step, list), value) != 0;
}

static void read_move(tree_reader *r, open_line *line, sit_token token) {
    place *at = &line->after_last;
    line->before_last = *at;
    sit_setup_move move;
    sit_error error;
    at->known = at->known && sit_setup_move_parse_word(&at->setup, token.text, token.length, &move,
                                                       &error) == SIT_OK;
    char text[SIT_PLAIN_MOVE_BYTES];
    if (at->known) {
        json_put(&line->next, "move", json_string(sit_setup_move_uci(move, text)));
        json_put(&line->next, "san", json_string(sit_setup_move_san(&at->setup, move, text)));
        sit_setup_play(&at->setup, r->rules, move);
        const char *mark = strpbrk(sit_plain_move(token.text, token.length, text), "!?");
        if (mark)
            add(r, line->next, "marks", json_stringn(mark, strspn(mark, "!?")));
    } else {
        json_put(&line->next, "move", span_json(token.text, token.length));
        json_put(&line->next, "san", json_string(""));
    }
    bool added = json_array_append_new(line->steps, line->next) == 0;
    r->failed |= !added;
    line->last = added ? line->next : NULL;
    line->next = new_step();
    line->follows_move = true;
    if (!r->depth)
        r->stale_nag = own_nag_after(token, r->game->end);
}

static void read_comment(tree_reader *r, open_line *line, const char *text, size_t length) {
    if (line->follows_move)
        add(r, line->last, "after", span_json(text, length));
    else
        add(r, line->next, "before", span_json(text, length));
}

/* Moves the comments that no move follows to `heir`, if the line has no move to take them. Returns
 * the steps. */
static json_t *close_line(tree_reader *r, open_line *line, json_t *heir) {
    r->failed |= json_array_extend(line->last ? json_object_get(line->last, "after") : heir,
                                   json_object_get(line->next, "before")) != 0;
    json_decref(line->next);
    return line->steps;
}

static void close_variation(tree_reader *r) {
    open_line *outer = &r->lines[--r->depth];
    json_t *steps = close_line(r, outer + 1, json_object_get(outer->next, "before"));
    outer->follows_move = false;
    if (json_array_size(steps))
        add(r, outer->last ? outer->last : outer->next, "variations", steps);
    else
        json_decref(steps);
}

static void read_token(tree_reader *r, sit_token token) {
    open_line *line = &r->lines[r->depth];
    if (token.kind == SIT_TOKEN_MOVE)
        read_move(r, line, token);
    else if (token.kind == SIT_TOKEN_COMMENT && !is_own_comment(token))
        read_comment(r, line, token.text + 1, token.length - 2);
    else if (token.kind == SIT_TOKEN_LINE_COMMENT)
        read_comment(r, line, token.text + 1, token.length - 1);
    else if (token.kind == SIT_TOKEN_GLYPH && !line->last)
        read_comment(r, line, token.text, token.length);
    else if (token.kind == SIT_TOKEN_GLYPH ||
             (token.kind == SIT_TOKEN_NAG && token.text != r->stale_nag))
        add(r, line->last ? line->last : line->next, "marks", span_json(token.text, token.length));
    else if (token.kind == SIT_TOKEN_OPEN && r->depth < SIT_MOST_NESTING)
        r->lines[++r->depth] = new_line(line->before_last);
    else if (token.kind == SIT_TOKEN_CLOSE && r->depth)
        close_variation(r);
}

static json_t *tags_json(const pgn_game *game) {
    json_t *tags = json_array();
    for (const pgn_tag *tag = game->tags; tag < game->tags + game->tag_count; tag++) {
        char name[PGN_NAME_BYTES];
        size_t room = (size_t)tag->value.length + 1;
        char *value = malloc(room);
        json_append(&tags, json_pack("[oo]", text_json(pgn_tag_name(tag, name)),
                                     value ? text_json(pgn_tag_value(tag, value, room)) : NULL));
        free(value);
    }
    return tags;
}

json_t *tree_json(const pgn_game *game, const sit_rules *rules, const sit_setup *start) {
    tree_reader r = {.game = game, .rules = rules, .lines = {new_line((place){*start, true})}};
    for (sit_token token = sit_token_at(game->text); token.text < game->end;
         token = sit_token_after(token))
        read_token(&r, token);
    while (r.depth)
        close_variation(&r);
    json_t *comments = json_array();
    json_t *steps = close_line(&r, r.lines, comments);
    json_t *tree =
        json_pack("{so so so}", "tags", tags_json(game), "comments", comments, "steps", steps);
    if (!r.failed)
        return tree;
    json_decref(tree);
    return NULL;
}
