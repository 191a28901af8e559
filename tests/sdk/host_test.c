/* A match inside a game's own process. */
#include "box2d/world/world.h"
#include "proto/link/token.h"
#include "proto/record/recording.h"
#include "tests/support/hosts.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <time.h>

#define SCENE_WITH(name) "{ \"bodies\": [ { \"name\": \"" name "\", \"shapes\": [] } ] }"

static const rtk_link_conditions BAD = { .rtt_ms = 150, .jitter_ms = 20, .loss_percent = 10 };

static rtk_world* hosts_world(const Party* party)
{
    return rtk_match_world(rtk_host_match(party->host));
}

static WorkshopPlayer* hosts_player(const Party* party, rtk_player player)
{
    return rtk_player_data(rtk_host_match(party->host), player);
}

static bool has_body(const Party* party, const char* name)
{
    return !RTK_IS_NULL(rtk_body_find(hosts_world(party), name));
}

static void expect_closed_with(Party* party, rtk_error_code code, const char* words)
{
    party_await(party, RTK_CLOSED);
    assert_contains(rtk_client_error(party->clients[party->count - 1])->message, words);
    assert_int_equal(rtk_client_error(party->clients[party->count - 1])->code, code);
}

TEST(one_player_plays_with_bots_and_no_socket_or_thread)
{
    size_t descriptors = count_own("fd"), threads = count_own("task");
    LogText log = { "" };
    Party party = party_open((rtk_host_desc) { .bots = 4, .log = keep_line, .log_context = &log });
    rtk_client* client = party_add(&party, (rtk_client_desc) { 0 });
    party_await(&party, RTK_PLAYING);
    assert_between(party.now_us, 1, 250000);
    party.input.move = 1;
    party_run(&party, 120);
    assert_between(hosts_player(&party, 0)->travel, 110, 120);
    assert_true(rtk_player_is_bot(rtk_host_match(party.host), 6));
    assert_int_equal(rtk_client_get_stats(client).late_inputs, 0);
    assert_contains(log.text, "player 0 joined");
    assert_int_equal(count_own("fd"), descriptors);
    assert_int_equal(count_own("task"), threads);
    party_close(&party);
}

static float play_on_a_bad_link(uint64_t seed)
{
    Party party = party_open((rtk_host_desc) { .bots = 4, .seed = seed });
    for (rtk_mode mode = RTK_THIN; mode <= RTK_EXACT; mode++)
        assert_true(rtk_host_set_link(party.host, party_add(&party, (rtk_client_desc) { .mode = mode }), &BAD, NULL));
    for (uint32_t frame = 0; frame < 400; frame++) {
        party.input = (WorkshopInput) { .move = frame % 50 < 30 ? 1 : -1, .fire = frame % 7 == 0 };
        party_run(&party, 1);
    }
    float sum = (float)rtk_client_get_stats(party.clients[0]).bytes_received;
    rtk_world* world = hosts_world(&party);
    for (rtk_body body = rtk_body_next(world, (rtk_body) { 0 }); !RTK_IS_NULL(body); body = rtk_body_next(world, body))
        sum += 1000 * rtk_body_position(world, body).x;
    assert_true(party.states[0] == RTK_PLAYING && party.states[1] == RTK_PLAYING);
    party_close(&party);
    return sum;
}

TEST(a_seed_repeats_a_match_on_bad_links)
{
    float first = play_on_a_bad_link(7);
    assert_true(play_on_a_bad_link(7) == first);
    assert_true(play_on_a_bad_link(8) != first);
}

