/* The real daemon as a GameServer, beside a mock of Agones' sidecar. */
#include "server/daemon/data_folder.h"
#include "server/supervisor/bookings.h"
#include "tests/support/daemons.h"
#include "tests/support/mock_sidecar.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
    MockSidecar* mock;
    Daemon daemon;
} Pod;

static Pod start_pod_with(MockSidecar* mock, const char* folder, const char* options)
{
    char all[256];
    (void)snprintf(all, sizeof all, "--agones --workers 1 --empty-timeout 600 %s", options);
    return (Pod) { mock, start_daemon(folder, all) };
}

static Pod start_ready_pod(const char* folder, const char* options)
{
    MockSidecar* mock = mock_sidecar_create();
    mock_sidecar_start(mock);
    Pod pod = start_pod_with(mock, folder, options);
    AWAIT_CLUSTER(mock, it->readies == 1);
    return pod;
}

/* The caller frees the program. */
static Program* stop_pod(const Pod* pod)
{
    Program* program = stop_daemon(&pod->daemon, SIGINT);
    mock_sidecar_destroy(pod->mock);
    return program;
}

static void start_match(const Pod* pod, const char* name)
{
    ask(&pod->daemon, "POST /v1/matches {'match': '%s'}", name);
}

static void end_match(const Pod* pod, const char* name)
{
    ask(&pod->daemon, "DELETE /v1/matches/%s", name);
}

/* By then the daemon has read the cluster as it is now, and has acted on that. */
static Cluster after_a_reaction(MockSidecar* mock)
{
    uint32_t readings = mock_sidecar_look(mock).readings;
    AWAIT_CLUSTER(mock, it->readings >= readings + 2);
    return mock_sidecar_look(mock);
}

static void expect_address(const Pod* pod, const char* address)
{
    after_a_reaction(pod->mock);
    assert_string_equal(text_at(ask(&pod->daemon, "GET /v1/status"), "address"), address);
}

TEST(a_room_is_counted_once_whichever_of_allocation_and_match_shows_first)
{
    Bookings bookings = { 0 };
    bookings_note_change(&bookings, 2, 30000000);
    bookings_note_match(&bookings, 0);
    assert_int_equal(bookings_count(&bookings, 1), 2);
    bookings_expire(&bookings, 29999999);
    assert_int_equal(bookings_count(&bookings, 1), 2);
    bookings_expire(&bookings, 30000000);
    assert_int_equal(bookings_count(&bookings, 1), 1);

    bookings_note_match(&bookings, 40000000);
    assert_int_equal(bookings_count(&bookings, 2), 1);
    assert_int_equal(bookings_count(&bookings, 0), 0);
    bookings_note_change(&bookings, 1, 70000000);
    assert_int_equal(bookings_count(&bookings, 2), 2);
    assert_int_equal(bookings_count(&bookings, 0), 0);

    bookings_note_change(&bookings, 1, 80000000);
    bookings_note_change(&bookings, -3, 80000000);
    assert_int_equal(bookings_count(&bookings, 2), 2);
    bookings_free(&bookings);
}

TEST(the_count_follows_the_matches_and_undoes_no_allocation)
{
    Pod pod = start_ready_pod("count", "--max-matches 4");
    assert_int_equal(mock_sidecar_look(pod.mock).capacity, 4);
    CHANGE_CLUSTER(pod.mock, (cluster_allocate(it), cluster_allocate(it)));
    assert_int_equal(after_a_reaction(pod.mock).rooms, 2);
    start_match(&pod, "first");
    assert_int_equal(after_a_reaction(pod.mock).patches, 1);

    CHANGE_CLUSTER(pod.mock, it->allocates_in_next_patch = true);
    end_match(&pod, "first");
    AWAIT_CLUSTER(pod.mock, it->patches == 2);
    assert_int_equal(after_a_reaction(pod.mock).rooms, 2);

    start_match(&pod, "second");
    start_match(&pod, "third");
    end_match(&pod, "second");
    end_match(&pod, "third");
    AWAIT_CLUSTER(pod.mock, it->rooms == 0);
    assert_int_equal(mock_sidecar_look(pod.mock).readies, 1);
    free(stop_pod(&pod));
}

