#include "tests/support/crowd.h"

#include "proto/game/bot.h"
#include "server/daemon/clock.h"
#include "server/daemon/data_folder.h"

#include <unistd.h>

enum { MAX_GUESTS = 512, MAX_TEST_GAMES = 16, FRAME_US = 4000, PATIENCE_US = 20000000 };

static Guest guests[MAX_GUESTS];

typedef struct {
    char name[64], path[PATH_MAX];
    GameFiles files;
} TestGame;

static TestGame* find_game(const char* name)
{
    static TestGame games[MAX_TEST_GAMES];
    TestGame* game = games;
    while (game->name[0] && strcmp(game->name, name) != 0)
        game++;
    char relative[128];
    (void)snprintf(
        relative, sizeof relative, strcmp(name, "arena") == 0 ? "lib/retick/%s.so" : "tests/games/%s.so", name);
    (void)snprintf(game->name, sizeof game->name, "%s", name);
    assert_non_null(realpath(built(relative), game->path));
    return game;
}

const char* test_game_path(const char* name)
{
    return find_game(name)->path;
}

const GameFiles* test_game(const char* name)
{
    TestGame* game = find_game(name);
    rtk_error error;
    game->files.game_name = game->path;
    if (!game->files.game && !game_files_open(&game->files, &error))
        fail_msg("%s", error.message);
    return &game->files;
}

const char* with_game(const char* name, const char* options)
{
    static char text[2 * PATH_MAX];
    (void)snprintf(text, sizeof text, "--game %s %s", test_game_path(name), options);
    return text;
}

Guest* invite(const Daemon* daemon, rtk_client_desc desc)
{
    Guest* guest = guests;
    while (guest->client)
        assert_true(++guest < guests + MAX_GUESTS);
    desc.game = desc.game ? desc.game : test_game("moody")->game;
    desc.address = desc.address ? desc.address : daemon->address;
    desc.match = desc.match || desc.token ? desc.match : "m";
    rtk_error error;
    *guest = (Guest) { .client = rtk_client_open(&desc, &error) };
    if (!guest->client)
        fail_msg("%s", error.message);
    return guest;
}

Guest* seat_guest(const Daemon* daemon, rtk_client_desc desc)
{
    Guest* guest = invite(daemon, desc);
    await_play(guest, 0);
    return guest;
}

void dismiss_guest(Guest* guest)
{
    rtk_client_close(guest->client);
    guest->client = NULL;
}

void dismiss_guests(void)
{
    for (size_t i = 0; i < MAX_GUESTS; i++)
        dismiss_guest(&guests[i]);
}

static void run_frame(Guest* guest)
{
    rtk_match* match = rtk_client_match(guest->client);
    Input input =
        match ? bot_input(match, rtk_client_player(guest->client), (uint32_t)(guest - guests)) : (Input) { 0 };
    guest->state = rtk_client_update(guest->client, monotonic_us(), &input);
    uint32_t tick = rtk_client_get_stats(guest->client).server_tick;
    if (guest->state != RTK_PLAYING || tick == guest->server_tick)
        return;
    guest->server_tick = tick;
    guest->heard_us = monotonic_us();
}

void run_guests(void)
{
    for (size_t i = 0; i < MAX_GUESTS; i++)
        if (guests[i].client)
            run_frame(&guests[i]);
    usleep(FRAME_US);
}

void run_guests_for(uint32_t milliseconds)
{
    for (uint64_t end_us = monotonic_us() + 1000ULL * milliseconds; monotonic_us() < end_us;)
        run_guests();
}

void keep_waiting(uint64_t* since_us, const char* what, const char* file, int line)
{
    *since_us = *since_us ? *since_us : monotonic_us();
    if (monotonic_us() - *since_us > PATIENCE_US)
        fail_msg("%s:%d: waited in vain for %s", file, line, what);
    run_guests();
}

void await_play(Guest* guest, uint64_t reconnects)
{
    AWAIT(guest->state == RTK_CLOSED
        || (guest->state == RTK_PLAYING && rtk_client_get_stats(guest->client).reconnects >= reconnects));
    uint32_t tick = guest->server_tick;
    AWAIT(guest->state == RTK_CLOSED || guest->server_tick >= tick + 10);
    if (guest->state == RTK_CLOSED)
        fail_msg("%s", rtk_client_error(guest->client)->message);
}

void await_farewell(Guest* guest, rtk_error_code code, const char* words)
{
    AWAIT(guest->state == RTK_CLOSED);
    assert_contains(rtk_client_error(guest->client)->message, words);
    assert_int_equal(rtk_client_error(guest->client)->code, code);
}