TEST(pauses_and_long_frames_lose_nothing)
{
    for (rtk_mode mode = RTK_THIN; mode <= RTK_EXACT; mode++) {
        Party party = party_open((rtk_host_desc) { .bots = 2 });
        rtk_client* client = party_add(&party, (rtk_client_desc) { .mode = mode });
        party_await(&party, RTK_PLAYING);
        party_run(&party, 30);
        uint32_t tick = rtk_world_tick(hosts_world(&party)), predicted = rtk_client_get_stats(client).tick;
        /* A menu keeps drawing for two minutes. */
        for (int frame = 0; frame < 1200; frame++)
            assert_int_equal(rtk_client_update(client, party.now_us += 100000, NULL), RTK_PLAYING);
        assert_int_equal(rtk_client_get_stats(client).tick, predicted);
        const uint64_t frames_us[] = { 0, 3600000000, 90000, 500000, 500000, 1000, 250000 };
        for (size_t i = 0; i < sizeof frames_us / sizeof *frames_us; i++) {
            party.input.fire = true;
            party_frame(&party, frames_us[i]);
            party.input.fire = false;
            party_run(&party, 3);
        }
        party.now_us = 0;
        party_run(&party, 30);
        assert_between(rtk_world_tick(hosts_world(&party)) - tick, 80, 90);
        assert_int_equal(hosts_player(&party, 0)->shots, 7);
        assert_int_equal(party.states[0], RTK_PLAYING);
        assert_int_equal(rtk_client_get_stats(client).reconnects + rtk_client_get_stats(client).hash_mismatches, 0);
        party_close(&party);
    }
}

TEST(a_match_outlasts_its_players)
{
    Party party = party_open((rtk_host_desc) { .tick_rate = 15 });
    party_add(&party, (rtk_client_desc) { 0 });
    party_await(&party, RTK_PLAYING);
    rtk_client_close(party.clients[--party.count]);
    party.states[0] = RTK_CONNECTING;
    for (int frame = 0; frame < 600; frame++)
        party_frame(&party, 100000);
    assert_int_equal(rtk_player_next(rtk_host_match(party.host), RTK_NOBODY), RTK_NOBODY);
    party_add(&party, (rtk_client_desc) { 0 });
    party_await(&party, RTK_PLAYING);
    party_close(&party);
}

TEST(the_host_may_close_first)
{
    Party party = party_open((rtk_host_desc) { 0 });
    rtk_host_set_link(party.host, party_add(&party, (rtk_client_desc) { 0 }), &BAD, NULL);
    party_await(&party, RTK_PLAYING);
    party_add(&party, (rtk_client_desc) { 0 });
    rtk_host_close(party.host);
    party.host = NULL;
    assert_true(rtk_client_say(party.clients[0], "hello", 5, NULL));
    expect_closed_with(&party, RTK_ERROR_NETWORK, "the host has closed");
    assert_int_equal(party.states[0], RTK_CLOSED);
    party_close(&party);
}

TEST(the_match_can_be_read_but_not_changed)
{
    Party party = party_open((rtk_host_desc) { 0 });
    rtk_client* client = party_add(&party, (rtk_client_desc) { .mode = RTK_EXACT });
    party_await(&party, RTK_PLAYING);
    rtk_body hero = rtk_player_body(rtk_host_match(party.host), 0);
    assert_false(rtk_body_destroy(hosts_world(&party), hero));
    assert_false(rtk_world_step(hosts_world(&party)));
    hosts_player(&party, 0)->hits = 99;
    party_run(&party, 30);
    assert_int_equal(hosts_player(&party, 0)->hits, 0);
    assert_int_equal(rtk_client_get_stats(client).hash_mismatches, 0);
    party_close(&party);
}

TEST(a_backend_gives_parameters_and_commands_and_gets_the_result)
{
    rtk_error error;
    Party party = party_open((rtk_host_desc) { .parameters = &(QuarryParameters) { .rocks = 10 } });
    assert_int_equal(rtk_world_profile(hosts_world(&party)).bodies, 12);
    rtk_host_set_link(party.host, party_add(&party, (rtk_client_desc) { 0 }), &BAD, NULL);
    party_await(&party, RTK_PLAYING);
    assert_true(rtk_host_command(party.host, &(QuarryOrder) { .points = 5000 }, NULL));
    assert_true(rtk_host_command(party.host, &(QuarryOrder) { 7, true }, NULL));
    assert_null(rtk_host_result(party.host));
    expect_closed_with(&party, RTK_ENDED, "as ordered");
    assert_false(rtk_host_update(party.host, party.now_us));
    assert_int_equal(rtk_host_error(party.host)->code, RTK_ENDED);
    assert_string_equal(rtk_host_error(party.host)->message, "as ordered");
    assert_int_equal(((const QuarryResult*)rtk_host_result(party.host))->points, 107);
    assert_null(rtk_host_match(party.host));
    assert_null(rtk_host_join(party.host, NULL, &error));
    assert_string_equal(error.message, "the match has ended: as ordered");
    party_close(&party);
}