TEST(an_unused_allocation_runs_out_and_an_empty_server_is_ready_again)
{
    Pod pod = start_ready_pod("idle", "--agones-hold 1 --agones-idle 1");
    CHANGE_CLUSTER(pod.mock, cluster_allocate(it));
    AWAIT_CLUSTER(pod.mock, it->readies == 2);
    assert_int_equal(mock_sidecar_look(pod.mock).rooms, 0);

    start_match(&pod, "unannounced");
    AWAIT_CLUSTER(pod.mock, it->rooms == 1);
    Cluster cluster = mock_sidecar_look(pod.mock);
    assert_string_equal(cluster.state, "Allocated");
    assert_int_equal(cluster.self_allocations, 1);
    assert_int_equal(cluster.readies, 2);
    free(stop_pod(&pod));
}

TEST(a_drain_offers_no_room_and_ends_in_shutdown)
{
    Pod pod = start_ready_pod("drain", "");
    CHANGE_CLUSTER(pod.mock, (cluster_allocate(it), cluster_allocate(it), cluster_allocate(it)));
    after_a_reaction(pod.mock);
    Program* bots = program_start("retick bots %s --match m --matches 2 --count 2 --seconds 50", pod.daemon.address);
    AWAIT(number_at(ask(&pod.daemon, "GET /v1/status"), "clients") == 2);
    ask(&pod.daemon, "POST /v1/drain {}");
    kill(pod.daemon.program->pid, SIGTERM);
    AWAIT_CLUSTER(pod.mock, it->rooms == 2 && it->capacity == 2);
    end_match(&pod, "m-1");
    AWAIT_CLUSTER(pod.mock, it->rooms == 1 && it->capacity == 1);
    Cluster draining = mock_sidecar_look(pod.mock);
    assert_true(after_a_reaction(pod.mock).pings > draining.pings);
    assert_int_equal(draining.most_on_offer, 0);
    assert_int_equal(draining.shutdowns, 0);

    end_match(&pod, "m-2");
    assert_int_equal(program_wait(pod.daemon.program)->status, 0);
    assert_string_equal(mock_sidecar_look(pod.mock).state, "Shutdown");
    mock_sidecar_destroy(pod.mock);
    free(pod.daemon.program);
    free(program_wait(bots));
}

TEST(a_busy_server_offers_no_room)
{
    Pod pod = start_ready_pod("busy", "--max-load 1 --bots 16 --tick-rate 128");
    CHANGE_CLUSTER(pod.mock, it->state = "Allocated");
    for (int i = 0; i < 9 && !ask_in_vain(&pod.daemon, "POST /v1/matches {}")[0]; i++)
        continue;
    AWAIT_CLUSTER(pod.mock, it->capacity == it->rooms && it->capacity < 10);
    free(stop_pod(&pod));
}

TEST(health_pings_stop_while_no_worker_can_start)
{
    Pod pod = start_ready_pod("sick", "");
    FilePath modules = path_in(scratch_path("sick"), MODULES_FOLDER), away = path_in(scratch_path("sick"), "away");
    assert_int_equal(rename(modules.text, away.text), 0);
    pid_t worker = (pid_t)number_at(ask(&pod.daemon, "GET /v1/status"), "workers.0.pid");
    assert_true(worker > 1 && kill(worker, SIGKILL) == 0);
    AWAIT_CLUSTER(pod.mock, it->capacity == 0);
    uint32_t pings = mock_sidecar_look(pod.mock).pings;
    assert_int_equal(after_a_reaction(pod.mock).pings, pings);

    assert_int_equal(rename(away.text, modules.text), 0);
    AWAIT_CLUSTER(pod.mock, it->pings > pings);
    free(stop_pod(&pod));
}

TEST(players_are_sent_to_the_game_servers_address_unless_one_is_advertised)
{
    Pod pod = start_ready_pod("address", "");
    expect_address(&pod, "198.51.100.4:7654");
    CHANGE_CLUSTER(pod.mock, it->address = "2001:db8::4");
    expect_address(&pod, "[2001:db8::4]:7654");
    CHANGE_CLUSTER(pod.mock, it->address = "node-1.example");
    expect_address(&pod, "203.0.113.9:7654");
    free(stop_pod(&pod));

    pod = start_ready_pod("advertised", "--advertise 192.0.2.1:9000");
    expect_address(&pod, "192.0.2.1:9000");
    free(stop_pod(&pod));
}

