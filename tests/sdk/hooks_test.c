/* The allocator, the client's log and statistics, and threads. */
#include "proto/wire/compress.h"
#include "tests/support/hosts.h"
#include "tests/support/scratch.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <enet/enet.h>

/* A block that went to the wrong allocator would be refused by free, or lack the mark. */
typedef struct {
    uint64_t mark, size;
} BlockHeader;

enum { MARK = 0x5EED };

typedef struct {
    atomic_size_t blocks, bytes, calls, unmarked;
} Tally;

static void* allocate_counted(void* context, size_t size)
{
    Tally* tally = context;
    BlockHeader* header = memset(malloc(sizeof *header + size), 0xA5, sizeof *header + size);
    *header = (BlockHeader) { MARK, size };
    tally->calls++;
    tally->blocks++;
    tally->bytes += size;
    return header + 1;
}

static void release_counted(void* context, void* memory)
{
    Tally* tally = context;
    BlockHeader* header = (BlockHeader*)memory - 1;
    tally->unmarked += header->mark != MARK;
    tally->blocks--;
    tally->bytes -= header->size;
    free(header);
}

TEST(all_that_is_allocated_is_returned)
{
    rtk_error error;
    Tally tally = { 0 };
    assert_true(rtk_set_allocator(&(rtk_allocator) { &tally, allocate_counted, release_counted }, NULL));
    Party party = party_open((rtk_host_desc) { .bots = 4,
        .scene_text = "{}",
        .parameters = &(QuarryParameters) { 50, true },
        .recordings = scratch_path("counted") });
    rtk_client* thin = party_add(&party, (rtk_client_desc) { .record_path = scratch_path("thin.rtk") });
    party_add(&party, (rtk_client_desc) { .mode = RTK_EXACT, .record_path = scratch_path("exact.rtk") });
    party_run(&party, 60);
    assert_true(rtk_client_command(thin, &(WorkshopCommand) { DEED_CHANGE_LEVEL, 1 }, NULL));
    party_run(&party, 60);
    assert_true(party.states[1] == RTK_PLAYING && rtk_client_save_report(thin, scratch_path("report.rtk"), NULL));
    assert_false(rtk_set_allocator(NULL, &error));
    assert_contains(error.message, "while a world, client or host is open");
    party_close(&party);
    assert_between(tally.calls, 1000, 1e6);
    assert_int_equal(tally.blocks + tally.bytes + tally.unmarked, 0);
    assert_true(rtk_set_allocator(NULL, NULL));
}

TEST(enet_and_zstd_use_the_allocator)
{
    Tally tally = { 0 };
    assert_true(rtk_set_allocator(&(rtk_allocator) { &tally, allocate_counted, release_counted }, NULL));
    ENetPacket* packet = enet_packet_create("ENet", 4, 0);
    assert_int_equal(tally.blocks, 2);
    enet_packet_destroy(packet);
    ZSTD_CCtx* compressor = compressor_create();
    assert_int_equal(tally.blocks, 1);
    ZSTD_freeCCtx(compressor);
    assert_true(rtk_set_allocator(NULL, NULL));
}

static void* refuse(void* context, size_t size)
{
    (void)context, (void)size;
    return NULL;
}

TEST(an_allocator_that_fails_ends_the_process_with_a_word)
{
    int ends[2], status = 0;
    char said[128] = "";
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit) { 0, 0 });
        dup2(ends[1], STDERR_FILENO);
        rtk_set_allocator(&(rtk_allocator) { NULL, refuse, release_counted }, NULL);
        rtk_host_open(&(rtk_host_desc) { .game = quarry() }, NULL);
        _exit(0);
    }
    close(ends[1]);
    assert_true(read(ends[0], said, sizeof said - 1) > 0 && waitpid(child, &status, 0) == child);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_contains(said, "retick: out of memory");
}

TEST(the_log_follows_a_clients_life)
{
    LogText log = { "" };
    Party party = party_open((rtk_host_desc) { 0 });
    rtk_client* client = party_add(&party, (rtk_client_desc) { .log = keep_line, .log_context = &log });
    party_await(&party, RTK_PLAYING);
    rtk_host_set_link(party.host, client, &(rtk_link_conditions) { .loss_percent = 100 }, NULL);
    party_run(&party, 60);
    assert_near(rtk_client_get_stats(client).silence_ms, 1000, 40);
    party_await(&party, RTK_RECONNECTING);
    rtk_host_set_link(party.host, client, NULL, NULL);
    party_await(&party, RTK_PLAYING);
    rtk_host_end(party.host, "two\nlines", NULL);
    party_await(&party, RTK_CLOSED);
    const char *lines[] = { "loading the match \"default\"", rtk_client_match_id(client), "playing as player 0",
        "reconnecting to the server", "playing as player 0", "closed: two?lines\n" },
               *at = log.text;
    for (size_t i = 0; i < sizeof lines / sizeof *lines; at = strstr(at, lines[i++]))
        assert_contains(at, lines[i]);
    party_close(&party);
}

