/* A match inside your own process: for single player, a listen server, or a game's tests. It is the daemon's server, so
 * the game and its client need no change. Link libretick-host in place of libretick.
 *
 *     rtk_host* host = rtk_host_open(&(rtk_host_desc) { .game = &game, .bots = 4 }, &error);
 *     rtk_client* client = rtk_host_join(host, NULL, &error);
 *     do
 *         rtk_host_update(host, now_us());
 *     while (rtk_client_update(client, now_us(), &input) != RTK_CLOSED);
 *     rtk_client_close(client);
 *     rtk_host_close(host);
 *
 * A host and its local clients belong to one thread at a time, and may be closed in any order. A host starts no thread
 * unless it records or is given `threads`, and opens no socket unless it listens. */
#ifndef RETICK_HOST_H
#define RETICK_HOST_H

#include <retick/client.h>

/* The most time that passes in one rtk_host_update. */
#define RTK_MAX_HOST_STEP_MS 100

/* One match, and the server that runs it. */
typedef struct rtk_host rtk_host;

/* A level that is in memory. */
typedef struct rtk_level_text {
    const char* name; /* for rtk_match_change_level; 1 to RTK_MAX_NAME_BYTES */
    const char* text; /* a JSON scene or a Tiled map, terminated */
} rtk_level_text;

/* Only the game is needed, and zero stands for the default. All but the game and the transport is copied. */
typedef struct rtk_host_desc {
    const rtk_game* game; /* it must outlive the host and its clients */

    /* The first level: the path of a JSON scene or a Tiled map, or its text. With both, the path only names it in
     * errors and says where a map's tilesets are. With neither, the game builds its own. */
    const char *scene, *scene_text;
    /* Those that the game can change to: a folder's, by their file names without the ending, and any in memory. */
    const char* levels;
    const rtk_level_text* level_texts;
    uint32_t level_text_count;

    uint32_t bots; /* fill the match up to this many players; bots make way for people */
    const void* parameters; /* the game's struct, or NULL for zeros */
    uint64_t seed; /* of the match and its local links, so that the same calls give the same match; 0 for any */

    uint32_t tick_rate; /* 60, from RTK_MIN_TICK_RATE to RTK_MAX_TICK_RATE */
    uint32_t send_rate; /* 60, or the tick rate if that is lower: how many of a second's ticks are sent, from 10 */
    uint32_t late_window_ms; /* 100, up to 1,000: how late an input may come and still count */
    uint32_t client_kbits; /* 1,024, from 32 to 4,608: the most to send each client */
    uint32_t reconnect_seconds; /* 30, up to 86,400: how long a lost client's seat is kept */
    uint32_t threads; /* 1, up to RTK_MAX_THREADS: how many share the step of a large world, the caller's among them */

    /* Ways in for other programs, beside the local links. Any or all may be used at once. */
    const char* listen; /* for UDP, as "[::]:7777" for anyone or "127.0.0.1:0" for any free port of this machine */
    const rtk_transport* transport; /* it must outlive the host */
    const char* match; /* "default": the name that those must ask for */
    const char* keys; /* the text of a key file. They then need a connect token; local clients never do. */

    const char* recordings; /* a folder for the match's recording and incidents; NULL to keep none */
    uint64_t game_hash; /* of the game's module if you load one, for recordings to name */

    /* Is told who comes and goes, and of calls by the game that fail. */
    rtk_log_function* log;
    void* log_context;
} rtk_host_desc;

/* Builds the first level, and runs the game's setup and first tick. NULL if the description or a scene is bad, or there
 * is no socket or folder to be had. */
RTK_API rtk_host* rtk_host_open(const rtk_host_desc* desc, rtk_error* error);

/* Sends every client away, finishes the recording, and frees the host. Its local clients are RTK_CLOSED from their
 * next update, and are still yours to close. */
RTK_API void rtk_host_close(rtk_host* host);

