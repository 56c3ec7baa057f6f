#include "tables/codec/jury.h"

int sit_vote_contexts(const sit_jury *jury) { return jury->fine ? 128 : 26; }

void sit_jury_put(const sit_jury *jury, sit_buffer *out) {
    sit_put_number(out, jury->fine);
    for (int i = 0; i < 2 * sit_jury_voters(jury->fine); i++)
        sit_put_number(out, jury->back[i / 2][i % 2]);
    for (int i = 0; i < sit_jury_witnesses(jury->fine); i++)
        sit_put_number(out, jury->witness[i]);
}

static uint32_t get_distance(sit_reader *in, bool may_be_none) {
    uint32_t back = (uint32_t)sit_get_number(in, SIT_FURTHEST_BACK);
    in->failed |= back < SIT_NEAREST_BACK && (back || !may_be_none);
    return back;
}

sit_jury sit_jury_get(sit_reader *in) {
    sit_jury jury = {0};
    jury.fine = sit_get_number(in, 1);
    for (int i = 0; i < 2 * sit_jury_voters(jury.fine); i++)
        jury.back[i / 2][i % 2] = get_distance(in, i % 2);
    for (int i = 0; i < sit_jury_witnesses(jury.fine); i++)
        jury.witness[i] = get_distance(in, false);
    return jury;
}
