#include "server/match/roster.h"

#include "box2d/base/bytes.h"

/* The account and the ticket follow, each ending in a zero. */
typedef struct {
    uint32_t tick;
    uint8_t name[SEAT_NAME_BYTES];
    uint8_t player, followed; /* plus one */
    uint8_t is_gone, only_watches;
} StoredSeat;

void roster_write_seat(Bytes* drafts, const Seat* seat, bool is_gone)
{
    StoredSeat stored = { seat->room->timeline.final_tick, { 0 }, (uint8_t)(seat->player + 1),
        (uint8_t)(seat->followed + 1), is_gone, seat->claims.only_watches };
    memcpy(stored.name, seat->token_hash, sizeof stored.name);
    uint32_t start = draft_begin(drafts, BLOCK_SEAT);
    bytes_append(drafts, &stored, sizeof stored);
    bytes_append(drafts, seat->claims.account, strlen(seat->claims.account) + 1);
    bytes_append(drafts, seat->claims.ticket, strlen(seat->claims.ticket) + 1);
    draft_end(drafts, start);
}

void roster_write_outcome(Bytes* drafts, const Room* room)
{
    uint32_t start = draft_begin(drafts, BLOCK_OUTCOME);
    bytes_append(drafts, &room->timeline.final_tick, sizeof(uint32_t));
    bytes_append(drafts, room->outcome, strlen(room->outcome));
    draft_end(drafts, start);
}

void roster_write_all(Bytes* drafts, const Room* room)
{
    FOR_EACH (seat, room->seats)
        roster_write_seat(drafts, *seat, (*seat)->verdict.code != RTK_OK);
    if (room->last_tick)
        roster_write_outcome(drafts, room);
}

/* Moves `at` past its zero. */
static void take_text(Block block, uint32_t* at, char* text, size_t capacity)
{
    size_t length = *at < block.size ? strnlen((const char*)block.bytes + *at, block.size - *at) : 0;
    memcpy(text, block.bytes + MIN(*at, block.size), MIN(length, capacity - 1));
    *at += (uint32_t)length + 1;
}

static StoredSeat stored_in(Block block)
{
    StoredSeat stored;
    return *(StoredSeat*)memcpy(&stored, block.bytes, sizeof stored);
}

static void restore_seat(Room* room, Block block, uint64_t now_us)
{
    const StoredSeat stored = stored_in(block);
    const Rules* rules = room->match->rules;
    rtk_player player = stored.player - 1U;
    if (player == RTK_NOBODY ? room_spectator_count(room) >= rules->game->max_spectators
                             : player >= rules->max_players || room->players[player])
        return;
    Claims claims = { .only_watches = stored.only_watches };
    uint32_t at = sizeof stored;
    take_text(block, &at, claims.account, sizeof claims.account);
    take_text(block, &at, claims.ticket, sizeof claims.ticket);
    Seat* seat = seat_restore(room, stored.name, &claims, player, now_us);
    seat->followed = stored.followed <= rules->max_players ? stored.followed - 1U : RTK_NOBODY;
}

typedef ARRAY(Block) SeatBlocks;

/* Keeps the latest block of each seat that is still taken. */
static void follow_seat(SeatBlocks* taken, Block block)
{
    StoredSeat stored = stored_in(block);
    uint32_t kept = 0;
    FOR_EACH (earlier, *taken)
        if (memcmp(stored_in(*earlier).name, stored.name, sizeof stored.name) != 0)
            taken->items[kept++] = *earlier;
    taken->count = kept;
    if (!stored.is_gone && kept < RTK_MAX_PLAYERS + RTK_MAX_SPECTATORS)
        ARRAY_PUSH(*taken) = block;
}

static void restore_outcome(Room* room, Block block)
{
    take_text(block, &(uint32_t) { sizeof(uint32_t) }, room->outcome, sizeof room->outcome);
    text_make_printable(room->outcome);
    room->last_tick = timeline_tick(&room->timeline) + room->config->tick_rate;
}

/* An epoch begins with the whole roster, and then has each change. */
static void restore_seats(Room* room, const Recording* recording, uint64_t now_us)
{
    const uint8_t* epoch_start = recording->epochs.items[recording->epochs.count - 1].header.bytes;
    SeatBlocks taken = { 0 };
    FOR_EACH (block, recording->seats) {
        if (block->bytes < epoch_start)
            continue;
        if (block->kind == BLOCK_OUTCOME)
            restore_outcome(room, *block);
        else if (block->size >= sizeof(StoredSeat))
            follow_seat(&taken, *block);
    }
    FOR_EACH (block, taken)
        restore_seat(room, *block, now_us);
    ARRAY_FREE(taken);
}

void roster_restore(Room* room, const Recording* recording, uint64_t now_us)
{
    restore_seats(room, recording, now_us);
    /* The last tick may have been written and its outcome not, and the game will not run again to repeat it. */
    if (rtk_match_is_ending(room->match) && !room->last_tick)
        room->last_tick = timeline_tick(&room->timeline) + room->config->tick_rate;
    FOR_EACH_LIVE (player, &room->match->world->tables[PLAYERS]) {
        Seat* seat = room->players[player];
        bool is_bot = player_header(room->match, player)->is_bot;
        if (seat && !is_bot && strcmp(seat->claims.account, rtk_player_account(room->match, player)) == 0) {
            seat->joined_tick = MAX(timeline_tick(&room->timeline), 1U);
            timeline_adopt(&room->timeline, player);
        } else if (is_bot && !seat) {
            room->bots |= (uint64_t)1 << player;
        } else {
            timeline_notify(&room->timeline, NOTICE_LEAVE, player);
        }
    }
}
