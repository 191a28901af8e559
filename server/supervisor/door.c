#include "box2d/base/hash.h"
#include "server/daemon/clock.h"
#include "server/supervisor/supervisor.h"

#include <errno.h>
#include <linux/filter.h>
#include <sodium.h>
#include <time.h>

#define SPENT_FILE LIVE_FOLDER "/spent-tokens"

/* A host is an IPv4 address or an IPv6 /64. A school may be behind one, and each of its players says hello a few times.
 */
enum { HELLOS_PER_HOST_AND_SECOND = 50, HELLO_BURST = 500, DATAGRAMS_PER_WAKE = 256 };

static bool steer_by_route(int socket)
{
    struct sock_filter code[] = { BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 3), BPF_STMT(BPF_RET | BPF_A, 0) };
    return setsockopt(socket, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, &(struct sock_fprog) { COUNT_OF(code), code },
               sizeof(struct sock_fprog))
        == 0;
}

/* The first binds alone, and so fails if anything else has the port, even another daemon. */
bool door_bind(Supervisor* supervisor, rtk_error* error)
{
    const DaemonSettings* settings = supervisor->settings;
    Door* door = &supervisor->door;
    door->address = settings->address;
    ARRAY_RESIZE(door->sockets, 1 + settings->workers);
    FOR_EACH (udp, door->sockets)
        if (!udp_listen_shared(udp, &door->address, udp == door->sockets.items, error))
            return false;
    return (steer_by_route(door->sockets.items[0].socket)
               || FAIL(error, RTK_ERROR_SYSTEM, "this kernel cannot share a port among workers: %s", strerror(errno)))
        && gate_init(&door->gate, &door->sockets.items[0].transport, &settings->keys,
            settings->keys.count > 0 && !settings->is_open, error);
}

static bool host_may_call(Door* door, uint64_t now_us, const rtk_address* from)
{
    rtk_address host = udp_host_of(from);
    return udp_is_loopback(from)
        || allowance_spend(&door->hosts[hash_bytes(host.bytes, host.size, door->host_seed) % HOST_BUCKETS], now_us, 1,
            HELLOS_PER_HOST_AND_SECOND, HELLO_BURST);
}

static Drop pass_on(Supervisor* supervisor, uint64_t now_us, const rtk_address* from, const Handshake* hello)
{
    Door* door = &supervisor->door;
    Listing* listing = host_may_call(door, now_us, from) ? ledger_route(supervisor, hello->match_key, now_us) : NULL;
    if (!listing || !pool_can_take_more(listing->worker))
        return DROP_RATE_LIMITED;
    json_t* nonce = json_of_bytes(hello->token_nonce, NONCE_BYTES);
    json_t* order = json_pack("{s:s, s:o, s:o, s:b}", "do", "hello", "from", json_of_bytes(from, sizeof *from), "hello",
        json_of_bytes(hello, sizeof *hello), "is_token_spent",
        json_object_get(door->spent_tokens, json_string_value(nonce)) != NULL);
    json_decref(nonce);
    ledger_add_advice(supervisor, listing, order);
    pool_ask(listing->worker, order, NULL, NULL);
    return NOT_DROPPED;
}

static void on_readable(uv_poll_t* watch, int status, int events)
{
    (void)events;
    Supervisor* supervisor = watch->loop->data;
    Door* door = &supervisor->door;
    uint64_t now_us = monotonic_us();
    if (status < 0)
        uv_poll_start(watch, UV_READABLE, on_readable);
    for (int i = 0; i < DATAGRAMS_PER_WAKE; i++) {
        uint8_t datagram[RTK_MAX_DATAGRAM_BYTES + 1];
        size_t size = sizeof datagram;
        rtk_address from;
        Handshake hello;
        bool has_passed = false;
        if (!door->gate.transport->receive(door->gate.transport->context, &from, datagram, &size))
            return;
        Drop drop = gate_receive(&door->gate, now_us, &from, datagram, size, &hello, &has_passed);
        drop = has_passed ? pass_on(supervisor, now_us, &from, &hello) : drop;
        door->counts.server.bytes_received += size;
        door->counts.server.drops[drop] += drop != NOT_DROPPED;
    }
}

void door_open(Supervisor* supervisor)
{
    Door* door = &supervisor->door;
    door->spent_tokens = json_object();
    FILE* file = fopen(path_in(supervisor->folder.text, SPENT_FILE).text, "re");
    char nonce[40], expires[24];
    for (; file && fscanf(file, "%39s %23s", nonce, expires) == 2; door->spent_lines++)
        json_object_set_new(door->spent_tokens, nonce, json_integer(strtoll(expires, NULL, 10)));
    if (file)
        (void)fclose(file);
    randombytes_buf(&door->host_seed, sizeof door->host_seed);
    uv_poll_init(&supervisor->loop, &door->watch, door->sockets.items[0].socket);
    uv_poll_start(&door->watch, UV_READABLE, on_readable);
}

void door_free(Door* door)
{
    FOR_EACH (udp, door->sockets)
        udp_close(udp);
    ARRAY_FREE(door->sockets);
    json_decref(door->spent_tokens);
}

void door_note_spent(Supervisor* supervisor, const char* nonce, json_int_t expires_utc)
{
    FILE* file = fopen(path_in(supervisor->folder.text, SPENT_FILE).text, "ae");
    json_object_set_new(supervisor->door.spent_tokens, nonce, json_integer(expires_utc));
    supervisor->door.spent_lines++;
    if (file) {
        (void)fprintf(file, "%s %lld\n", nonce, expires_utc);
        (void)fclose(file);
    }
}

void door_sweep(Supervisor* supervisor)
{
    Door* door = &supervisor->door;
    const char* nonce = NULL;
    json_t* expires = NULL;
    void* next = NULL;
    time_t now = time(NULL);
    json_object_foreach_safe (door->spent_tokens, next, nonce, expires)
        if (json_integer_value(expires) < now)
            json_object_del(door->spent_tokens, nonce);
    if (door->spent_lines <= 2 * json_object_size(door->spent_tokens))
        return;
    Bytes lines = { 0 };
    json_object_foreach (door->spent_tokens, nonce, expires) {
        char line[80];
        bytes_append(
            &lines, line, (size_t)snprintf(line, sizeof line, "%.39s %lld\n", nonce, json_integer_value(expires)));
    }
    write_file_whole(path_in(supervisor->folder.text, SPENT_FILE).text, lines.count ? lines.items : (const void*)"",
        lines.count, NULL);
    door->spent_lines = json_object_size(door->spent_tokens);
    ARRAY_FREE(lines);
}