TEST(a_sidecar_that_is_late_or_fails_is_tried_again)
{
    Pod pod = start_pod_with(mock_sidecar_create(), "late", "");
    start_match(&pod, "meanwhile");
    CHANGE_CLUSTER(pod.mock, it->failing = "POST /ready");
    mock_sidecar_start(pod.mock);
    AWAIT_CLUSTER(pod.mock, it->failures >= 2 && it->pings >= 2);
    CHANGE_CLUSTER(pod.mock, it->failing = NULL);
    AWAIT_CLUSTER(pod.mock, it->self_allocations == 1 && it->rooms == 1);

    CHANGE_CLUSTER(pod.mock, (it->failing = "PATCH", it->failures = 0));
    end_match(&pod, "meanwhile");
    AWAIT_CLUSTER(pod.mock, it->failures >= 2);
    CHANGE_CLUSTER(pod.mock, it->failing = "POST /shutdown");
    AWAIT_CLUSTER(pod.mock, it->rooms == 0);
    Program* log = stop_pod(&pod);
    assert_contains(log->errors, "Agones: the sidecar answers");
    assert_contains(log->errors, "PATCH /v1beta1/counters/rooms: it went?wrong (HTTP 500); it will keep trying");
    assert_contains(log->errors, "POST /shutdown: it went?wrong (HTTP 500); it stops all the same");
    free(log);
}

TEST(a_sidecar_that_hangs_holds_nothing_up)
{
    Pod pod = start_ready_pod("hung", "");
    CHANGE_CLUSTER(pod.mock, it->hanging = "");
    AWAIT_CLUSTER(pod.mock, it->hangs == 1);
    start_match(&pod, "meanwhile");
    AWAIT_CLUSTER(pod.mock, it->hangs == 2);
    CHANGE_CLUSTER(pod.mock, it->hanging = NULL);
    AWAIT_CLUSTER(pod.mock, it->rooms == 1);
    Program* log = stop_pod(&pod);
    assert_contains(log->errors, "timed out");
    free(log);
}

TEST(it_leaves_an_allocated_server_allocated_and_needs_no_counter)
{
    MockSidecar* mock = mock_sidecar_create();
    CHANGE_CLUSTER(mock, (it->state = "Allocated", it->has_rooms = false));
    mock_sidecar_start(mock);
    Pod pod = start_pod_with(mock, "plain", "");
    start_match(&pod, "uncounted");
    assert_int_equal(after_a_reaction(mock).readies, 0);
    Program* log = stop_pod(&pod);
    assert_contains(log->errors, "has no counter \"rooms\"");
    free(log);
}

static void expect_refusal(const char* words)
{
    expect_bad_input(program_start("retickd --agones --port 0 --data %s", scratch_path("refused")), words);
}

TEST(it_needs_the_sidecars_port)
{
    setenv("AGONES_SDK_HTTP_PORT", "70000", 1);
    expect_refusal("AGONES_SDK_HTTP_PORT is \"70000\", which is not a port");
    unsetenv("AGONES_SDK_HTTP_PORT");
    expect_refusal("--agones needs AGONES_SDK_HTTP_PORT");
}

RUN_TESTS(CASE(a_room_is_counted_once_whichever_of_allocation_and_match_shows_first),
    CASE(the_count_follows_the_matches_and_undoes_no_allocation),
    CASE(an_unused_allocation_runs_out_and_an_empty_server_is_ready_again),
    CASE(a_drain_offers_no_room_and_ends_in_shutdown), CASE(a_busy_server_offers_no_room),
    CASE(health_pings_stop_while_no_worker_can_start),
    CASE(players_are_sent_to_the_game_servers_address_unless_one_is_advertised),
    CASE(a_sidecar_that_is_late_or_fails_is_tried_again), CASE(a_sidecar_that_hangs_holds_nothing_up),
    CASE(it_leaves_an_allocated_server_allocated_and_needs_no_counter), CASE(it_needs_the_sidecars_port))
