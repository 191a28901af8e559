#include "tests/platforms/match/play.h"

#include "proto/game/bot.h"
#include "proto/record/recorder.h"
#include "tools/games/arena/arena.h"

/* The first level lasts past a keyframe. The game would take minutes to ask for the second, so it is not waited for. */
enum { TICK_RATE = 60, LEVEL_TICK = KEYFRAME_SECONDS * TICK_RATE + 30, LAST_TICK = 900, SEED = 1 };
enum { PEOPLE = 5, BOTS = 3, TURNOVER_EVERY = 83, COMMAND_EVERY = 47, STUMBLE_EVERY = 16 };

#define SECOND_LEVEL "islands"
#define CHOSEN_NAME "Zo\xC3\xAB" /* char is unsigned on AArch64 */

enum { REWOUND_HIT, EXPLOSION, KILL, ROPE, COMMAND, DEPARTURE, SHOT_IN_SECOND_LEVEL, DEED_COUNT };

static const char* const DEED_NAMES[DEED_COUNT] = { "a shot that hit a hero where it no longer was", "an explosion",
    "a kill", "a rope", "an obeyed command", "a departure", "a shot in the second level" };

typedef struct {
    const Rules* rules;
    rtk_match* match;
    Recorder recorder;
    TickInput input;
    bool has_seen[DEED_COUNT];
} Play;

static void give_notice(Play* play, NoticeKind kind, rtk_player player)
{
    ARRAY_PUSH(play->input.notices) = (Notice) { .kind = kind, .player = player };
}

static void choose_notices(Play* play, uint32_t tick, Random* random)
{
    static const NoticeKind turns[] = { NOTICE_AWAY, NOTICE_LEAVE, NOTICE_JOIN_BOT, NOTICE_LEAVE, NOTICE_JOIN };
    play->input.notices.count = 0;
    if (tick <= PEOPLE + BOTS)
        give_notice(play, tick <= PEOPLE ? NOTICE_JOIN : NOTICE_JOIN_BOT, tick - 1);
    if (tick % TURNOVER_EVERY == 0)
        give_notice(play, turns[(tick / TURNOVER_EVERY - 1) % COUNT_OF(turns)], PEOPLE - 1);
    if (tick > LEVEL_TICK && tick <= LEVEL_TICK + PEOPLE)
        give_notice(play, NOTICE_BACK, tick - LEVEL_TICK - 1);
    if (tick % COMMAND_EVERY == 0) {
        Notice notice = { .kind = NOTICE_COMMAND, .player = random_below(random, PEOPLE) };
        ArenaCommand command = { CHOSEN_NAME, (uint8_t)random_below(random, ARENA_COLOURS) };
        memcpy(notice.data, &command, sizeof command);
        ARRAY_PUSH(play->input.notices) = notice;
    }
}

/* The game's bot plays for a person too, whose screen is up to a quarter of a second behind. */
static void choose_input(Play* play, rtk_player player, uint32_t tick, Random* random)
{
    Input input = bot_input(play->match, player, SEED);
    if (tick % STUMBLE_EVERY == player) {
        float move = rtk_match_random(play->match, -0.9f, 0.7f);
        memcpy(input.bytes + offsetof(ArenaInput, move), &move, sizeof move);
    }
    if (input_uses_view(play->rules, &input)) {
        Viewpoint* viewpoint = viewpoint_of(play->rules, &input);
        viewpoint->age = VIEW_STEPS_PER_TICK + random_below(random, TICK_RATE / 4 * VIEW_STEPS_PER_TICK);
        viewpoint->predicted[0] = rtk_player_body(play->match, player).id + 1;
    }
    memcpy(input_of(&play->input, play->rules, player), &input, play->rules->input.size);
}

static bool hit_in_the_past(rtk_match* match, const GameEvent* event)
{
    ArenaShot shot;
    memcpy(&shot, event->data, sizeof shot);
    return shot.struck != RTK_NOBODY
        && rtk_length(rtk_body_local_point(match->world, rtk_player_body(match, shot.struck), shot.to))
        > 2 * ARENA_HERO_RADIUS;
}

