/* A client. It joins a match, predicts its player and what is near it, follows the server for the rest, and gives poses
 * to draw. No call starts a thread, and none waits for the network but rtk_client_open, to look up a host name. A
 * process may have any number of clients, each of which belongs to one thread at a time.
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

/* The most that input can be made to wait before it acts. */
#define RTK_MAX_INPUT_DELAY_MS 250

/* One seat in one match, and the connection to it. */
typedef struct rtk_client rtk_client;

/* How a client follows the match. Both kinds can share one. */
typedef enum rtk_mode {
    RTK_THIN, /* is sent the state that its player may see */
    RTK_EXACT /* is sent everyone's inputs, and runs the whole game; the game must allow it */
} rtk_mode;

/* A secret that leads back to a seat. All zeros is none. */
typedef struct rtk_resume_token {
    uint8_t bytes[16];
} rtk_resume_token;

/* It needs a game, and an address or a transport. Zero is the default for the rest, and text is copied. */
typedef struct rtk_client_desc {
    const rtk_game* game; /* the one that the server runs; it must outlive the client */
    /* "192.0.2.1:7777", "[::1]:7777" or "play.example.com:7777"; the port is 7777 if left out. Up to eight of a name's
     * addresses are tried at once, and the first to answer is kept. */
    const char* address;
    const char* match; /* started if the server has none of this name; NULL for "default" */
    const char* token; /* from your backend, for a server with a key. It names the match, and is good for one seat. */
    rtk_mode mode;
    bool spectates;
    rtk_resume_token resume; /* to take up the seat of a client that is gone, as after a crash */
    uint32_t max_kbits; /* asks to be sent less than the server's limit; 0 for that limit */

    /* Input waits this long before it acts, which makes corrections smaller and replays shorter. */
    uint32_t input_delay_ms;
    /* Unless 0, the delay rises by itself while a frame's replay takes longer than this, and falls again. */
    uint32_t replay_budget_us;
    uint64_t (*stopwatch_us)(void* context); /* times those replays; NULL for the system's clock */
    void* stopwatch_context;

    const char* record_path; /* a file to record the match in, for `retick diff`; NULL for none */
    uint64_t game_hash; /* of the game's module if you load one; recordings name it, and a reload compares it */

    /* Is told of each change of state, of a desync, and of a recording that fails. */
    rtk_log_function* log;
    void* log_context;

    /* In place of UDP and `address`. The transport must outlive the client. */
    const rtk_transport* transport;
    rtk_address transport_address;
} rtk_client_desc;

/* Where a client is in its life. It goes back to loading for each level. */
typedef enum rtk_client_state {
    RTK_CONNECTING,
    RTK_LOADING, /* it has a seat, and is being sent a level */
    RTK_PLAYING, /* or watching */
    RTK_RECONNECTING, /* the connection was lost or the match is moving, and its seat is kept for a while */
    RTK_CLOSED /* for good; rtk_client_error says why */
} rtk_client_state;

/* Fails only if the description is bad, its host name cannot be found, or there is no socket or recording to be had.
 * Connecting starts with the first update, and may take 5 s. Any name but "localhost" is looked up here, which can
 * take seconds: to keep drawing, open the client on another thread and then hand it over. */
RTK_API rtk_client* rtk_client_open(const rtk_client_desc* desc, rtk_error* error);

/* Leaves the match and frees the client. */
RTK_API void rtk_client_close(rtk_client* client);

/* Call it once a frame, at any frame rate. `now_us` is from any monotonic clock. `input` is the game's input struct as
 * the player has it now, having seen the last update's poses, or NULL for zeros; a field that is guessed
 * RTK_GUESS_CLEAR is a press, and counts on one tick however short or long its frame is. */
RTK_API rtk_client_state rtk_client_update(rtk_client* client, uint64_t now_us, const void* input);

/* Why it has closed, or RTK_OK while it has not. Never NULL. */
RTK_API const rtk_error* rtk_client_error(const rtk_client* client);

