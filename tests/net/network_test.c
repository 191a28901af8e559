/* Each fault of the virtual network, measured between bare hosts. */
#include "box2d/base/bytes.h"
#include "server/host/network.h"
#include "tests/support/test.h"

/* One is sent each millisecond, so a datagram's number is also when it left. With headers, they make 1,000 kbit/s. */
enum { COUNT = 40000, SIZE = 125 - UDP_IP_HEADER_BYTES, DRAIN_MS = 2000 };

typedef struct {
    Host *from, *to;
    uint32_t received, overtaken, newest;
    uint8_t copies[COUNT];
    double delay_ms[COUNT];
} Stream;

typedef struct {
    Network network;
    Stream up, down, other_down; /* the last is to a second client */
} Trial;

static Trial* prepare(Conditions conditions, uint64_t seed)
{
    Trial* trial = NEW(Trial);
    /* Not a multiple of any period, so that periods are seen to count from the link's opening. */
    trial->network = (Network) { .now_us = 1234567, .conditions = conditions, .random = random_stream(seed, 0) };
    trial->up.to = trial->down.from = trial->other_down.from = network_add_host(&trial->network);
    trial->up.from = trial->down.to = network_add_host(&trial->network);
    trial->other_down.to = network_add_host(&trial->network);
    return trial;
}

static void send_numbered(const Stream* stream, uint32_t number)
{
    uint8_t bytes[SIZE] = { 0 };
    store_u32(bytes, number);
    stream->from->transport.send(stream->from, &stream->to->address, bytes, sizeof bytes);
}

static void receive_all(Stream* stream, uint64_t start_us)
{
    for (;;) {
        uint64_t arrives_us = host_next_arrival_us(stream->to);
        uint8_t bytes[SIZE];
        size_t size = sizeof bytes;
        rtk_address from;
        if (!stream->to->transport.receive(stream->to, &from, bytes, &size))
            return;
        uint32_t number = load_u32(bytes);
        stream->received++;
        stream->overtaken += number < stream->newest;
        stream->newest = MAX(stream->newest, number);
        stream->copies[number]++;
        stream->delay_ms[number] = (double)(arrives_us - start_us) / 1000 - number;
    }
}

static Trial* run(Trial* trial)
{
    Stream* streams[] = { &trial->up, &trial->down, &trial->other_down };
    uint64_t start_us = trial->network.now_us;
    for (uint32_t ms = 0; ms < COUNT + DRAIN_MS; ms++, trial->network.now_us += 1000)
        for (size_t i = 0; i < COUNT_OF(streams); i++) {
            if (ms < COUNT)
                send_numbered(streams[i], ms);
            receive_all(streams[i], start_us);
        }
    assert_int_equal(trial->network.in_flight_count, 0);
    return trial;
}

#define MEASURE(...) run(prepare((Conditions) { __VA_ARGS__ }, 1))

static void finish(Trial* trial)
{
    network_free(&trial->network);
    memory_free(trial);
}

static double percent_with_copies(const Stream* stream, uint8_t copies)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        count += stream->copies[i] == copies;
    return 100.0 * count / COUNT;
}

static double percent_slower_than(const Stream* stream, double delay_ms)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        count += stream->delay_ms[i] > delay_ms;
    return 100.0 * count / COUNT;
}

static double mean_run_of_losses(const Stream* stream)
{
    uint32_t runs = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        runs += stream->copies[i] == 0 && (i == 0 || stream->copies[i - 1] > 0);
    return (double)(COUNT - stream->received) / runs;
}

TEST(a_link_with_no_faults_delivers_everything_once_and_in_order)
{
    Trial* trial = MEASURE(.rtt_ms = 100);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_true(trial->up.copies[i] == 1 && trial->up.delay_ms[i] == 50 && trial->down.delay_ms[i] == 50);
    finish(trial);
}

TEST(jitter_spreads_trips_evenly_around_half_the_round_trip)
{
    Trial* trial = MEASURE(.rtt_ms = 100, .jitter_ms = 20);
    for (int quarter = 0; quarter <= 4; quarter++)
        assert_near(percent_slower_than(&trial->up, 30 + 10 * quarter), 100 - 25 * quarter, 1);
    finish(trial);
}

TEST(bursts_set_the_length_of_runs_and_keep_the_share_lost)
{
    static const struct {
        double loss_percent, burst, run;
    } cases[] = { { 20, 0, 1.25 }, { 20, 1, 1 }, { 10, 6, 6 }, { 80, 2, 4 }, { 100, 3, COUNT } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trial* trial = MEASURE(.loss_percent = cases[i].loss_percent, .loss_burst = cases[i].burst);
        const Stream* streams[] = { &trial->up, &trial->down, &trial->other_down };
        for (size_t s = 0; s < COUNT_OF(streams); s++) {
            assert_near(percent_with_copies(streams[s], 0), cases[i].loss_percent, 1.5);
            assert_near(mean_run_of_losses(streams[s]), cases[i].run, cases[i].run / 10);
        }
        finish(trial);
    }
}

TEST(a_share_arrives_twice)
{
    Trial* trial = MEASURE(.duplicate_percent = 10);
    assert_near(percent_with_copies(&trial->up, 2), 10, 0.5);
    assert_near(percent_with_copies(&trial->up, 1), 90, 0.5);
    assert_int_equal(trial->up.from->outgoing.delivered.datagrams, trial->up.received);
    finish(trial);
}

