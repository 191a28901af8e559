#include "proto/record/row.h"

#include "box2d/base/bytes.h"
#include "box2d/base/hash.h"
#include "proto/record/header.h"

typedef struct __attribute__((packed, may_alias)) {
    uint32_t tick;
    uint64_t hash;
    uint32_t inputs_hash;
    uint8_t flags, section_count;
} Head;

_Static_assert(sizeof(Head) == 18 && sizeof(Input) <= UINT8_MAX, "the format depends on both");

/* A change starts with its player, or with this plus a notice's kind. */
enum { FIRST_NOTICE = RTK_MAX_PLAYERS };

static uint32_t hash_inputs(const Rules* rules, const TickInput* input)
{
    uint64_t hash = hash_bytes(input->inputs, inputs_size(rules), 0);
    FOR_EACH (notice, input->notices)
        hash = hash_bytes(
            notice->data, notice_layout(rules, notice->kind)->size, hash + (notice->kind << 8 | notice->player) + 1);
    return (uint32_t)hash;
}

/* Each run of bytes that changed, bridging gaps that are shorter than a new run's head. */
static void write_input(Bytes* drafts, rtk_player player, const uint8_t* before, const uint8_t* input, uint32_t size)
{
    for (uint32_t from = 0; from < size; from++) {
        if (before[from] == input[from])
            continue;
        uint32_t last = from;
        for (uint32_t at = from + 1; at < MIN(size, last + 5); at++)
            last = before[at] != input[at] ? at : last;
        bytes_append(drafts, (uint8_t[]) { (uint8_t)player, (uint8_t)from, (uint8_t)(last + 1 - from) }, 3);
        bytes_append(drafts, input + from, last + 1 - from);
        from = last;
    }
}

static void write_changes(Bytes* drafts, const Rules* rules, const uint8_t* before, const TickInput* input)
{
    static const Input zeros;
    FOR_EACH (notice, input->notices) {
        bytes_append(drafts, (uint8_t[]) { (uint8_t)(FIRST_NOTICE + notice->kind), (uint8_t)notice->player }, 2);
        bytes_append(drafts, notice->data, notice_layout(rules, notice->kind)->size);
    }
    for (rtk_player player = 0; player < rules->max_players; player++) {
        const uint8_t* old = before ? before + (size_t)player * rules->input.size : zeros.bytes;
        if (memcmp(old, input_of(input, rules, player), rules->input.size) != 0)
            write_input(drafts, player, old, input_of(input, rules, player), rules->input.size);
    }
}

void row_write(Bytes* drafts, const Ring* ring, uint32_t tick, uint8_t flags, const Rules* rules, const uint8_t* before,
    const TickInput* input)
{
    const Frame* frame = ring_frame(ring, tick);
    uint32_t start = draft_begin(drafts, BLOCK_TICK);
    uint16_t sections[SECTION_COUNT];
    sections_of_frame(frame, ring->store->table_count, sections);
    flags |= !input ? 0 : before ? ROW_HAS_INPUTS : ROW_HAS_INPUTS | ROW_IS_FRESH;
    Head head = { tick, frame->hash, input ? hash_inputs(rules, input) : 0, flags, SECTION_COUNT };
    bytes_append(drafts, &head, sizeof head);
    bytes_append(drafts, sections, sizeof sections);
    if (input)
        write_changes(drafts, rules, before, input);
    draft_end(drafts, start);
}

void row_write_unfinished(Bytes* drafts, uint32_t tick, const Rules* rules, const TickInput* input)
{
    uint32_t start = draft_begin(drafts, BLOCK_TICK);
    Head head = { tick, 0, hash_inputs(rules, input), ROW_HAS_INPUTS | ROW_IS_FRESH | ROW_IS_UNFINISHED, 0 };
    bytes_append(drafts, &head, sizeof head);
    write_changes(drafts, rules, NULL, input);
    draft_end(drafts, start);
}

bool row_read(Block block, Row* row)
{
    const Head* head = (const Head*)block.bytes;
    if (block.size < sizeof *head || head->section_count > MAX_SECTIONS
        || block.size < sizeof *head + 2U * head->section_count)
        return false;
    uint32_t hashes_size = sizeof *head + 2U * head->section_count;
    *row = (Row) { head->tick, head->inputs_hash, head->hash, head->flags, head->section_count,
        block.bytes + sizeof *head, block.bytes + hashes_size, block.size - hashes_size };
    return true;
}

void row_inputs_init(TickInput* input)
{
    *input = (TickInput) { .inputs = memory_zeroed(RTK_MAX_PLAYERS * sizeof(Input)) };
}

/* Each returns the size of the change, or 0 if it is malformed. */
static uint32_t apply_notice(const uint8_t* change, uint32_t left, const Description* description, TickInput* input)
{
    Notice notice = { (NoticeKind)(change[0] - FIRST_NOTICE), change[1], { 0 } };
    uint32_t size = notice.kind < NOTICE_KIND_COUNT ? description->notices[notice.kind].size : left;
    if (2 + size > left || notice.player >= description->max_players || input->notices.count == MAX_NOTICES_PER_TICK)
        return 0;
    memcpy(notice.data, change + 2, size);
    ARRAY_PUSH(input->notices) = notice;
    return 2 + size;
}

static uint32_t apply_run(const uint8_t* change, uint32_t left, const Description* description, const TickInput* input)
{
    if (left < 3 || 3U + change[2] > left || change[0] >= description->max_players
        || (uint32_t)change[1] + change[2] > description->input.size)
        return 0;
    memcpy(input->inputs + (size_t)change[0] * description->input.size + change[1], change + 3, change[2]);
    return 3U + change[2];
}

bool row_apply(const Row* row, const Description* description, TickInput* input)
{
    input->notices.count = 0;
    if (row->flags & ROW_IS_FRESH)
        memset(input->inputs, 0, (size_t)description->max_players * description->input.size);
    for (uint32_t at = 0, size = 0; at < row->changes_size; at += size) {
        uint32_t left = row->changes_size - at;
        const uint8_t* change = row->changes + at;
        size = left < 2                 ? 0
            : change[0] >= FIRST_NOTICE ? apply_notice(change, left, description, input)
                                        : apply_run(change, left, description, input);
        if (size == 0)
            return false;
    }
    return true;
}
