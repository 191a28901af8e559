/* A whole client. It joins, predicts, corrects itself and reconnects, all inside rtk_client_update. */
#include "screen.h"

#include <stdio.h>

int main(int argc, char** argv)
{
    rtk_error error;
    rtk_client_desc desc = { .game = &GAME, .address = argc > 1 ? argv[1] : "localhost:7777" };
    rtk_client* client = rtk_client_open(&desc, &error);
    if (!client) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    Input input = { 0 };
    screen_open();
    while (screen_read_input(&input) && rtk_client_update(client, screen_now_us(), &input) != RTK_CLOSED) {
        uint32_t count;
        const rtk_pose* poses = rtk_client_poses(client, &count);
        screen_draw(rtk_client_match(client), rtk_client_player(client), poses, count);
    }
    screen_close();

    error = *rtk_client_error(client);
    if (error.code != RTK_OK)
        (void)fprintf(stderr, "%s\n", error.message);
    rtk_client_close(client);
    return error.code != RTK_OK && error.code != RTK_ENDED;
}
