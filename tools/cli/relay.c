#include "tools/sim/relay.h"

#include "box2d/base/error.h"
#include "proto/link/connection.h"
#include "server/cli/listen_options.h"
#include "server/daemon/clock.h"
#include "tools/cli/commands.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/link_options.h"

#include <inttypes.h>
#include <poll.h>

enum {
    DEFAULT_RELAY_PORT = DEFAULT_PORT + 1,
    LONGEST_WAIT_US = 100000, /* a signal that comes just before a wait does not end it */
};

typedef struct {
    const char* server;
    ListenOptions listen;
    Conditions conditions;
    double seconds;
    uint64_t seed;
} RelayOptions;

static void wait_for_work(const Relay* relay, uint64_t until_us)
{
    struct pollfd sockets[1 + MAX_RELAY_CLIENTS] = { { .fd = relay->front->socket, .events = POLLIN } };
    nfds_t count = 1;
    for (uint32_t i = 0; i < MAX_RELAY_CLIENTS; i++)
        if (relay->clients[i].is_taken)
            sockets[count++] = (struct pollfd) { .fd = relay->clients[i].upstream.socket, .events = POLLIN };
    uint64_t now_us = monotonic_us(), wait_us = CLAMP(until_us, now_us, now_us + LONGEST_WAIT_US) - now_us;
    (void)ppoll(sockets, count, &(struct timespec) { .tv_nsec = (long)wait_us * 1000 }, NULL);
}

static void print_flow(const char* direction, const Flow* flow)
{
    printf("%-8s %" PRIu64 " datagrams in, %" PRIu64 " out, %" PRIu64 " dropped by a full queue\n", direction,
        flow->sent.datagrams, flow->delivered.datagrams, flow->queue_dropped.datagrams);
}

static void run(const RelayOptions* options, const Udp* front, const rtk_address* server)
{
    Relay* relay = relay_create(front, server, options->conditions, options->seed);
    uint64_t end_us = options->seconds > 0 ? monotonic_us() + (uint64_t)(options->seconds * 1e6) : UINT64_MAX;
    while (!is_interrupted() && monotonic_us() < end_us) {
        uint64_t next_us = relay_advance(relay, monotonic_us());
        wait_for_work(relay, MIN(next_us, end_us));
    }
    printf("clients  %" PRIu64 "\n", relay->client_count);
    print_flow("up", &relay->server_host->incoming);
    print_flow("down", &relay->server_host->outgoing);
    printf("refused  %" PRIu64 " datagrams, for want of room in the relay\n", relay->refused_datagrams);
    relay_destroy(relay);
}

static bool choose_addresses(const RelayOptions* options, rtk_address* own, rtk_address* server, rtk_error* error)
{
    return listen_options_address(&options->listen, DEFAULT_RELAY_PORT, own, error)
        && udp_parse_address(options->server, DEFAULT_PORT, true, server, error)
        && (!address_equals(own, server)
            || FAIL(error, RTK_ERROR_ARGUMENT, "%s is both the server and the relay; choose another --port",
                udp_format_address(own).text));
}

int command_relay(int argc, char** argv)
{
    RelayOptions it = {
        .listen = { .host = "127.0.0.1", .port = DEFAULT_RELAY_PORT }, .conditions = LINK_DEFAULTS, .seed = 1
    };
    const Option options[] = {
        LISTEN_OPTIONS(it.listen),
        LINK_OPTIONS(it.conditions),
        { "seconds", "S", "How long it runs; 0 for until Ctrl-C", .number = &it.seconds, .max = 1e7 },
        { "seed", "N", "For the faults", .seed = &it.seed },
    };
    const CommandLine command = { "retick relay",
        "Puts a bad link between real clients and a running retickd. Connect to the relay in place of the server; each "
        "client gets a link of its own, with the same faults as in retick sim."
        "\vExample: retick relay 127.0.0.1:7777 --port 7778 --rtt 150 --jitter 20 --loss 5",
        "SERVER:PORT", &it.server, options, .option_count = COUNT_OF(options) };
    options_parse(&command, argc, argv);

    rtk_error error;
    rtk_address own, server;
    Udp front;
    if (!link_options_check(&it.conditions, &error) || !choose_addresses(&it, &own, &server, &error)
        || !udp_listen(&front, &own, &error))
        return report_error(command.name, &error);
    catch_interrupts();
    (void)fprintf(stderr, "relaying %s to %s\n", udp_format_address(&own).text, udp_format_address(&server).text);
    run(&it, &front, &server);
    udp_close(&front);
    return 0;
}
