#include "tables/codec/vote.h"

sit_bytes sit_voter_lanes(const uint32_t back[2]) {
    static const uint8_t lanes[SIT_BYTE_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                  8, 9, 10, 11, 12, 13, 14, 15};
    return sit_bytes_at_least(sit_bytes_at(lanes),
                              sit_bytes_of(back[0] % SIT_BYTE_LANES + back[1] % SIT_BYTE_LANES));
}

bool sit_ballot_open(sit_ballot *ballot, const sit_coding *coding) {
    const sit_jury *jury = &coding->jury;
    size_t lead = 0;
    for (int i = 0; i < sit_jury_voters(jury->fine); i++)
        while (lead < jury->back[i][0] + jury->back[i][1])
            lead += 1024;
    ballot->ring_bytes = SIT_BYTE_LANES;
    for (int i = 0; i < sit_jury_witnesses(jury->fine); i++)
        while (ballot->ring_bytes < jury->witness[i])
            ballot->ring_bytes *= 2;
    size_t cleared =
        (size_t)(sit_jury_voters(jury->fine) + 1) * sit_ring_stride(ballot->ring_bytes) + lead;
    size_t coded = (sit_lane_positions(coding) + SIT_TILE_STEPS) * SIT_BYTE_LANES;
    enum { LINE_BYTES = 64, LANES_BYTES = SIT_MAX_VOTERS * SIT_BYTE_LANES };
    uint8_t *room =
        sit_buffer_room(&ballot->memory, LINE_BYTES + LANES_BYTES + cleared + 2 * coded);
    if (!room)
        return false;
    room += -(uintptr_t)room % LINE_BYTES;
    for (size_t i = 0; i < (size_t)sit_jury_voters(jury->fine); i++)
        sit_bytes_store(room + i * SIT_BYTE_LANES, sit_voter_lanes(jury->back[i]));
    ballot->lanes = (const sit_bytes *)room;
    ballot->rings = room + LANES_BYTES;
    memset(ballot->rings, 0, cleared);
    ballot->coded = ballot->rings + cleared;
    ballot->symbols = ballot->coded + coded;
    return true;
}

void sit_tile_stored(const uint64_t *stored, size_t lane_positions, size_t first_step,
                     sit_bytes halves[2]) {
    uint8_t bits[2][SIT_BYTE_LANES];
    const uint8_t *own = (const uint8_t *)stored + first_step / 8;
    for (size_t lane = 0; lane < SIT_BYTE_LANES; lane++, own += lane_positions / 8) {
        uint16_t before = 0;
        uint16_t here = 0;
        if (first_step)
            memcpy(&before, own - sizeof before, sizeof before);
        if (first_step < lane_positions)
            memcpy(&here, own, sizeof here);
        uint32_t delayed = ((uint32_t)here << 16 | before) >> (16 - lane);
        bits[0][lane] = (uint8_t)delayed;
        bits[1][lane] = (uint8_t)(delayed >> 8);
    }
    halves[0] = sit_bytes_at(bits[0]);
    halves[1] = sit_bytes_at(bits[1]);
}

/* A block's stream, and the states in the order of their turns. */
typedef struct {
    sit_bit_reader in;
    sit_model model;
    unsigned state[SIT_VOTE_STATES];
    const sit_coder_state *tables[SIT_MAX_CONTEXTS];
} code_source;

static inline unsigned next_code(code_source *from, unsigned context) {
    unsigned state = from->state[0];
    unsigned code = sit_get_code(&from->in, &from->model, context, &state);
    for (int turn = 1; turn < SIT_VOTE_STATES; turn++)
        from->state[turn - 1] = from->state[turn];
    from->state[SIT_VOTE_STATES - 1] = state;
    return code;
}

static SIT_ALWAYS_INLINE size_t take_turn(const sit_coder_state *context, size_t state,
                                          uint64_t *bits, size_t *bits_read, uint8_t *code) {
    size_t count = context[state].bits;
    size_t next = context[state].base + (size_t)sit_low_bits(*bits, count);
    *code = context[state].code;
    *bits >>= count;
    *bits_read += count;
    return next;
}

/* The same for a step. The states are four variables, and the loop is left rolled, so that all of
 * it stays in registers. */