static void watch(Play* play, uint32_t tick)
{
    rtk_match* match = play->match;
    uint32_t count = 0;
    const GameEvent* events = match_events(match, tick, &count);
    for (const GameEvent* event = events; event < events + count; event++) {
        play->has_seen[REWOUND_HIT] |= event->type == ARENA_SHOT && hit_in_the_past(match, event);
        play->has_seen[EXPLOSION] |= event->type == ARENA_EXPLOSION;
        play->has_seen[KILL] |= event->type == ARENA_KILL;
        play->has_seen[SHOT_IN_SECOND_LEVEL] |= event->type == ARENA_SHOT && rtk_match_level(match)[0];
    }
    play->has_seen[DEPARTURE] |= tick > PEOPLE && !player_header(match, PEOPLE - 1);
    FOR_EACH_LIVE (id, &match->world->tables[PLAYERS]) {
        const ArenaPlayer* player = (const ArenaPlayer*)(player_header(match, id) + 1);
        play->has_seen[ROPE] |= rtk_joint_exists(match->world, player->rope);
        play->has_seen[COMMAND] |= player->name[0] == CHOSEN_NAME[0];
    }
}

static bool play_tick(Play* play, uint32_t tick, rtk_error* error)
{
    Random random = random_stream(SEED, tick);
    choose_notices(play, tick, &random);
    for (rtk_player player = 0; player < PEOPLE; player++)
        choose_input(play, player, tick, &random);
    match_tick(play->match, &play->input);
    recorder_add_tick(&play->recorder, &play->match->world->ring, tick, &play->input);
    watch(play, tick);
    const rtk_error* refusal = rtk_world_error(play->match->world);
    return refusal->code == RTK_OK || FAIL(error, refusal->code, "by tick %u: %s", tick, refusal->message);
}

static bool begin_level(Play* play, rtk_error* error)
{
    rtk_world_desc desc = rules_world_desc(play->rules, rtk_world_defaults(), TICK_RATE, TICK_RATE);
    rtk_match* match = match_create(play->rules, &desc, error);
    if (!match)
        return false;
    if (play->match)
        match_begin_level(match, play->match, SECOND_LEVEL);
    else
        match_begin(match, SEED, SEED + 1, NULL);
    match_destroy(play->match);
    play->match = match;
    recorder_begin(&play->recorder, &match->world->ring, match_tick_number(match), 0);
    return true;
}

static bool play_all_ticks(Play* play, rtk_error* error)
{
    if (!begin_level(play, error))
        return false;
    for (uint32_t tick = 1; tick <= LAST_TICK; tick++)
        if (!play_tick(play, tick, error) || (tick == LEVEL_TICK && !begin_level(play, error)))
            return false;
    recorder_add_keyframe(&play->recorder, &play->match->world->ring, LAST_TICK);
    for (uint32_t deed = 0; deed < DEED_COUNT; deed++)
        if (!play->has_seen[deed])
            return FAIL(error, RTK_ERROR_STATE, "expected, but never seen: %s", DEED_NAMES[deed]);
    return true;
}

bool play_and_record(const Rules* rules, Bytes* file, rtk_error* error)
{
    const MatchLabel label = { .id = { 1 }, .name = "platforms", .tick_rate = TICK_RATE, .send_rate = TICK_RATE };
    Play play = { rules, .recorder = { { rules, label, .source = "server" }, .is_streamed = true } };
    tick_input_init(&play.input, rules);
    bool is_sound = play_all_ticks(&play, error);

    Sealer sealer = { 0 };
    draft_add(&play.recorder.fresh, (Block) { .kind = BLOCK_END });
    seal_opening(file);
    seal_drafts(&sealer, &play.recorder.fresh, file);
    sealer_free(&sealer);
    recorder_free(&play.recorder);
    tick_input_free(&play.input);
    match_destroy(play.match);
    return is_sound;
}
