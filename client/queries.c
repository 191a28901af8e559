/* What a game can read from its client. */
#include "client/client.h"

const rtk_error* rtk_client_error(const rtk_client* client)
{
    static const rtk_error no_client = { RTK_ERROR_ARGUMENT, "the client is NULL" };
    return client ? &client->error : &no_client;
}

rtk_player rtk_client_player(const rtk_client* client)
{
    return client ? client->follower.player : RTK_NOBODY;
}

rtk_resume_token rtk_client_resume_token(const rtk_client* client)
{
    rtk_resume_token token = { 0 };
    if (client && client->play)
        memcpy(&token, client->request.join.token.bytes, sizeof token);
    return token;
}

const char* rtk_client_moved_to(const rtk_client* client)
{
    return client ? client->uplink.moved_to.text : "";
}

const char* rtk_client_match_id(const rtk_client* client)
{
    return client ? client->match_id.text : "";
}

bool rtk_client_save_report(rtk_client* client, const char* path, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    if (!client || !path)
        return FAIL(error, RTK_ERROR_ARGUMENT, "the client or the path is NULL");
    return evidence_save_report(&client->follower.evidence, confirmed_ring(client), path, error);
}

static Predictor* shown_level(const rtk_client* client)
{
    return client && client->play && client->play->is_playing ? client->play->predictor : NULL;
}

rtk_match* rtk_client_match(rtk_client* client)
{
    return shown_level(client) ? shown_level(client)->match : NULL;
}

const rtk_pose* rtk_client_poses(rtk_client* client, uint32_t* count)
{
    STANDARD_FLOAT_MODE;
    Presenter* presenter = shown_level(client) ? &shown_level(client)->presenter : NULL;
    if (presenter && !client->has_poses) {
        presenter_list(presenter);
        client->has_poses = true;
    }
    if (count)
        *count = presenter ? presenter->list.poses.count : 0;
    return presenter ? presenter->list.poses.items : NULL;
}

uint32_t rtk_client_shapes(rtk_client* client, rtk_body body, rtk_shape_desc* shapes, uint32_t capacity)
{
    const Predictor* level = shown_level(client);
    return level ? presenter_shapes(&level->presenter, body, shapes, shapes ? capacity : 0) : 0;
}

bool rtk_client_server_pose(rtk_client* client, rtk_body body, rtk_body_pose* pose)
{
    STANDARD_FLOAT_MODE;
    const Predictor* level = shown_level(client);
    Placement found;
    if (!level || !pose || !presenter_server_pose(&level->presenter, body, level->confirmed_tick, &found))
        return false;
    *pose = (rtk_body_pose) { body, found.position, angle_wrap(found.angle) };
    return true;
}

const rtk_news* rtk_client_news(const rtk_client* client, uint32_t* count)
{
    if (count)
        *count = client ? client->follower.news.out.count : 0;
    return client ? client->follower.news.out.items : NULL;
}

static void add_link_stats(const rtk_client* client, rtk_client_stats* stats)
{
    const Connection* connection = &client->uplink.connection;
    Totals totals = uplink_totals(&client->uplink);
    stats->bytes_sent = totals.bytes_sent;
    stats->bytes_received = totals.bytes_received;
    stats->datagrams_sent = totals.datagrams_sent;
    stats->datagrams_received = totals.datagrams_received;
    if (!client->has_seat)
        return;
    stats->mtu = connection->mtu;
    stats->silence_ms = (float)(client->now_us - connection->heard_at_us) / 1000;
    stats->loss_down_percent = (float)seal_loss_per_mille(&connection->seal) / 10;
    stats->loss_up_percent = (float)client->play->inbox.loss_up_per_mille / 10;
}

rtk_client_stats rtk_client_get_stats(const rtk_client* client)
{
    STANDARD_FLOAT_MODE;
    if (!client)
        return (rtk_client_stats) { 0 };
    const Predictor* level = shown_level(client);
    rtk_client_stats stats = client->follower.stats;
    stats.tick_rate = client->follower.label.tick_rate;
    stats.server_tick = client->play ? client->play->inbox.tick : 0;
    add_link_stats(client, &stats);
    stats.has_recording_failed = client->follower.evidence.has_file_failed;
    if (level) {
        double tick_ms = 1000.0 / stats.tick_rate;
        stats.tick = predictor_tick(level);
        stats.input_delay_ms = (float)(client->follower.delay.ticks * tick_ms);
        stats.interpolation_ms =
            (float)(MAX(level->presenter.predicted_ticks - 1 - level->presenter.interpolated_ticks, 0) * tick_ms);
    }
    return stats;
}