static SIT_ALWAYS_INLINE sit_bytes next_codes(code_source *from, sit_bytes context) {
    uint8_t contexts[SIT_BYTE_LANES];
    uint8_t codes[SIT_BYTE_LANES];
    sit_bytes_store(contexts, context);
    const sit_coder_state *const *tables = from->tables;
    sit_bit_reader in = from->in;
    size_t first = from->state[0], second = from->state[1], third = from->state[2],
           fourth = from->state[3];
    SIT_ROLLED
    for (size_t lane = 0; lane < SIT_BYTE_LANES; lane += SIT_VOTE_STATES) {
        uint64_t bits = sit_peek_bits(&in);
        first = take_turn(tables[contexts[lane]], first, &bits, &in.bits_read, codes + lane);
        second =
            take_turn(tables[contexts[lane + 1]], second, &bits, &in.bits_read, codes + lane + 1);
        third =
            take_turn(tables[contexts[lane + 2]], third, &bits, &in.bits_read, codes + lane + 2);
        fourth =
            take_turn(tables[contexts[lane + 3]], fourth, &bits, &in.bits_read, codes + lane + 3);
    }
    from->state[0] = (unsigned)first;
    from->state[1] = (unsigned)second;
    from->state[2] = (unsigned)third;
    from->state[3] = (unsigned)fourth;
    from->in.bits_read = in.bits_read;
    for (unsigned escapes =
             sit_bytes_set(sit_bytes_equal(sit_bytes_at(codes), sit_bytes_of(SIT_ESCAPE)));
         escapes; escapes &= escapes - 1)
        codes[sit_lowest_bit(escapes)] = (uint8_t)sit_get_escaped(&from->in);
    return sit_bytes_at(codes);
}

static SIT_ALWAYS_INLINE void decode_steps(const sit_coding *coding, const uint64_t *stored,
                                           code_source *from, const sit_ballot *ballot, bool fine) {
    const sit_jury jury = coding->jury; /* a copy, which the stores cannot be changing */
    sit_poll poll = sit_poll_of(&jury, ballot, fine);
    size_t lane_positions = sit_lane_positions(coding);
    sit_bytes halves[2];
    for (size_t step = 0; step < lane_positions + SIT_TILE_STEPS; step++) {
        if (step % SIT_TILE_STEPS == 0)
            sit_tile_stored(stored, lane_positions, step, halves);
        sit_votes votes;
        sit_vote(poll, step * SIT_BYTE_LANES, sit_step_stored(halves, step), &votes);
        sit_bytes symbols = votes.guess;
        if (!sit_step_is_calm(&votes) || next_code(from, SIT_STEP_CONTEXT)) {
            sit_bytes codes = next_codes(from, votes.context);
            symbols =
                sit_bytes_add(symbols, sit_towards_rival(&votes, sit_trade_rival(&votes, codes)));
        }
        sit_settle_vote(poll, step * SIT_BYTE_LANES, &votes, symbols);
    }
}

/* A lane's first tile runs into the end of the lane before, which is put right later. */
static void restore_order(const sit_ballot *ballot, size_t lane_positions) {
    uint8_t *symbols = ballot->symbols;
    for (size_t step = 0; step <= lane_positions; step += SIT_TILE_STEPS) {
        sit_bytes tile[SIT_TILE_STEPS];
        memcpy(tile, ballot->coded + step * SIT_BYTE_LANES, sizeof tile);
        sit_bytes_transpose(tile);
        for (size_t lane = 0; lane < SIT_BYTE_LANES; lane++) {
            uint8_t *to = symbols + lane * lane_positions + step - lane;
            tile[lane] = sit_bytes_lower(tile[lane], sit_bytes_of(1));
            if (step < lane_positions)
                sit_bytes_store(to, tile[lane]);
            else
                memcpy(to, &tile[lane], lane);
        }
    }
}

bool sit_decode_vote(const sit_coding *coding, const uint64_t *stored, sit_reader in,
                     sit_ballot *ballot) {
    if (!sit_ballot_open(ballot, coding))
        return false;
    code_source from = {sit_open_stream(in), *coding->model, {0}, {0}};
    for (size_t context = 0; context < (size_t)from.model.contexts; context++)
        from.tables[context] = from.model.states + (context << from.model.state_bits);
    for (int turn = 0; turn < SIT_VOTE_STATES; turn++)
        from.state[turn] = sit_get_bits(&from.in, (size_t)from.model.state_bits);
    if (!coding->jury.fine)
        decode_steps(coding, stored, &from, ballot, false);
    else
        decode_steps(coding, stored, &from, ballot, true);
    restore_order(ballot, sit_lane_positions(coding));
    return sit_stream_ended(&from.in);
}
