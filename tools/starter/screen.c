#include "screen.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { COLUMNS = 79, ROWS = 22, FRAME_MS = 16, CONTROL_C = 3 };

typedef char Picture[ROWS][COLUMNS];

static struct termios usual_terminal;

void screen_open(void)
{
    tcgetattr(STDIN_FILENO, &usual_terminal);
    struct termios key_by_key = usual_terminal;
    key_by_key.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    tcsetattr(STDIN_FILENO, TCSANOW, &key_by_key);
    printf("\33[?1049h\33[?25l"); /* a screen of its own, with no cursor */
}

void screen_close(void)
{
    printf("\33[?25h\33[?1049l");
    (void)fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual_terminal);
}

/* A terminal does not say when a key is let go, so the ball rolls on until it is told otherwise. */
bool screen_read_input(Input* input)
{
    char key = 0;
    if (poll(&(struct pollfd) { .fd = STDIN_FILENO, .events = POLLIN }, 1, FRAME_MS) > 0
        && read(STDIN_FILENO, &key, 1) != 1)
        return false;
    if (key == 'a' || key == 's' || key == 'd')
        input->move = key == 'a' ? -1.0f : key == 'd' ? 1.0f : 0.0f;
    input->jump = key == 'w';
    input->dash = key == ' ';
    return key != 'q' && key != CONTROL_C;
}

uint64_t screen_now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* A metre is four columns, or two rows. */
static void plot(Picture picture, const rtk_pose* pose, rtk_vec2 on_body, char ink)
{
    rtk_vec2 turned = rtk_rotate(on_body, pose->angle);
    float column = 0.5f * COLUMNS + 4 * (pose->position.x + turned.x);
    float row = 0.65f * ROWS - 2 * (pose->position.y + turned.y);
    if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS)
        picture[(int)row][(int)column] = ink;
}

/* A pose says where a body is, and the match what shapes it has. */
static void draw_body(Picture picture, rtk_world* world, const rtk_pose* pose, char ink)
{
    for (rtk_shape shape = { 0 }; !RTK_IS_NULL(shape = rtk_shape_next(world, pose->body, shape));) {
        rtk_shape_desc it = rtk_shape_describe(world, shape);
        for (uint32_t i = 0; i < it.point_count; i++) {
            rtk_vec2 from = it.points[i], to = it.points[(i + 1) % it.point_count];
            for (int step = 0; step < 200; step++) {
                float t = (float)step / 200;
                rtk_vec2 rim = rtk_rotate((rtk_vec2) { 0.7f * it.radius, 0 }, (float)step);
                rtk_vec2 point = { from.x + t * (to.x - from.x) + rim.x, from.y + t * (to.y - from.y) + rim.y };
                plot(picture, pose, point, ink);
            }
        }
    }
}

static char ink_of(rtk_player player, rtk_player me)
{
    return (char)(player == RTK_NOBODY ? '.' : player == me ? '@' : 'A' + player);
}

void screen_draw(rtk_match* match, rtk_player me, const rtk_pose* poses, uint32_t count)
{
    Picture picture;
    memset(picture, ' ', sizeof picture);
    for (uint32_t i = 0; i < count; i++)
        draw_body(picture, rtk_match_world(match), &poses[i], ink_of(rtk_body_player(match, poses[i].body), me));

    printf("\33[H%s", match ? "Scores:" : "Connecting...");
    for (rtk_player player = RTK_NOBODY; match && (player = rtk_player_next(match, player)) != RTK_NOBODY;)
        printf("  %c %u", ink_of(player, me), ((const Player*)rtk_player_data(match, player))->score);
    printf("\33[K\n");
    for (int row = 0; row < ROWS; row++)
        printf("%.*s\n", COLUMNS, picture[row]);
    printf("You are @.  A and D roll, S lets go, W jumps, Space dashes, Q quits.");
    (void)fflush(stdout);
}
