/* A thin client. It joins a match, predicts its player and what is near it, follows the server for the rest, and
 * gives poses to draw. No call blocks, reads a clock or starts a thread.
 *
 *     rtk_client* client = rtk_client_open(&(rtk_client_desc) { .game = &game, .address = "127.0.0.1:7777" }, &error);
 *     while (rtk_client_update(client, now_us(), &input) != RTK_CLOSED) {
 *         uint32_t count;
 *         const rtk_pose* poses = rtk_client_poses(client, &count);
 *         draw(poses, count);
 *     }
 *     rtk_client_close(client); */
#ifndef RETICK_CLIENT_H
#define RETICK_CLIENT_H

#include <retick/game.h>
#include <retick/transport.h>

typedef struct rtk_client rtk_client;

typedef struct rtk_client_desc {
    const rtk_game* game; /* the one that the server runs; it must outlive the client */
    const char* address; /* "192.0.2.1:7777", "[::1]:7777" or "localhost:7777"; the port is 7777 if left out */
    const char* match; /* started if the server has none of this name; NULL for "default" */

    /* In place of UDP and `address`. The transport must outlive the client. */
    const rtk_transport* transport;
    rtk_address transport_address;
} rtk_client_desc;

typedef enum rtk_client_state {
    RTK_CONNECTING,
    RTK_LOADING, /* it has a seat, and is being sent the world */
    RTK_PLAYING,
    RTK_CLOSED /* for good; rtk_client_error says why */
} rtk_client_state;

/* Fails only if the description is bad or there is no socket to be had. Connecting starts with the first update. */
RTK_API rtk_client* rtk_client_open(const rtk_client_desc* desc, rtk_error* error);

/* Leaves the match and frees the client. */
RTK_API void rtk_client_close(rtk_client* client);

/* Call it once a frame, at any frame rate. `now_us` is from any monotonic clock. `input` is the game's input struct as
 * the player has it now, or NULL for zeros; a field that is guessed RTK_GUESS_CLEAR counts even if it was set for
 * less than a tick. */
RTK_API rtk_client_state rtk_client_update(rtk_client* client, uint64_t now_us, const void* input);

/* Never NULL. */
RTK_API const rtk_error* rtk_client_error(const rtk_client* client);

/* RTK_NOBODY until it has a seat. */
RTK_API rtk_player rtk_client_player(const rtk_client* client);

/* The match as the client knows it, to read shapes and game data from and to cast rays in; NULL until it plays.
 * Bodies that are not predicted are kinematic there. Changing it only causes a correction. */
RTK_API rtk_match* rtk_client_match(rtk_client* client);

typedef struct rtk_pose {
    rtk_body body;
    rtk_body_type type; /* on the server */
    rtk_vec2 position;
    float angle;
    bool predicted; /* shown ahead of the server; otherwise shown a little behind it, between two of its states */
} rtk_pose;

/* Where to draw each body at the time of the last update, with corrections smoothed. The array is in id order, and
 * lasts until the next update. */
RTK_API const rtk_pose* rtk_client_poses(rtk_client* client, uint32_t* count);

typedef struct rtk_client_stats {
    uint32_t tick; /* the latest that was predicted */
    uint32_t server_tick; /* the latest that was heard of */
    uint32_t tick_rate;
    float rtt_ms;
    uint64_t ticks_played;
    uint64_t rollbacks; /* times that the prediction was run again from a state of the server's */
    uint64_t corrections; /* those that moved the player's own body by more than 2 cm */
    uint64_t hash_mismatches; /* states that did not decode to what the server sent; each brings a fresh baseline */
    uint64_t bytes_sent, bytes_received; /* UDP payload */
} rtk_client_stats;

RTK_API rtk_client_stats rtk_client_get_stats(const rtk_client* client);

#endif