/* RTK_NOBODY until it has a seat, and for a spectator. */
RTK_API rtk_player rtk_client_player(const rtk_client* client);

/* Zeros until it has a seat. The client reconnects by itself; this is for when the whole program has to. */
RTK_API rtk_resume_token rtk_client_resume_token(const rtk_client* client);

/* Over UDP a client follows its match to another server by itself. One with a transport of its own closes, and this is
 * then the address to open another to, with the resume token. Otherwise it is "". It lasts as long as the client. */
RTK_API const char* rtk_client_moved_to(const rtk_client* client);

/* The match as the client has predicted it, to read shapes and game data from and to cast rays in; NULL while it has no
 * level. It lasts until the next update. On a thin client, bodies that are not predicted are kinematic. It is for
 * reading: a change is undone, or causes a correction. */
RTK_API rtk_match* rtk_client_match(rtk_client* client);

/* ---- Drawing ---- */

/* Where to draw one body. */
typedef struct rtk_pose {
    rtk_body body; /* on an exact client it may be gone from the match, which is ahead of what is interpolated */
    rtk_entity entity; /* null if it has none */
    uint64_t identity; /* to keep sprites by: a predicted entity keeps it even if its handles change */
    rtk_body_type type; /* on the server */
    rtk_vec2 position;
    float angle;
    bool predicted; /* shown ahead of the server; otherwise shown a little behind it, between two of its states */
} rtk_pose;

/* Where to draw each body at the time of the last update, with corrections smoothed. The array is in id order, and
 * lasts until the next update. */
RTK_API const rtk_pose* rtk_client_poses(rtk_client* client, uint32_t* count);

/* Returns how many shapes a pose's body has, and writes as many as fit, in id order. Unlike the match, it still knows
 * those of a body that is gone but has yet to leave the screen. Any other handle has none, which is not an error. */
RTK_API uint32_t rtk_client_shapes(rtk_client* client, rtk_body body, rtk_shape_desc* shapes, uint32_t capacity);

/* Where the body is in the latest state that the server has vouched for, with no prediction, interpolation or
 * smoothing: a ghost to draw beside its pose. Returns false if that state lacks it, as it does a predicted spawn. */
RTK_API bool rtk_client_server_pose(rtk_client* client, rtk_body body, rtk_body_pose* pose);

/* ---- News ---- */

/* What a piece of news is about. */
typedef enum rtk_news_kind {
    /* An event from rtk_match_emit comes as one of the first two, which are the ones to show or play. */
    RTK_NEWS_HAPPENED = 1, /* it was not foreseen, and is certain */
    RTK_NEWS_PREDICTED, /* and one of the next two will follow, with the same id */
    RTK_NEWS_CONFIRMED, /* with the server's tick and data */
    RTK_NEWS_CANCELLED,

    RTK_NEWS_MESSAGE, /* `player` said `size` bytes, which a zero follows */
    RTK_NEWS_LEVEL, /* the level named in `text` is on its way; the first is too */
    RTK_NEWS_SEAT /* the answer to a request: it is now `player`, and if it was refused `text` says why */
} rtk_news_kind;

/* Something that a client learnt or foresaw. Its kind says which members count. */
typedef struct rtk_news {
    rtk_news_kind kind;
    rtk_player player; /* of an event: whose callback or entity emitted it, if anyone's */
    uint64_t id;
    uint32_t type, tick;
    rtk_body about;
    uint32_t size;
    union {
        char text[RTK_MAX_MESSAGE_BYTES + 1];
        uint64_t data[RTK_MAX_EVENT_BYTES / 8]; /* an event's struct, to copy out */
    };
} rtk_news;

/* What the last update brought, in order. The array lasts until the next update. */
RTK_API const rtk_news* rtk_client_news(const rtk_client* client, uint32_t* count);

/* ---- Asking ---- */

