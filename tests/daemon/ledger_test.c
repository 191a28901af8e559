/* What the supervisor remembers of a name, on a clock of the test's own. */
#include "server/daemon/clock.h"
#include "server/supervisor/supervisor.h"
#include "tests/support/test.h"

static bool is_turned_away(Supervisor* supervisor, uint64_t now_us)
{
    json_t* order = json_object();
    ledger_sweep(supervisor, now_us);
    ledger_add_advice(supervisor, ledger_route(supervisor, match_key_of("lobby"), now_us), order);
    bool has_objection = json_object_size(order) > 0;
    json_decref(order);
    return has_objection;
}

TEST(a_ban_runs_out_though_clients_keep_asking)
{
    static Supervisor supervisor;
    supervisor.settings = &(DaemonSettings) { .server = server_defaults() };
    ARRAY_RESIZE(supervisor.pool.workers, 1);
    for (int crash = 0; crash < 2; crash++)
        ledger_blame(&supervisor, "lobby", 0, "crashed", &(Bytes) { 0 });
    uint64_t start_us = monotonic_us();
    for (uint64_t seconds = 0; seconds < 100; seconds += 7)
        assert_int_equal(is_turned_away(&supervisor, start_us + seconds * 1000000), seconds < 60);
    ledger_free(&supervisor.ledger);
    pool_free(&supervisor.pool);
}

RUN_TESTS(CASE(a_ban_runs_out_though_clients_keep_asking))
