/* The code of docs/engines.md, in a make-believe engine. */
#include "tests/support/hosts.h"

#include <stdio.h>

#define GAME (&WORKSHOP)

typedef WorkshopInput Input;

typedef struct {
    uint64_t identity;
    const char* art; /* NULL for a free place */
    float x, y, degrees;
    bool was_placed;
} Sprite;

enum { MAX_SPRITES = 64 };

static struct {
    uint64_t now_us;
    Input input;
    Sprite sprites[MAX_SPRITES];
    uint32_t stones_added, sounds, fades, art_loads, blocks;
    LogText log;
} engine;

static Sprite* engine_find_sprite(uint64_t identity)
{
    for (Sprite* sprite = engine.sprites; sprite < engine.sprites + MAX_SPRITES; sprite++)
        if (sprite->art && sprite->identity == identity)
            return sprite;
    return NULL;
}

static Sprite* engine_add_sprite(uint64_t identity, const char* art)
{
    uint32_t place = 0;
    while (engine.sprites[place].art)
        assert_true(++place < MAX_SPRITES);
    engine.stones_added += strcmp(art, "stone") == 0;
    engine.sprites[place] = (Sprite) { identity, .art = art };
    return &engine.sprites[place];
}

static void engine_place_sprite(Sprite* sprite, float x, float y, float degrees)
{
    *sprite = (Sprite) { sprite->identity, sprite->art, x, y, degrees, true };
}

static void engine_drop_sprites_not_placed(void)
{
    for (Sprite* sprite = engine.sprites; sprite < engine.sprites + MAX_SPRITES; sprite++) {
        sprite->art = sprite->was_placed ? sprite->art : NULL;
        sprite->was_placed = false;
    }
}

#define engine_play_sound(name, id) engine.sounds++
#define engine_fade_sound(id) engine.fades++
#define engine_load_art(level) engine.art_loads++
#define engine_unscaled_time_us() engine.now_us
#define engine_read_input() engine.input
#define engine_read_asset(name) "{}"
#define engine_show_message(text) keep_line(&engine.log, text)

static void engine_log(void* unused, const char* line)
{
    (void)unused;
    keep_line(&engine.log, line);
}

static void* engine_allocate(void* blocks, size_t size)
{
    ++*(uint32_t*)blocks;
    return malloc(size);
}

static void engine_release(void* blocks, void* memory)
{
    --*(uint32_t*)blocks;
    free(memory);
}

/* A user's number is its place in the service. */
static void relay_send_unreliable(RelayUser* from, uint64_t user, const void* bytes, size_t size)
{
    from->transport.send(from, &from->service->users[user].id, bytes, size);
}

static bool relay_poll(RelayUser* at, uint64_t* user, void* buffer, size_t* size)
{
    rtk_address from = { 0 };
    bool has_one = at->transport.receive(at, &from, buffer, size);
    *user = from.bytes[sizeof from.bytes - 1];
    return has_one;
}

#include "engines.inc"

static void run(Session* sessions, uint32_t count, uint32_t frames)
{
    for (; frames > 0; frames--, engine.now_us += FRAME_US)
        for (uint32_t i = 0; i < count; i++)
            assert_true(frame(&sessions[i]));
}

static const Sprite* sprite_of_player(const Session* session)
{
    uint32_t count = 0;
    const rtk_pose* poses = rtk_client_poses(session->client, &count);
    while (count-- > 0)
        if (rtk_body_player(rtk_client_match(session->client), poses[count].body) == 0)
            return engine_find_sprite(poses[count].identity);
    return NULL;
}

TEST(single_player_draws_sounds_and_pauses)
{
    Session session = { 0 };
    assert_true(use_engines_heap(&engine.blocks, NULL) && play_here(&session, NULL, NULL, NULL));
    run(&session, 1, 20);
    assert_int_equal(engine.art_loads, 1);
    assert_near(sprite_of_player(&session)->y, -16, 1);
    run(&session, 1, 300);
    assert_true(engine.sounds > 10 && engine.fades == 0);
    assert_near(engine.stones_added, engine.sounds, 1);

    session.is_paused = true;
    uint32_t sounds = engine.sounds;
    float x = sprite_of_player(&session)->x;
    run(&session, 1, 1000);
    assert_true(engine.sounds == sounds && sprite_of_player(&session)->x == x);

    session.is_paused = false;
    rtk_host_end(session.host, "the end", NULL);
    assert_false(frame(&session));
    assert_contains(engine.log.text, "\nthe end\n");
    assert_true(engine.blocks > 0);
    leave(&session);
    assert_int_equal(engine.blocks, 0);
}

TEST(friends_join_by_udp_and_by_relay)
{
    char address[32];
    Session sessions[3] = { { 0 } };
    RelayService* relay = relay_service_create(1000);
    rtk_transport hosts = transport_for(&relay->users[2]), friends = transport_for(&relay->users[1]);
    assert_true(play_here(&sessions[0], "127.0.0.1:0", &hosts, NULL));
    (void)snprintf(address, sizeof address, "127.0.0.1:%u", rtk_host_port(sessions[0].host));
    assert_true(play_online(&sessions[1], address, NULL) && join_friend(&sessions[2], &friends, 2, NULL));
    run(sessions, 3, 60);
    for (int i = 2; i >= 0; i--) {
        assert_non_null(rtk_client_match(sessions[i].client));
        leave(&sessions[i]);
    }
    free(relay);
}

TEST(the_pages_own_test_passes)
{
    assert_true(walking_works_on_a_bad_link(NULL));
}

RUN_TESTS(CASE(single_player_draws_sounds_and_pauses), CASE(friends_join_by_udp_and_by_relay),
    CASE(the_pages_own_test_passes))
