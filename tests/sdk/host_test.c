#include "tests/support/test.h"
#include "tests/support/workshop.h"
#include <retick/host.h>
TEST(plays)
{
    rtk_error error;
    rtk_host* host = rtk_host_open(&(rtk_host_desc) { .game = &WORKSHOP, .bots = 3 }, &error);
    rtk_client* client = rtk_host_join(host, NULL, &error);
    rtk_client_state s = 0;
    for (uint64_t i = 0; i < 200; i++) {
        rtk_host_update(host, i * 16667);
        s = rtk_client_update(client, 0, NULL);
    }
    assert_int_equal(s, RTK_PLAYING);
    assert_between(rtk_client_get_stats(client).tick, 195, 210);
    rtk_host_close(host);
    assert_int_equal(rtk_client_update(client, 0, NULL), RTK_CLOSED);
    rtk_client_close(client);
    assert_true(rtk_synctest(&(rtk_host_desc) { .game = &WORKSHOP }, 100, NULL, &error));
}
RUN_TESTS(CASE(plays))