TEST(a_backend_kicks_and_ends)
{
    Party party = party_open((rtk_host_desc) { 0 });
    party_add(&party, (rtk_client_desc) { 0 });
    party_await(&party, RTK_PLAYING);
    assert_true(rtk_host_kick(party.host, 0, "be nice", NULL));
    expect_closed_with(&party, RTK_ERROR_REFUSED, "be nice");
    party_add(&party, (rtk_client_desc) { 0 });
    party_await(&party, RTK_PLAYING);
    assert_non_null(rtk_host_match(party.host));
    assert_true(rtk_host_end(party.host, "bedtime", NULL));
    expect_closed_with(&party, RTK_ENDED, "bedtime");
    party_close(&party);
}

TEST(scenes_come_from_files_and_from_memory)
{
    static const char map[] = "<map tilewidth=\"16\" tileheight=\"16\" height=\"1\"><objectgroup name=\"collision\">"
                              "<object name=\"ledge\" width=\"32\" height=\"8\"/></objectgroup></map>";
    const char* path = write_scratch("number 1.json", SCENE_WITH("filed"), strlen(SCENE_WITH("filed")));
    Party party = party_open((rtk_host_desc) { .scene = path });
    assert_true(has_body(&party, "filed"));
    party_close(&party);

    party = party_open((rtk_host_desc) { .scene_text = SCENE_WITH("first"),
        .levels = scratch_path(""),
        .level_texts = &(rtk_level_text) { "number 2", map },
        .level_text_count = 1 });
    assert_true(has_body(&party, "first"));
    rtk_client* client = party_add(&party, (rtk_client_desc) { 0 });
    for (uint32_t number = 1; number <= 2; number++) {
        party_await(&party, RTK_PLAYING);
        assert_true(rtk_client_command(client, &(WorkshopCommand) { DEED_CHANGE_LEVEL, number }, NULL));
        party_run(&party, 30);
        assert_true(has_body(&party, number == 1 ? "filed" : "ledge"));
    }
    party_close(&party);
}

static const char* token_for(const char* key_text, const char* account)
{
    static char text[TOKEN_TEXT_BYTES];
    KeyRing ring;
    Claims claims = { (uint64_t)time(NULL) + 600, .match = "den" };
    (void)snprintf(claims.account, sizeof claims.account, "%s", account);
    assert_true(key_ring_parse(&ring, key_text, strlen(key_text), NULL));
    token_write(&ring.keys[0], &claims, text);
    return text;
}

TEST(a_listen_server_takes_every_kind_of_client_and_records)
{
    char key[KEY_TEXT_BYTES], address[32], path[512];
    key_create_text(key);
    RelayService* relay = relay_service_create(600);
    Party party = party_open((rtk_host_desc) { .listen = "127.0.0.1:0",
        .transport = &relay->users[0].transport,
        .match = "den",
        .keys = key,
        .recordings = scratch_path("kept") });
    (void)snprintf(address, sizeof address, "127.0.0.1:%u", rtk_host_port(party.host));
    (void)snprintf(path, sizeof path, "%s", rtk_host_recording(party.host));
    const rtk_client_desc far[] = { { .address = address, .match = "den" },
        { .transport = &relay->users[1].transport, .transport_address = relay->users[0].id, .match = "den" },
        { .transport = &relay->users[2].transport, .transport_address = relay->users[0].id, .mode = RTK_EXACT } };
    for (int i = 0; i < 2; i++) {
        party_add(&party, far[i]);
        expect_closed_with(&party, RTK_ERROR_REFUSED, "connect token");
    }
    party_add(&party, (rtk_client_desc) { 0 });
    party_await(&party, RTK_PLAYING);
    for (int i = 0; i <= 2; i += 2) {
        rtk_client_desc desc = far[i];
        desc.token = token_for(key, i ? "by relay" : "by UDP");
        party_add(&party, desc);
        party_await(&party, RTK_PLAYING);
    }
    party.input.move = 1;
    party_run(&party, 120);
    for (rtk_player player = 0; player < 3; player++)
        assert_between(hosts_player(&party, player)->travel, 105, 120);
    assert_string_equal(rtk_player_account(rtk_host_match(party.host), 2), "by relay");
    assert_int_equal(rtk_client_get_stats(party.clients[3]).mtu, RTK_MAX_DATAGRAM_BYTES);
    assert_int_equal(rtk_client_get_stats(party.clients[4]).mtu, 600);
    party_close(&party);
    free(relay);

    Text file = read_whole(path);
    Recording recording = { 0 };
    assert_true(recording_read(&recording, (const uint8_t*)file.items, file.count, NULL) && recording.has_end);
    assert_between(recording.ticks.count, 120, 300);
    recording_free(&recording);
    ARRAY_FREE(file);
}

