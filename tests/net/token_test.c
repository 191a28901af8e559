/* Connect tokens: who gets in, and how a client knows the right server. */
#include "box2d/base/bytes.h"
#include "tests/support/sims.h"

#include <sodium.h>

enum { NOW_UTC = 1800000000 };

static KeyRing keys = { { { { 1 } }, { { 2 } } }, 2 };
static const Key OTHER_KEY = { { 3 } };

typedef struct {
    char text[TOKEN_TEXT_BYTES];
} TokenText;

static TokenText token_by(const Key* key, Claims claims)
{
    TokenText token;
    claims.expires_utc = claims.expires_utc ? claims.expires_utc : NOW_UTC + 60;
    if (!claims.match[0])
        claims.match[0] = 'm';
    token_write(key, &claims, token.text);
    return token;
}

static Sim* start_guarded(const KeyRing* ring, Conditions conditions)
{
    ServerConfig config = server_defaults();
    config.keys = ring;
    config.needs_token = ring != NULL;
    config.utc_offset_us = NOW_UTC * 1000000LL;
    return start_sim_with(config, conditions, 1);
}

static SimClient* present(Sim* sim, const char* token)
{
    return add_client_with(sim, (rtk_client_desc) { .token = token });
}

static void expect_refusal(Sim* sim, SimClient* client, const char* words)
{
    expect_closed(await_state(sim, client, RTK_CLOSED), RTK_ERROR_REFUSED, words);
}

TEST(a_token_of_any_key_in_the_ring_gets_a_seat_and_names_its_account)
{
    Sim* sim = start_guarded(&keys, BAD_LINK);
    await_state(sim, present(sim, token_by(&keys.keys[0], (Claims) { .account = "first" }).text), RTK_PLAYING);
    SimClient* second =
        await_state(sim, present(sim, token_by(&keys.keys[1], (Claims) { .account = "second" }).text), RTK_PLAYING);
    sim_run(sim, SECOND);
    assert_string_equal(rtk_player_account(room_of(sim)->match, 1), "second");
    assert_string_equal(rtk_player_account(rtk_client_match(second->client), 0), "");
    stop_sim(sim);
}

TEST(a_missing_foreign_expired_or_unfitting_token_gets_nothing)
{
    const struct {
        TokenText token;
        const char* words;
    } cases[] = {
        { token_by(&OTHER_KEY, (Claims) { .account = "a" }), "not made with this server's key" },
        { token_by(keys.keys, (Claims) { NOW_UTC - 1, .account = "a" }), "expired" },
        { token_by(keys.keys, (Claims) { NOW_UTC * 1000ULL, .account = "a" }), "check the backend's clock" },
        { token_by(keys.keys, (Claims) { .only_watches = true, .account = "a" }), "only for watching" },
    };
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    expect_refusal(sim, add_client(sim, "m"), "only those who have a connect token");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(sim, present(sim, cases[i].token.text), cases[i].words);
    SimClient* client = present(sim, token_by(keys.keys, (Claims) { .account = "a", .ticket = "{\"hat\": 1}" }).text);
    assert_contains(rtk_client_error(await_state(sim, client, RTK_CLOSED)->client)->message, "hat");
    assert_int_equal(sim->server->counts.matches_started, 0);
    stop_sim(sim);
}

