#include "tools/play/stage.h"

static void measure_level(Stage* stage)
{
    bool has_any = false;
    stage->level = bounds_around(vec(0, 0), 10);
    FOR_EACH (pose, stage->poses) {
        if (pose->type != RTK_STATIC)
            continue;
        const Shapes* shapes = shapes_of(stage, pose->body);
        FOR_EACH (shape, *shapes) {
            Figure figure = figure_of(shape, placement(pose));
            if (!shape->sensor)
                stage->level = has_any ? bounds_union(stage->level, figure_bounds(&figure)) : figure_bounds(&figure);
            has_any |= !shape->sensor;
        }
    }
}

void stage_set(Stage* stage, const rtk_game* game, rtk_client* client)
{
    stage->game = game;
    stage->client = client;
    stage->match = rtk_client_match(client);
    stage->world = stage->match ? rtk_match_world(stage->match) : NULL;
    stage->poses.items = rtk_client_poses(client, &stage->poses.count);
    stage->own = rtk_client_player(client);
    if (stage->own != RTK_NOBODY)
        stage->subject = stage->own;
    measure_level(stage);
}

void stage_free(Stage* stage)
{
    ARRAY_FREE(stage->shapes);
    ARRAY_FREE(stage->terrain);
}

/* ---- Bodies ---- */

const rtk_pose* find_pose(const Stage* stage, rtk_body body)
{
    uint32_t low = 0;
    for (uint32_t high = stage->poses.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (stage->poses.items[middle].body.id < body.id)
            low = middle + 1;
        else
            high = middle;
    }
    /* A body that is still leaving the screen may share its id with a new one. */
    for (; low < stage->poses.count && stage->poses.items[low].body.id == body.id; low++)
        if (RTK_SAME(stage->poses.items[low].body, body))
            return &stage->poses.items[low];
    return NULL;
}

bool is_in_play(const Stage* stage, const rtk_pose* pose)
{
    return !rtk_body_exists(stage->world, pose->body) || !rtk_body_describe(stage->world, pose->body).disabled;
}

const Shapes* shapes_of(Stage* stage, rtk_body body)
{
    Shapes* shapes = &stage->shapes;
    uint32_t count = rtk_client_shapes(stage->client, body, shapes->items, shapes->capacity);
    if (count > shapes->capacity) {
        ARRAY_RESERVE(*shapes, count);
        rtk_client_shapes(stage->client, body, shapes->items, shapes->capacity);
    }
    shapes->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!shapes->items[i].disabled)
            shapes->items[shapes->count++] = shapes->items[i];
    return shapes;
}

_Static_assert(MAX_FIGURE_POINTS >= RTK_MAX_POLYGON_POINTS, "any shape can be drawn");

Figure figure_of(const rtk_shape_desc* shape, Pose pose)
{
    bool is_link = shape->kind == RTK_CHAIN_LINK;
    Figure figure = { .count = is_link ? 2 : shape->point_count, .radius = shape->radius };
    for (uint32_t i = 0; i < figure.count; i++)
        figure.points[i] = to_world(pose, shape->points[i + is_link]);
    return figure;
}

Bounds body_bounds(Stage* stage, const rtk_pose* pose)
{
    const Shapes* shapes = shapes_of(stage, pose->body);
    Bounds bounds = bounds_around(pose->position, 0);
    FOR_EACH (shape, *shapes) {
        Figure figure = figure_of(shape, placement(pose));
        bounds = shape == shapes->items ? figure_bounds(&figure) : bounds_union(bounds, figure_bounds(&figure));
    }
    return bounds;
}

rtk_vec2 drawn_point(const Stage* stage, rtk_body body, rtk_vec2 point)
{
    const rtk_pose* pose = find_pose(stage, body);
    return pose ? to_world(placement(pose), rtk_body_local_point(stage->world, body, point)) : point;
}

const char* body_name(const Stage* stage, const rtk_pose* pose)
{
    return rtk_body_exists(stage->world, pose->body) ? rtk_body_describe(stage->world, pose->body).name : "";
}

const char* kind_name(const Stage* stage, const rtk_pose* pose)
{
    return RTK_IS_NULL(pose->entity) ? "" : stage->game->kinds[rtk_entity_kind(pose->entity)].name;
}

const rtk_pose* find_kind(const Stage* stage, const char* kind)
{
    FOR_EACH (pose, stage->poses)
        if (strcmp(kind_name(stage, pose), kind) == 0 && is_in_play(stage, pose))
            return pose;
    return NULL;
}

/* ---- Data ---- */

Fields match_fields(const Stage* stage)
{
    return (Fields) { &stage->game->match_data, rtk_match_data(stage->match) };
}

Fields player_fields(const Stage* stage, rtk_player player)
{
    return (Fields) { &stage->game->player_data, rtk_player_data(stage->match, player) };
}

Fields entity_fields(const Stage* stage, rtk_entity entity)
{
    return rtk_entity_exists(stage->match, entity)
        ? (Fields) { &stage->game->kinds[rtk_entity_kind(entity)].data, rtk_entity_data(stage->match, entity) }
        : (Fields) { 0 };
}

float seconds_until(const Stage* stage, Fields fields, const char* name)
{
    rtk_client_stats stats = rtk_client_get_stats(stage->client);
    return (float)((int64_t)whole_in(fields, name) - MAX(stats.tick, stats.server_tick)) / (float)stats.tick_rate;
}

/* ---- Players ---- */

const rtk_pose* player_pose(const Stage* stage, rtk_player player)
{
    const rtk_pose* pose = stage->match ? find_pose(stage, rtk_player_body(stage->match, player)) : NULL;
    return pose && is_in_play(stage, pose) ? pose : NULL;
}

PlayerName player_name(const Stage* stage, rtk_player player)
{
    PlayerName name;
    const char* own_name = text_in(player_fields(stage, player), "name");
    if (player == stage->own || own_name[0])
        (void)snprintf(name.text, sizeof name.text, "%.20s", player == stage->own ? "You" : own_name);
    else
        (void)snprintf(name.text, sizeof name.text, "%s %u", rtk_player_is_bot(stage->match, player) ? "Bot" : "Player",
            player + 1);
    return name;
}

Colour nth_colour(uint32_t number)
{
    /* The first two are the usual teams, and differ to any eye. */
    static const Colour colours[] = { 0x3FA7FFFF, 0xFF8F3CFF, 0x52D98BFF, 0xFF5C8AFF, 0xFFD94AFF, 0xB084FFFF,
        0x3EE0DBFF, 0xE8ECF4FF };
    return colours[number % COUNT_OF(colours)];
}

Colour player_colour(const Stage* stage, rtk_player player)
{
    Fields fields = player_fields(stage, player);
    const char* name = has_number(fields, "team") ? "team" : "colour";
    return nth_colour(has_number(fields, name) ? whole_in(fields, name) : player);
}
