#include "tests/support/agreement.h"

static void expect_view_equals_server(const Holdings* holdings, const View* view)
{
    const Publisher* publisher = holdings->publisher;
    assert_true(view_is_complete(view));
    for (uint32_t stream = 0; stream < view->schema->streams.count; stream++)
        FOR_EACH_ID (id, &publisher->known[stream]) {
            const StreamHoldings* held = &holdings->streams[stream];
            /* What was shown or hidden since then is still on its way. */
            if (id_set_has(&held->pending, id) && holding_of(holdings, (Unit) { stream, id })->turned_at > view->tick)
                continue;
            const Version* sent = track_at(tracks_find(&publisher->tracks, stream, id), view->tick);
            assert_memory_equal(view_words(view, stream, id),
                sent && id_set_has(&held->shown, id) ? sent->words : ZERO_WORDS,
                view->schema->streams.items[stream].kept_words * sizeof(uint32_t));
        }
}

void expect_client_equals_server(const Sim* sim, const SimClient* client)
{
    const Predictor* predictor = client->client->play->predictor;
    assert_between(server_tick(sim) - predictor->confirmed_tick, 0, sim->server->config.tick_rate / 2.0);
    if (client->client->follower.is_exact)
        assert_int_equal(ring_frame(&predictor->match->world->ring, predictor->confirmed_tick)->hash,
            final_hash_at(sim, predictor->confirmed_tick));
    else
        expect_view_equals_server(&seat_of(sim, client)->sender.holdings, &predictor->view);
}

void expect_fresh_poses(const SimClient* client)
{
    uint32_t count = 0;
    const rtk_pose* kept = rtk_client_poses(client->client, &count);
    if (!rtk_client_match(client->client))
        return;
    Presenter fresh = client->client->play->predictor->presenter;
    fresh.list = (PoseList) { 0 };
    fresh.stirring = (Stirring) { 0 };
    presenter_doubt_all(&fresh);
    presenter_list(&fresh);
    assert_int_equal(count, fresh.list.poses.count);
    for (uint32_t i = 0; i < count; i++)
        assert_memory_equal(&kept[i], &fresh.list.poses.items[i], offsetof(rtk_pose, predicted) + sizeof(bool));
    pose_list_free(&fresh.list);
    stirring_free(&fresh.stirring);
}

static void expect_same_ids(const rtk_match* server, const rtk_match* local, rtk_player player)
{
    uint32_t first = range_page(range_of_player(player), 0) * PAGE_SLOTS;
    for (uint32_t table = BODIES; table < server->rules->table_count; table++) {
        const Table *theirs = &server->world->tables[table], *ours = &local->world->tables[table];
        for (uint32_t id = first; theirs->desc.kind == TABLE_OBJECTS && id < first + PAGE_SLOTS; id++)
            assert_int_equal(table_generation(ours, id), table_generation(theirs, id));
    }
}

static void expect_world_converged(const Sim* sim, const SimClient* client)
{
    rtk_match *server = room_of(sim)->match, *local = rtk_client_match(client->client);
    for (rtk_player player = RTK_NOBODY; player = rtk_player_next(server, player), player != RTK_NOBODY;) {
        rtk_body body = rtk_player_body(server, player);
        const WorkshopPlayer *expected = rtk_player_data(server, player), *found = rtk_player_data(local, player);
        if (rtk_player_is_bot(server, player))
            continue;
        assert_true(found && found->shots == expected->shots && found->travel == expected->travel
            && found->hits == expected->hits);
        if (game_hides(server->rules->game) && player != rtk_client_player(client->client))
            continue;
        expect_same_ids(server, local, player);
        if (rtk_body_is_asleep(server->world, body))
            assert_between(
                vec_length(vec_sub(drawn(client, body).position, rtk_body_position(server->world, body))), 0, 0.005);
    }
}

void heal_and_expect_convergence(Sim* sim)
{
    sim->network.conditions = CLEAN_LINK;
    FOR_EACH (client, sim->clients) {
        (*client)->held_input = &NO_INPUT;
        (*client)->before_frame = NULL;
        (*client)->host->conditions = NULL;
    }
    sim_run(sim, 6 * SECOND);
    FOR_EACH (client, sim->clients)
        if ((*client)->client) {
            assert_string_equal(rtk_client_error((*client)->client)->message, "");
            assert_int_equal((*client)->state, RTK_PLAYING);
            expect_client_equals_server(sim, *client);
            expect_world_converged(sim, *client);
        }
}
