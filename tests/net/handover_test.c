/* What a match keeps when it is frozen, or taken up from its recording. */
#include "server/match/handover.h"
#include "tests/support/scratch.h"
#include "tests/support/sims.h"

static const Room* revive(const Sim* heir, const void* bytes, size_t size)
{
    Recording recording;
    assert_true(recording_read(&recording, bytes, size, NULL));
    const Room* room = server_revive_room(heir->server, "m", &heir->server->config, &recording, NULL, SECOND, NULL);
    recording_free(&recording);
    assert_non_null(room);
    return room;
}

TEST(a_seat_is_restored_however_many_others_have_come_and_gone)
{
    ServerConfig config = server_defaults();
    config.archive = archive_open(scratch_path("lobby"), NULL);
    Sim *sim = start_sim_with(config, CLEAN_LINK, 1), *heir = start_sim(CLEAN_LINK, 2);
    Seat* regular = seat_of(sim, add_player(sim));
    for (uint32_t visit = 0; visit < 10000; visit++) {
        uint32_t name[SEAT_NAME_BYTES / sizeof visit] = { visit };
        seat_destroy(seat_create(room_of(sim), (uint8_t*)name, &(Claims) { 0 }, false, NULL), SECOND);
    }
    sim_run(sim, SECOND);
    archive_drain(config.archive);
    Text file = read_whole(only_match("lobby/*.rtk"));
    const Room* room = revive(heir, file.items, file.count);
    assert_int_equal(room->seats.count, 1);
    assert_memory_equal(room->players[0]->token_hash, regular->token_hash, SEAT_NAME_BYTES);
    ARRAY_FREE(file);
    stop_sim(heir);
    stop_sim(sim);
    archive_close(config.archive);
}

/* A verdict is carried out after the next tick, and a frozen match has none. */
TEST(neither_a_reconnection_nor_a_move_undoes_a_kick)
{
    Sim *sim = start_sim(CLEAN_LINK, 1), *heir = start_sim(CLEAN_LINK, 2);
    SimClient* kicked = add_player(sim);
    kicked->next_frame_us = UINT64_MAX;
    sim_run(sim, SECOND);
    error_set(&seat_of(sim, kicked)->verdict, RTK_ERROR_REFUSED, "kicked");
    room_freeze(room_of(sim));
    SimClient* again = add_client_with(sim, (rtk_client_desc) { .resume = rtk_client_resume_token(kicked->client) });
    expect_closed(await_state(sim, again, RTK_CLOSED), RTK_ERROR_REFUSED, "kicked");
    Bytes parcel = { 0 };
    room_pack(room_of(sim), &parcel);
    assert_int_equal(revive(heir, parcel.items, parcel.count)->seats.count, 0);
    ARRAY_FREE(parcel);
    stop_sim(heir);
    stop_sim(sim);
}

RUN_TESTS(CASE(a_seat_is_restored_however_many_others_have_come_and_gone),
    CASE(neither_a_reconnection_nor_a_move_undoes_a_kick))
