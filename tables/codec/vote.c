#include "tables/codec/vote.h"

bool SIT_BUILT(vote_buffers_open)(sit_vote_buffers *buffers, const sit_coding *coding) {
    const sit_jury *jury = &coding->jury;
    size_t lead = 0;
    for (int i = 0; i < sit_jury_voters(jury->fine); i++)
        while (lead < (size_t)SIT_ABREAST * (jury->back[i][0] + jury->back[i][1]))
            lead += 1024;
    buffers->ring_bytes = SIT_VECTOR_BYTES;
    for (int i = 0; i < sit_jury_witnesses(jury->fine); i++)
        while (buffers->ring_bytes < (size_t)SIT_ABREAST * jury->witness[i])
            buffers->ring_bytes *= 2;
    size_t cleared =
        (size_t)(sit_jury_voters(jury->fine) + 1) * sit_ring_stride(buffers->ring_bytes) + lead;
    size_t coded = SIT_ABREAST * sit_voted_positions(coding);
    enum { LINE_BYTES = 64, LANES_BYTES = SIT_MAX_VOTERS * SIT_VECTOR_BYTES };
    uint8_t *room =
        sit_buffer_room(&buffers->memory, LINE_BYTES + LANES_BYTES + cleared + 2 * coded);
    if (!room)
        return false;
    room += -(uintptr_t)room % LINE_BYTES;
    for (size_t i = 0; i < (size_t)sit_jury_voters(jury->fine); i++)
        sit_bytes_store(room + i * SIT_VECTOR_BYTES, sit_voter_lanes(jury->back[i]));
    buffers->lanes = room;
    buffers->rings = room + LANES_BYTES;
    memset(buffers->rings, 0, cleared);
    buffers->coded = buffers->rings + cleared;
    buffers->symbols = buffers->coded + coded;
    return true;
}

void SIT_BUILT(tile_stored)(const uint64_t *stored, size_t lane_positions, size_t first_wave,
                            sit_bytes halves[2]) {
    uint8_t bits[2][SIT_VECTOR_BYTES];
    const uint8_t *own = (const uint8_t *)stored + first_wave / 8;
    for (size_t lane = 0; lane < SIT_VECTOR_BYTES; lane++, own += lane_positions / 8) {
        uint16_t before = 0;
        uint16_t here = 0;
        if (first_wave)
            memcpy(&before, own - sizeof before, sizeof before);
        if (first_wave < lane_positions)
            memcpy(&here, own, sizeof here);
        uint32_t delayed = ((uint32_t)here << 16 | before) >> (16 - lane % SIT_BYTE_LANES);
        bits[0][lane] = (uint8_t)delayed;
        bits[1][lane] = (uint8_t)(delayed >> 8);
    }
    halves[0] = sit_bytes_mingle(sit_bytes_at(bits[0]));
    halves[1] = sit_bytes_mingle(sit_bytes_at(bits[1]));
}

/* A block's stream, and the states in the order of their turns. */
typedef struct {
    sit_bit_reader in;
    unsigned state[SIT_VOTE_STATES];
} code_source;

typedef struct {
    sit_model model;
    const sit_coder_state *tables[SIT_MAX_CONTEXTS];
    size_t count;
    code_source block[SIT_ABREAST];
} code_sources;

