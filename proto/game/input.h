/* All that enters a match, and what the input's field table decides. */
#pragma once

#include "proto/game/rules.h"

/* Room for any game's input with its viewpoint, aligned for any of its members. */
typedef struct {
    _Alignas(8) uint8_t bytes[RTK_MAX_INPUT_BYTES + (sizeof(Viewpoint) + 7) / 8 * 8];
} Input;

typedef enum {
    NOTICE_JOIN,
    NOTICE_JOIN_BOT,
    NOTICE_LEAVE,
    NOTICE_AWAY,
    NOTICE_BACK,
    NOTICE_COMMAND,
    NOTICE_TICKET, /* comes before its player's join */
    NOTICE_BACKEND_COMMAND, /* its player is 0, and means nothing */
    NOTICE_KIND_COUNT
} NoticeKind;

/* One that does not fit the player's state, such as a join to a taken slot, does nothing. */
typedef struct {
    NoticeKind kind;
    rtk_player player;
    _Alignas(8) uint8_t data[sizeof(TicketHeader) + RTK_MAX_INPUT_BYTES];
} Notice;

/* Of its data. For most kinds it is empty. */
const rtk_layout* notice_layout(const Rules* rules, NoticeKind kind);

enum { MAX_NOTICES_PER_TICK = 1024 };

/* A zeroed one with room for the inputs is a tick in which nothing happens. */
typedef struct {
    uint8_t* inputs; /* Rules.input.size bytes for each slot */
    ARRAY(Notice) notices;
} TickInput;

void tick_input_init(TickInput* tick, const Rules* rules);
void tick_input_free(TickInput* tick);
void tick_input_copy(TickInput* to, const TickInput* from, const Rules* rules);

static inline uint8_t* input_of(const TickInput* tick, const Rules* rules, rtk_player player)
{
    return tick->inputs + (size_t)player * rules->input.size;
}

static inline size_t inputs_size(const Rules* rules)
{
    return (size_t)rules->max_players * rules->input.size;
}

/* NULL if the game has none. */
static inline Viewpoint* viewpoint_of(const Rules* rules, const void* input)
{
    uint32_t offset = (rules->game->input.size + 7) / 8 * 8;
    return rules->has_viewpoint ? (Viewpoint*)((const uint8_t*)input + offset) : NULL;
}

/* Whether a field that rewinds is set. */
bool input_uses_view(const Rules* rules, const void* input);

/* Clamps each value to its range, makes what is not finite zero, and clears the padding. For commands too. */
void input_sanitize(const rtk_layout* layout, void* input);

/* Gives each field its `by_default`. In a record that is filled in, that is only for zeros that are out of range. */
void input_fill_defaults(const rtk_layout* layout, void* record, bool is_filled_in);

/* Turns a player's last input into the guess for `ticks_since` ticks later. */
void input_guess(const rtk_layout* layout, void* input, uint32_t ticks_since, uint32_t tick_rate);

/* Carries presses that no tick has seen into a newer input, so that a tap between two ticks still counts. */
void input_keep_presses(const rtk_layout* layout, void* input, const void* unseen);