/* That includes the match's name, which a token has in the clear. */
TEST(a_token_with_any_byte_changed_gets_nothing)
{
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    TokenText token = token_by(keys.keys, (Claims) { .match = "m1", .account = "a" });
    uint8_t bytes[TOKEN_TEXT_BYTES];
    size_t size = 0, tried = 0;
    assert_int_equal(sodium_base642bin(bytes, sizeof bytes, token.text + 5, strlen(token.text + 5), NULL, &size, NULL,
                         sodium_base64_VARIANT_URLSAFE_NO_PADDING),
        0);
    for (size_t at = 0; at < size; at++) {
        TokenText altered = { "rtk1." };
        bytes[at] ^= 2;
        sodium_bin2base64(
            altered.text + 5, sizeof altered.text - 5, bytes, size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
        bytes[at] ^= 2;
        SimClient* client = sim_add_client(sim, (rtk_client_desc) { .token = altered.text }, NULL);
        if (client)
            expect_refusal(sim, client, "altered"), tried++;
    }
    assert_true(tried >= size - 1 && sim->server->counts.matches_started == 0);
    stop_sim(sim);
}

TEST(a_token_for_one_match_opens_no_other)
{
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    TokenText token = token_by(keys.keys, (Claims) { .match = "lobby", .account = "a" });
    rtk_error error;
    assert_null(sim_add_client(sim, (rtk_client_desc) { .token = token.text, .match = "final" }, &error));
    assert_contains(error.message, "is for the match \"lobby\"");
    SimClient* cheat = present(sim, token.text);
    memcpy(cheat->client->request.join.match, "final", sizeof "final");
    expect_closed(await_state(sim, cheat, RTK_CLOSED), RTK_ERROR_FORMAT, "does not go with its handshake");
    assert_int_equal(sim->server->counts.matches_started, 0);
    stop_sim(sim);
}

TEST(a_token_is_good_once_but_its_seat_can_be_gone_back_to_after_it_expires)
{
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    TokenText token = token_by(keys.keys, (Claims) { NOW_UTC + 5, .account = "a" });
    SimClient* holder = await_state(sim, present(sim, token.text), RTK_PLAYING);
    expect_refusal(sim, present(sim, token.text), "used already");
    holder->host->conditions = &(Conditions) { .loss_percent = 100 };
    sim_run(sim, 15 * SECOND);
    holder->host->conditions = NULL;
    await_state(sim, holder, RTK_PLAYING);
    rtk_client_desc again = { .token = token.text, .resume = rtk_client_resume_token(holder->client) };
    error_set(&seat_of(sim, holder)->verdict, RTK_ERROR_REFUSED, "kicked");
    expect_refusal(sim, holder, "kicked");
    expect_refusal(sim, add_client_with(sim, again), "given up");
    stop_sim(sim);
}

TEST(a_new_token_for_the_same_account_takes_over_its_seat_and_body)
{
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    SimClient* old = await_state(sim, present(sim, token_by(keys.keys, (Claims) { .account = "a" }).text), RTK_PLAYING);
    sim_run(sim, SECOND);
    rtk_body body = body_of(sim, old);
    SimClient* fresh =
        await_state(sim, present(sim, token_by(keys.keys, (Claims) { .account = "a" }).text), RTK_PLAYING);
    expect_refusal(sim, old, "taken over");
    assert_true(room_of(sim)->seats.count == 1 && body_of(sim, fresh).generation == body.generation
        && body_of(sim, fresh).id == body.id);
    stop_sim(sim);
}

/* It strips the token, so that a server with no key takes the hello and agrees keys of its own. */
static bool play_the_impostor(void* context, Datagram* datagram)
{
    Handshake hello;
    if (handshake_read(datagram->bytes, datagram->size, &hello) && hello.type == HANDSHAKE_HELLO)
        memset(datagram->bytes + offsetof(Handshake, token_nonce), 0, NONCE_BYTES);
    *(bool*)context |= hello.zero != 0;
    return true;
}

TEST(a_client_with_a_token_says_nothing_to_a_server_without_the_key)
{
    Sim* sim = start_guarded(NULL, CLEAN_LINK);
    TokenText token = token_by(keys.keys, (Claims) { .account = "a" });
    expect_refusal(sim, present(sim, token.text), "cannot be the one that the token is for");
    bool has_spoken = false;
    sim->network.tap = play_the_impostor;
    sim->network.tap_context = &has_spoken;
    SimClient* client = present(sim, token.text);
    sim_run(sim, SECOND);
    assert_int_equal(sim->server->listener.caller_count, 1);
    expect_closed(await_state(sim, client, RTK_CLOSED), RTK_ERROR_NETWORK, "no answer");
    assert_false(has_spoken);
    stop_sim(sim);
}

static bool drop_sealed(void* context, Datagram* datagram)
{
    (void)context;
    return load_u32(datagram->bytes) == 0;
}

TEST(one_token_opens_only_a_few_connections)
{
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    TokenText token = token_by(keys.keys, (Claims) { NOW_UTC - 1000, .account = "a" });
    sim->network.tap = drop_sealed;
    for (int i = 0; i < 40; i++)
        present(sim, token.text);
    sim_run(sim, SECOND / 2);
    assert_int_equal(sim->server->listener.caller_count, 8);
    stop_sim(sim);
}

TEST(a_key_file_reads_as_people_save_it)
{
    char key[KEY_TEXT_BYTES], text[512];
    KeyRing ring;
    rtk_error error;
    key_create_text(key);
    int size = snprintf(text, sizeof text, "\xEF\xBB\xBF# new\r\n  %s \r\n\r\n# old\r\n%s", key, key);
    assert_true(key_ring_parse(&ring, text, (size_t)size, &error) && ring.count == 2);
    assert_memory_equal(&ring.keys[0], &ring.keys[1], sizeof(Key));
    assert_false(key_ring_parse(&ring, text, (size_t)size - 2, &error));
    assert_contains(error.message, "line 5 is not a whole key");
    assert_false(key_ring_parse(&ring, "# none\n", 7, &error));
    assert_contains(error.message, "has no key");
}

static SimClient* enter_as(Sim* sim, bool only_watches, bool spectates)
{
    TokenText token = token_by(keys.keys, (Claims) { .only_watches = only_watches, .account = "a" });
    SimClient* client = add_client_with(sim, (rtk_client_desc) { .token = token.text, .spectates = spectates });
    await_state(sim, client, RTK_PLAYING);
    sim_run(sim, SECOND);
    assert_int_equal(room_of(sim)->seats.count, 1);
    return client;
}

TEST(an_account_may_do_what_its_latest_token_says)
{
    Sim* sim = start_guarded(&keys, CLEAN_LINK);
    SimClient* watcher = enter_as(sim, true, true);
    assert_int_equal(rtk_client_player(enter_as(sim, false, false)->client), 0);
    expect_refusal(sim, watcher, "taken over");
    assert_int_equal(rtk_client_player(enter_as(sim, true, true)->client), RTK_NOBODY);
    assert_true(seat_change_role(seat_of(sim, enter_as(sim, false, true)), false, NULL));
    enter_as(sim, false, true);
    assert_false(seat_change_role(seat_of(sim, enter_as(sim, true, true)), false, NULL));
    stop_sim(sim);
}

RUN_TESTS(CASE(a_token_of_any_key_in_the_ring_gets_a_seat_and_names_its_account),
    CASE(a_missing_foreign_expired_or_unfitting_token_gets_nothing), CASE(a_token_with_any_byte_changed_gets_nothing),
    CASE(a_token_for_one_match_opens_no_other),
    CASE(a_token_is_good_once_but_its_seat_can_be_gone_back_to_after_it_expires),
    CASE(a_new_token_for_the_same_account_takes_over_its_seat_and_body),
    CASE(a_client_with_a_token_says_nothing_to_a_server_without_the_key), CASE(one_token_opens_only_a_few_connections),
    CASE(a_key_file_reads_as_people_save_it), CASE(an_account_may_do_what_its_latest_token_says))