TEST(a_stranger_cannot_start_another_match)
{
    Party party = party_open((rtk_host_desc) { 0 });
    party_add(&party, (rtk_client_desc) { .match = "mine" });
    expect_closed_with(&party, RTK_ERROR_REFUSED, "the host has only the match \"default\"");
    party_close(&party);
}

static void count_outside(rtk_match* match)
{
    static uint32_t calls;
    if (rtk_world_tick(rtk_match_world(match)) == 25)
        ((WorkshopMatch*)rtk_match_data(match))->secret = ++calls;
}

TEST(the_sync_test_passes_a_good_game_and_names_a_leak)
{
    rtk_error error;
    uint64_t bare = 0, again = 0, rocky = 0;
    assert_true(rtk_synctest(&(rtk_host_desc) { .game = quarry() }, 60, &bare, NULL));
    assert_true(rtk_synctest(&(rtk_host_desc) { .game = quarry() }, 60, &again, NULL));
    assert_true(rtk_synctest(
        &(rtk_host_desc) { .game = quarry(), .parameters = &(QuarryParameters) { .rocks = 3 } }, 60, &rocky, NULL));
    assert_true(bare == again && bare != rocky);
    rtk_game leaky = *quarry();
    leaky.after_step = count_outside;
    assert_false(rtk_synctest(&(rtk_host_desc) { .game = &leaky }, 60, NULL, &error));
    assert_contains(error.message, "tick 25 came out differently");
    assert_contains(error.message, "secret");
}

static float sum_of_heights_in_a_heap(uint32_t threads)
{
    static char scene[100000];
    size_t size = (size_t)snprintf(scene, sizeof scene, "{\"bodies\": [");
    for (int i = 0; i < 1200; i++)
        size += (size_t)snprintf(scene + size, sizeof scene - size,
            "{\"position\": [%d, %d], \"shapes\": [{\"circle\": 0.55}]}%s", 50 + i % 40, i / 40, i < 1199 ? "," : "]}");
    const size_t threads_before = count_own("task");
    Party party = party_open((rtk_host_desc) { .scene_text = scene, .threads = threads, .seed = 1 });
    party_run(&party, 20);
    rtk_world* world = hosts_world(&party);
    assert_int_equal(count_own("task"), threads_before + threads - 1);
    assert_int_equal(world->ring.threads != NULL, threads > 1);
    float sum = 0;
    for (rtk_body body = { 0 }; body = rtk_body_next(world, body), !RTK_IS_NULL(body);)
        sum += rtk_body_position(world, body).y;
    party_close(&party);
    return sum;
}

TEST(a_match_that_is_given_threads_uses_them_to_the_same_end)
{
    assert_true(sum_of_heights_in_a_heap(1) == sum_of_heights_in_a_heap(3));
}

RUN_TESTS(CASE(a_match_that_is_given_threads_uses_them_to_the_same_end),
    CASE(one_player_plays_with_bots_and_no_socket_or_thread), CASE(a_seed_repeats_a_match_on_bad_links),
    CASE(pauses_and_long_frames_lose_nothing), CASE(a_match_outlasts_its_players), CASE(the_host_may_close_first),
    CASE(the_match_can_be_read_but_not_changed), CASE(a_backend_gives_parameters_and_commands_and_gets_the_result),
    CASE(a_backend_kicks_and_ends), CASE(scenes_come_from_files_and_from_memory),
    CASE(a_listen_server_takes_every_kind_of_client_and_records), CASE(a_stranger_cannot_start_another_match),
    CASE(the_sync_test_passes_a_good_game_and_names_a_leak))