TEST(a_share_is_overtaken)
{
    Trial* trial = MEASURE(.rtt_ms = 100, .reorder_percent = 10);
    assert_int_equal(trial->down.received, COUNT);
    assert_near(100.0 * trial->down.overtaken / COUNT, 10, 0.5);
    assert_near(percent_slower_than(&trial->down, 50 + 1000.0 / 15), 10, 0.5);
    finish(trial);
}

TEST(a_cap_fills_a_queue_and_then_drops)
{
    Trial* trial = MEASURE(.down_kbits = 500, .up_kbits = 250);
    assert_near(trial->down.received, (COUNT + DEFAULT_QUEUE_MS) / 2.0, 2);
    assert_near(trial->other_down.received, trial->down.received, 0);
    assert_near(trial->up.received, (COUNT + DEFAULT_QUEUE_MS) / 4.0, 2);
    assert_int_equal(trial->down.overtaken, 0);
    assert_near(trial->down.delay_ms[0], 2, 0.01);
    assert_near(trial->down.delay_ms[trial->down.newest], DEFAULT_QUEUE_MS + 2, 1);
    finish(trial);

    trial = MEASURE(.down_kbits = 500, .up_kbits = 1000, .queue_ms = 30);
    assert_near(trial->down.delay_ms[trial->down.newest], 30 + 2, 1);
    assert_true(trial->up.received == COUNT && percent_slower_than(&trial->up, 1) == 0);
    finish(trial);
}

TEST(both_ends_count_what_is_sent_delivered_and_dropped)
{
    Trial* trial = MEASURE(.down_kbits = 500, .loss_percent = 10);
    const Host *server = trial->down.from, *client = trial->down.to;
    assert_int_equal(client->incoming.sent.bytes, COUNT * SIZE);
    assert_int_equal(client->incoming.delivered.bytes, trial->down.received * SIZE);
    assert_near(client->incoming.queue_dropped.datagrams, (COUNT - DEFAULT_QUEUE_MS) / 2.0, 2);
    assert_int_equal(client->outgoing.queue_dropped.datagrams, 0);
    assert_memory_equal(&client->outgoing, &server->incoming, sizeof(Flow));
    assert_int_equal(server->outgoing.sent.datagrams, 2 * COUNT);
    assert_int_equal(server->outgoing.queue_dropped.bytes, 2 * client->incoming.queue_dropped.bytes);
    finish(trial);
}

TEST(spikes_come_each_period)
{
    for (uint32_t length_ms = 0; length_ms <= 500; length_ms += 500) {
        Trial* trial = MEASURE(.rtt_ms = 40, .spike_ms = 300, .spike_length_ms = length_ms, .spike_every_ms = 3000);
        for (uint32_t ms = 0; ms < COUNT; ms++) {
            double expected_ms = ms >= 3000 && ms % 3000 < (length_ms ? length_ms : 200) ? 320 : 20;
            assert_true(trial->up.delay_ms[ms] == expected_ms && trial->down.delay_ms[ms] == expected_ms);
        }
        finish(trial);
    }
}

TEST(outages_come_each_period)
{
    Trial* trial = MEASURE(.outage_ms = 700, .outage_every_ms = 5000);
    for (uint32_t ms = 0; ms < COUNT; ms++) {
        uint8_t expected = ms < 5000 || ms % 5000 >= 700;
        assert_true(trial->up.copies[ms] == expected && trial->down.copies[ms] == expected);
    }
    finish(trial);
}

TEST(a_client_may_have_conditions_of_its_own)
{
    Trial* trial = prepare((Conditions) { .rtt_ms = 40 }, 1);
    trial->down.to->conditions = &(Conditions) { .rtt_ms = 300 };
    run(trial);
    assert_true(trial->up.delay_ms[0] == 150 && trial->down.delay_ms[0] == 150 && trial->other_down.delay_ms[0] == 20);
    finish(trial);
}

TEST(a_seed_fixes_every_fault)
{
    const Conditions all = { 100, 20, 10, 3, 5, 5, 900, 800, 50, 100, 100, 1000, 100, 1500 };
    Trial *first = run(prepare(all, 1)), *again = run(prepare(all, 1)), *other = run(prepare(all, 2));
    assert_memory_equal(first->down.delay_ms, again->down.delay_ms, sizeof first->down.delay_ms);
    assert_memory_equal(first->up.copies, again->up.copies, COUNT);
    assert_memory_not_equal(first->up.copies, other->up.copies, COUNT);
    finish(first);
    finish(again);
    finish(other);
}

RUN_TESTS(CASE(a_link_with_no_faults_delivers_everything_once_and_in_order),
    CASE(jitter_spreads_trips_evenly_around_half_the_round_trip),
    CASE(bursts_set_the_length_of_runs_and_keep_the_share_lost), CASE(a_share_arrives_twice),
    CASE(a_share_is_overtaken), CASE(a_cap_fills_a_queue_and_then_drops),
    CASE(both_ends_count_what_is_sent_delivered_and_dropped), CASE(spikes_come_each_period),
    CASE(outages_come_each_period), CASE(a_client_may_have_conditions_of_its_own), CASE(a_seed_fixes_every_fault))