static inline unsigned next_code(code_source *from, const sit_model *model, unsigned context) {
    unsigned state = from->state[0];
    unsigned code = sit_get_code(&from->in, model, context, &state);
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

/* The same for a block's part of a wave. The states are four variables, and the loop is left
 * rolled, so that all of it stays in registers. */
static SIT_ALWAYS_INLINE void next_codes(code_source *from, const sit_coder_state *const *tables,
                                         const uint8_t *contexts, uint8_t *codes) {
    enum { SECOND = SIT_ABREAST, THIRD = 2 * SECOND, FOURTH = 3 * SECOND, ROUND = 4 * SECOND };
    sit_bit_reader in = from->in;
    size_t first = from->state[0], second = from->state[1], third = from->state[2],
           fourth = from->state[3];
    SIT_ROLLED
    for (size_t at = 0; at < SIT_VECTOR_BYTES; at += ROUND) {
        uint64_t bits = sit_peek_bits(&in);
        first = take_turn(tables[contexts[at]], first, &bits, &in.bits_read, codes + at);
        second = take_turn(tables[contexts[at + SECOND]], second, &bits, &in.bits_read,
                           codes + at + SECOND);
        third = take_turn(tables[contexts[at + THIRD]], third, &bits, &in.bits_read,
                          codes + at + THIRD);
        fourth = take_turn(tables[contexts[at + FOURTH]], fourth, &bits, &in.bits_read,
                           codes + at + FOURTH);
    }
    from->state[0] = (unsigned)first;
    from->state[1] = (unsigned)second;
    from->state[2] = (unsigned)third;
    from->state[3] = (unsigned)fourth;
    from->in.bits_read = in.bits_read;
}

static SIT_ALWAYS_INLINE sit_bytes next_symbols(code_sources *from, const sit_votes *votes) {
    uint8_t contexts[SIT_VECTOR_BYTES];
    uint8_t codes[SIT_VECTOR_BYTES] = {0};
    sit_bytes_store(contexts, votes->context);
    uint64_t unsure = sit_unsure_lanes(votes);
    bool all_right = true;
    for (size_t block = 0; block < (SIT_ABREAST == 1 ? 1 : from->count); block++)
        if (unsure & sit_block_lanes(block) ||
            next_code(&from->block[block], &from->model, SIT_WAVE_CONTEXT)) {
            next_codes(&from->block[block], from->tables, contexts + block, codes + block);
            all_right = false;
        }
    if (all_right)
        return votes->guess;
    for (uint64_t escapes =
             sit_bytes_set(sit_bytes_equal(sit_bytes_at(codes), sit_bytes_of(SIT_ESCAPE)));
         escapes; escapes &= escapes - 1) {
        int at = sit_lowest_bit(escapes);
        codes[at] = (uint8_t)sit_get_escaped(&from->block[at % SIT_ABREAST].in);
    }
    return sit_bytes_add(votes->guess,
                         sit_towards_rival(votes, sit_trade_rival(votes, sit_bytes_at(codes))));
}

static SIT_ALWAYS_INLINE void decode_waves(const sit_coding *coding, const uint64_t *stored,
                                           code_sources *from, const sit_vote_buffers *buffers,
                                           bool fine) {
    const sit_jury jury = coding->jury; /* a copy, which the stores cannot be changing */
    sit_poll poll = sit_poll_of(&jury, buffers, fine);
    size_t lane_positions = sit_lane_positions(coding);
    sit_bytes halves[2];
    for (size_t wave = 0; wave < lane_positions + SIT_TILE_WAVES; wave++) {
        if (wave % SIT_TILE_WAVES == 0)
            SIT_BUILT(tile_stored)(stored, lane_positions, wave, halves);
        sit_votes votes;
        sit_vote(poll, wave * SIT_VECTOR_BYTES, sit_wave_stored(halves, wave), &votes);
        sit_settle_vote(poll, wave * SIT_VECTOR_BYTES, &votes, next_symbols(from, &votes));
    }
}

/* A lane's first tile runs into the end of the lane before, which is put right later. */
static void restore_order(const sit_vote_buffers *buffers, const sit_coding *coding) {
    size_t lane_positions = sit_lane_positions(coding);
    size_t apart = sit_voted_positions(coding);
    uint8_t *symbols = buffers->symbols;
    for (size_t wave = 0; wave <= lane_positions; wave += SIT_TILE_WAVES) {
        sit_bytes tile[SIT_TILE_WAVES];
        for (size_t i = 0; i < SIT_TILE_WAVES; i++)
            tile[i] = sit_bytes_lower(
                sit_bytes_part(sit_bytes_at(buffers->coded + (wave + i) * SIT_VECTOR_BYTES)),
                sit_bytes_of(1));
        sit_bytes_transpose(tile);
        for (size_t lane = 0; lane < SIT_BYTE_LANES; lane++)
            for (size_t block = 0; block < SIT_ABREAST; block++) {
                uint8_t *to = symbols + block * apart + lane * lane_positions + wave - lane;
                const uint8_t *own = (const uint8_t *)&tile[lane] + block * SIT_BYTE_LANES;
                if (wave < lane_positions)
                    memcpy(to, own, SIT_BYTE_LANES);
                else
                    memcpy(to, own, lane);
            }
    }
}

size_t SIT_BUILT(decode_votes)(const sit_coding *coding, const uint64_t *stored,
                               const sit_reader *blocks, size_t count, sit_vote_buffers *buffers) {
    if (!SIT_BUILT(vote_buffers_open)(buffers, coding))
        return 0;
    code_sources from;
    from.model = *coding->model;
    from.count = count;
    for (size_t context = 0; context < (size_t)from.model.contexts; context++)
        from.tables[context] = from.model.states + (context << from.model.state_bits);
    for (size_t block = 0; block < count; block++) {
        code_source *own = &from.block[block];
        own->in = sit_open_stream(blocks[block]);
        for (int turn = 0; turn < SIT_VOTE_STATES; turn++)
            own->state[turn] = sit_get_bits(&own->in, (size_t)from.model.state_bits);
    }
    if (!coding->jury.fine)
        decode_waves(coding, stored, &from, buffers, false);
    else
        decode_waves(coding, stored, &from, buffers, true);
    restore_order(buffers, coding);
    size_t sound = 0;
    while (sound < count && sit_stream_ended(&from.block[sound].in))
        sound++;
    return sound;
}