/* These arrive once and in order, unless the connection is lost. They fail if the client is not playing or loading, or
 * over their rates. */

/* The game's command struct, for its `obey`. It lands on the tick of the next input, or as soon after as it arrives.
 * A player may give 20 a second, and save up 40. */
RTK_API bool rtk_client_command(rtk_client* client, const void* command, rtk_error* error);

/* 1 to RTK_MAX_MESSAGE_BYTES for whoever the game's `route` chooses. They are no part of the match, and are not
 * checked, so treat what is heard as untrusted. A client may say 4 a second, and save up 8. It hears 4 KB a
 * second, with 16 KB saved up, and misses the rest. */
RTK_API bool rtk_client_say(rtk_client* client, const void* message, uint32_t size, rtk_error* error);

/* Leaves its slot to watch, from a player's body or, with RTK_NOBODY, from everywhere; or asks for a slot. The answer
 * is RTK_NEWS_SEAT. A client may ask twice a second, and save up 8. */
RTK_API bool rtk_client_spectate(rtk_client* client, rtk_player followed, rtk_error* error);
RTK_API bool rtk_client_play(rtk_client* client, rtk_error* error);

/* While it is held, the client stays RTK_LOADING in a new level and its player away, for up to two minutes. Hold it on
 * RTK_NEWS_LEVEL to load art, and keep updating. */
RTK_API void rtk_client_hold(rtk_client* client, bool held);

/* Up to RTK_MAX_INPUT_DELAY_MS. The change is gradual, and no input is doubled or skipped. More than the round trip
 * would gain nothing, and is not applied. */
RTK_API void rtk_client_set_input_delay(rtk_client* client, uint32_t milliseconds);

/* ---- When something goes wrong ---- */

/* 32 hex digits, as in the server's log and recording. "" until it has a seat. It lasts as long as the client. */
RTK_API const char* rtk_client_match_id(const rtk_client* client);

/* Writes the last seconds as a recording: at least 10 for an exact client and 5 for a thin one. It works after the
 * client has closed too. */
RTK_API bool rtk_client_save_report(rtk_client* client, const char* path, rtk_error* error);

/* ---- Statistics ---- */

/* Counts run from when the client was opened. The rest is recent, and 0 until it is known. */
typedef struct rtk_client_stats {
    uint32_t tick; /* the latest that was predicted */
    uint32_t server_tick; /* the latest that was heard of */
    uint32_t tick_rate;
    float rtt_ms; /* smoothed; it includes the wait for your next update */
    float jitter_ms; /* how much one round trip differs from the next, smoothed */
    float loss_down_percent; /* of the server's last 128 datagrams */
    float loss_up_percent; /* of the client's last 128, as the server reports it once a second */
    float silence_ms; /* since the last datagram from the server; at 10 s the connection counts as lost */
    float down_kbits, up_kbits; /* in the last half second, with UDP's and IPv4's headers as max_kbits has them */
    uint32_t mtu; /* that the two ends agreed on */
    float input_delay_ms;
    float interpolation_ms; /* how far what is interpolated is behind what is predicted */
    uint64_t ticks_played;
    uint64_t late_inputs; /* ticks that the server was seen to run on a guess, because the input had not come yet */
    uint64_t rollbacks, replayed_ticks; /* of the prediction, from a state of the server's */
    uint64_t corrections; /* those that moved the player's own body by more than 2 cm, other than by a teleport */
    uint64_t hash_mismatches; /* states that were not what the server had; each is repaired */
    uint64_t reconnects;
    uint64_t bytes_sent, bytes_received; /* UDP payload */
    uint64_t datagrams_sent, datagrams_received;
    bool has_recording_failed; /* as on a full disk; what was written until then still opens */
} rtk_client_stats;

/* As of the last update. It is cheap enough to call for a graph on every frame. */
RTK_API rtk_client_stats rtk_client_get_stats(const rtk_client* client);

#endif