/* What a graph would show: the mean over twenty seconds, once the link has settled. Counts are those at the end. */
static rtk_client_stats mean_stats(rtk_link_conditions link)
{
    enum { FRAMES = 1200 };
    Party party = party_open((rtk_host_desc) { .bots = 3 });
    rtk_client* client = party_add(&party, (rtk_client_desc) { 0 });
    rtk_host_set_link(party.host, client, &link, NULL);
    party_await(&party, RTK_PLAYING);
    party_run(&party, 240);
    rtk_client_stats first = rtk_client_get_stats(client), last = first, mean = { 0 };
    for (int frame = 0; frame < FRAMES; frame++) {
        party_run(&party, 1);
        last = rtk_client_get_stats(client);
        mean.rtt_ms += last.rtt_ms / FRAMES;
        mean.jitter_ms += last.jitter_ms / FRAMES;
        mean.loss_down_percent += last.loss_down_percent / FRAMES;
        mean.loss_up_percent += last.loss_up_percent / FRAMES;
        mean.down_kbits += last.down_kbits / FRAMES;
        mean.up_kbits += last.up_kbits / FRAMES;
    }
    uint64_t down =
        last.bytes_received - first.bytes_received + 28 * (last.datagrams_received - first.datagrams_received);
    uint64_t up = last.bytes_sent - first.bytes_sent + 28 * (last.datagrams_sent - first.datagrams_sent);
    assert_near(mean.down_kbits, 8.0 * (double)down / 20000, 0.05 * (double)mean.down_kbits);
    assert_near(mean.up_kbits, 8.0 * (double)up / 20000, 0.05 * (double)mean.up_kbits);
    mean.late_inputs = last.late_inputs;
    party_close(&party);
    return mean;
}

TEST(statistics_describe_the_link)
{
    rtk_client_stats clean = mean_stats((rtk_link_conditions) { .rtt_ms = 80 });
    assert_between(clean.rtt_ms, 80, 98);
    assert_between(clean.jitter_ms, 0, 2);
    assert_true(clean.loss_down_percent == 0 && clean.loss_up_percent == 0 && clean.late_inputs == 0);

    rtk_client_stats shaky =
        mean_stats((rtk_link_conditions) { .rtt_ms = 120, .jitter_ms = 30, .duplicate_percent = 10 });
    assert_between(shaky.jitter_ms, 12, 40);
    assert_true(shaky.loss_down_percent == 0 && shaky.loss_up_percent == 0);

    rtk_client_stats lossy = mean_stats((rtk_link_conditions) { .rtt_ms = 80, .loss_percent = 20 });
    assert_near(lossy.loss_down_percent, 20, 4);
    assert_near(lossy.loss_up_percent, 20, 4);
    assert_between(lossy.late_inputs, 1, 100);

    /* Too narrow for sixty inputs a second. */
    rtk_client_stats choked = mean_stats((rtk_link_conditions) { .up_kbits = 24, .queue_ms = 30 });
    assert_between(choked.loss_up_percent, 20, 70);
    assert_true(choked.loss_down_percent == 0);
}

/* It takes Box2D's distance and time of impact, which count their calls. */
static float shoot_at_a_wall(void)
{
    rtk_world* world = rtk_world_create(NULL, NULL);
    rtk_shape_desc wall = rtk_box(0.1f, 9), ball = rtk_circle(0.1f);
    rtk_body_desc shot = rtk_body_defaults();
    shot.velocity.x = 300;
    rtk_body bullet = rtk_body_create(world, &shot);
    rtk_shape_create(world, bullet, &ball);
    rtk_shape_create(world, rtk_body_create(world, &(rtk_body_desc) { .position.x = 3 }), &wall);
    rtk_world_step(world);
    float reached = rtk_body_position(world, bullet).x;
    rtk_world_destroy(world);
    return reached;
}

/* cmocka is for one thread, so this only returns what it saw. */
static void* play_apart(void* result)
{
    *(float*)result = shoot_at_a_wall();
    rtk_host* host = rtk_host_open(
        &(rtk_host_desc) { quarry(), .bots = 6, .parameters = &(QuarryParameters) { .rocks = 40 }, .seed = 3 }, NULL);
    rtk_client* clients[4];
    for (int i = 0; i < 4; i++)
        clients[i] = rtk_host_join(host, &(rtk_client_desc) { .mode = i % 2 ? RTK_EXACT : RTK_THIN }, NULL);
    for (uint64_t frame = 0; frame < 90; frame++) {
        rtk_host_update(host, frame * FRAME_US);
        for (int i = 0; i < 4; i++)
            rtk_client_update(clients[i], 0, &(WorkshopInput) { .move = 1, .aim = 4, .fire = frame % 9 == 0 });
    }
    for (int i = 0; i < 4; i++) {
        uint32_t count = 0;
        const rtk_pose* poses = rtk_client_poses(clients[i], &count);
        while (count-- > 0)
            *(float*)result += poses[count].position.x;
        rtk_client_close(clients[i]);
    }
    rtk_host_close(host);
    return NULL;
}

TEST(threads_do_not_disturb_each_other)
{
    pthread_t threads[4];
    float results[4] = { 0 }, alone = 0;
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play_apart, &results[i]), 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    play_apart(&alone);
    for (int i = 0; i < 4; i++)
        assert_true(alone > 1000 && results[i] == alone);
}

RUN_TESTS(CASE(threads_do_not_disturb_each_other), CASE(all_that_is_allocated_is_returned),
    CASE(enet_and_zstd_use_the_allocator), CASE(an_allocator_that_fails_ends_the_process_with_a_word),
    CASE(the_log_follows_a_clients_life), CASE(statistics_describe_the_link))
