#include "player.h"

#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

enum { FRAME_US = 8000, PATIENCE_US = 50000000 };

extern const rtk_module rtk_game_module;

static uint64_t now_us(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
}

static bool run_frame(rtk_client* client)
{
    uint64_t input[RTK_MAX_INPUT_BYTES / 8] = { 0 };
    rtk_match* match = rtk_client_match(client);
    rtk_random whim = { now_us() / 500000 };
    if (match && rtk_player_data(match, rtk_client_player(client)))
        rtk_game_module.game->bot(match, rtk_client_player(client), rtk_random_below(&whim, UINT32_MAX), input);
    usleep(FRAME_US);
    return rtk_client_update(client, now_us(), input) != RTK_CLOSED;
}

bool play(const char* address, rtk_mode mode, uint64_t ticks, const char* record_path)
{
    rtk_error error;
    rtk_client* client = rtk_client_open(
        &(rtk_client_desc) {
            .game = rtk_game_module.game, .address = address, .mode = mode, .record_path = record_path },
        &error);
    if (!client) {
        puts(error.message);
        return false;
    }
    for (uint64_t end_us = now_us() + PATIENCE_US; rtk_client_get_stats(client).ticks_played < ticks;)
        if (!run_frame(client) || now_us() > end_us)
            break;
    rtk_client_stats stats = rtk_client_get_stats(client);
    uint32_t bodies = 0;
    rtk_client_poses(client, &bodies);
    printf("played %u ticks among %u bodies, with %u rollbacks and %u hash mismatches. %s\n",
        (unsigned)stats.ticks_played, bodies, (unsigned)stats.rollbacks, (unsigned)stats.hash_mismatches,
        rtk_client_error(client)->message);
    rtk_client_close(client);
    return stats.ticks_played >= ticks && bodies > 0 && stats.hash_mismatches == 0 && !stats.has_recording_failed;
}