/* Call it once a frame, before updating local clients. It hears input, and runs and sends the ticks that are due.
 * `now_us` is from any monotonic clock, or is a count of your own. No more than RTK_MAX_HOST_STEP_MS passes in a call,
 * so to pause, stop calling it; clients in other programs take ten seconds of that for a lost connection.
 *
 * Returns whether the match goes on, which it does even with nobody in it. After the end, further calls let the news
 * reach clients on slow links. */
RTK_API bool rtk_host_update(rtk_host* host, uint64_t now_us);

/* RTK_OK while the match goes on, and then RTK_ENDED with its outcome. Never NULL. */
RTK_API const rtk_error* rtk_host_error(const rtk_host* host);

/* The UDP port that it listens on, or 0. */
RTK_API uint16_t rtk_host_port(const rtk_host* host);

/* The path of the recording, or "". The file is whole once the host is closed; the text lasts until then. */
RTK_API const char* rtk_host_recording(const rtk_host* host);

/* ---- Local clients ---- */

/* Opens a client on a link in memory, with no socket. The description may be NULL. It needs no game or match, and must
 * have no address or transport. The client keeps the host's time, and ignores what rtk_client_update is given, so the
 * two pause together. Close it with rtk_client_close. */
RTK_API rtk_client* rtk_host_join(rtk_host* host, const rtk_client_desc* desc, rtk_error* error);

/* What a bad link does, to each direction by itself. Zero turns a fault off, or stands for the default. No time is
 * over an hour. */
typedef struct rtk_link_conditions {
    double rtt_ms;
    double jitter_ms; /* a trip takes half the round trip, give or take up to this; so datagrams overtake each other */
    double loss_percent;
    double loss_burst; /* the mean run of losses, in datagrams; runs are longer if loss_percent needs them to be */
    double duplicate_percent;
    double reorder_percent; /* these take 70 ms longer than the slowest of the others */

    /* Thousands of bits a second, headers included. What would have to wait longer than queue_ms (200) is dropped. */
    double down_kbits, up_kbits, queue_ms;

    /* Extra delay for spike_length_ms (200), and total loss. Each first comes when the link is one period old. */
    double spike_ms, spike_length_ms, spike_every_ms;
    double outage_ms, outage_every_ms;
} rtk_link_conditions;

/* Changes the link of a client from rtk_host_join, at any time. NULL makes it perfect again. */
RTK_API bool rtk_host_set_link(
    rtk_host* host, const rtk_client* client, const rtk_link_conditions* conditions, rtk_error* error);

/* ---- What a backend would do ---- */

/* The authoritative match at its latest tick, which late input may yet rewrite; NULL once it has ended. It lasts until
 * the next update. It is for reading: calls that would change it fail, and what is written to its data is undone. */
RTK_API rtk_match* rtk_host_match(rtk_host* host);

/* The game's `result` once the match has ended, and NULL before. It lasts as long as the host. */
RTK_API const void* rtk_host_result(const rtk_host* host);

/* The game's `backend_command` struct, for its obey_backend in the next tick. Values are clamped to their ranges. */
RTK_API bool rtk_host_command(rtk_host* host, const void* command, rtk_error* error);

/* At the next tick, the player's client closes with RTK_ERROR_REFUSED and this text. Fails for a bot or a free slot. */
RTK_API bool rtk_host_kick(rtk_host* host, rtk_player player, const char* reason, rtk_error* error);

/* Ends the match now. Clients close with RTK_ENDED and this text. */
RTK_API bool rtk_host_end(rtk_host* host, const char* outcome, rtk_error* error);

/* ---- Testing a game ---- */

/* What `retick synctest` does. Bots play for so many ticks, coming, going and giving commands, and each tick is rolled
 * back and run again. If one comes out differently, it fails with RTK_ERROR_STATE and names the tick and the field.
 *
 * It uses the description's game, levels, parameters, tick rate, seed (0 is a seed like any other), bots (0 for four)
 * and log. Unless `hash` is NULL it gets that of the last state, which is the same on every platform. */
RTK_API bool rtk_synctest(const rtk_host_desc* desc, uint32_t ticks, uint64_t* hash, rtk_error* error);

#endif
