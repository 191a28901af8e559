#include "client/thin/view.h"

void view_init(View* view, const Schema* schema, ViewLog* log, uint32_t tick_rate, uint32_t tick)
{
    *view = (View) {
        .schema = schema, .log = log, .first_tick = tick, .tick = tick, .news = id_sets_create(schema->streams.count)
    };
    tracks_init(&view->tracks, schema, tick_rate);
    view_log_clear(log);
}

void view_free(View* view)
{
    if (!view->schema)
        return;
    tracks_free(&view->tracks);
    id_sets_destroy(view->news, view->schema->streams.count);
    id_set_free(&view->stirred_pages);
    ARRAY_FREE(view->speeds);
    ARRAY_FREE(view->decoded.units);
    ARRAY_FREE(view->decoded.words);
}

static void hear_speeds(View* view, uint32_t id, uint32_t tick, const uint32_t* words)
{
    if (id >= view->speeds.count)
        ARRAY_RESIZE(view->speeds, id + 1);
    Speeds* speeds = &view->speeds.items[id];
    if (tick < speeds->tick)
        return;
    speeds->tick = tick;
    memcpy(speeds->words, words, sizeof speeds->words);
    id_set_add(&view->news[MOTION_STREAM], id);
}

static void hear_unit(View* view, const DecodedUnit* decoded, uint32_t tick)
{
    Unit unit = decoded->unit;
    const uint32_t* words = view->decoded.words.items + decoded->first_word;
    const Track* track = tracks_find(&view->tracks, unit.stream, unit.id);
    uint32_t last_heard = track ? track->heard.latest : 0;
    if (decoded->has_speeds)
        hear_speeds(view, unit.id, tick, words + POSE_WORDS);
    if (unit.stream == BODY_STREAM || unit.stream == MOTION_STREAM)
        id_set_add(&view->stirred_pages, unit.id / PAGE_SLOTS);
    if (!tracks_hear(&view->tracks, unit, tick, words))
        return;
    id_set_add(&view->news[unit.stream], unit.id);
    view_log_add(view->log, view->schema, unit, words);
    /* It stayed for as long as it is known to have, or has been drawn so. Any other gap is a loss, and is bridged. */
    uint32_t still_until = view->complete_tick < tick ? MAX(view->complete_tick, view->shown_tick) : view->shown_tick;
    if (track)
        track_version(track, 1)->leaves = MAX(last_heard, still_until);
}

static void count_part(View* view, const StateHeader* header)
{
    if (header->tick < view->tick)
        return;
    if (header->tick > view->tick)
        view->parts_heard = view->parts_expected = 0;
    view->tick = header->tick;
    view->parts_heard |= 1U << header->part;
    if (view->decoded.end.is_last_part && view->decoded.end.is_everything)
        view->parts_expected = (2U << header->part) - 1;
    if (view->parts_heard == view->parts_expected)
        view->complete_tick = view->tick;
    view->has_news = true;
}

StateResult view_receive(View* view, Bits* bits, const StateHeader* header)
{
    if (header->tick + RECENT_SPAN <= view->tick)
        return STATE_IGNORED;
    DeltaResult result = delta_read(bits, &view->tracks, header->tick, &view->decoded);
    /* A straggler's baselines may have been pushed out by what overtook it. */
    if (result != DELTA_GOOD && result != DELTA_MALFORMED && header->tick < view->tick)
        return STATE_IGNORED;
    if (header->tick > view->tick && view->parts_heard)
        view_log_end_tick(view->log, view->tick, false);
    FOR_EACH (unit, view->decoded.units)
        if (result == DELTA_GOOD)
            hear_unit(view, unit, header->tick);
        else
            view_log_add(view->log, view->schema, unit->unit, view->decoded.words.items + unit->first_word);
    if (result == DELTA_GOOD)
        count_part(view, header);
    if (result != DELTA_GOOD || (view_is_complete(view) && header->tick == view->tick))
        view_log_end_tick(view->log, header->tick, result != DELTA_GOOD || header->final_tick == header->tick);
    return result == DELTA_GOOD ? STATE_APPLIED : STATE_MISMATCH;
}

static bool is_continuous(const Version* from, const Version* to)
{
    return from->words[WORD_GENERATION] == to->words[WORD_GENERATION]
        && from->words[WORD_TELEPORTS] == to->words[WORD_TELEPORTS];
}

bool view_motion(const View* view, uint32_t id, uint32_t* words)
{
    const Track* track = tracks_find(&view->tracks, MOTION_STREAM, id);
    memset(words, 0, MOTION_WORDS * sizeof *words);
    if (!track)
        return true;
    const Version *newest = track_version(track, 0), *before = track_version(track, track->count > 1);
    memcpy(words, newest->words, POSE_WORDS * sizeof *words);
    bool is_left_out = view->complete_tick > track->heard.latest;
    if (!is_left_out && id < view->speeds.count && view->speeds.items[id].tick == track->heard.latest) {
        memcpy(words + POSE_WORDS, view->speeds.items[id].words, sizeof view->speeds.items[id].words);
        return true;
    }
    if (!is_left_out && newest->tick == track->heard.latest && before != newest && is_continuous(before, newest))
        motion_estimate_speeds(before->words, newest->words, newest->tick - MIN(before->leaves, newest->tick - 1),
            view->tracks.tick_rate, words + POSE_WORDS);
    return false;
}

static Pose pose_of(const View* view, const Version* version)
{
    MotionUnit unit = { 0 };
    unpack_words(
        (Packer) { view->schema->streams.items[MOTION_STREAM].packer.rules, WORD_ANGLE + 1 }, version->words, &unit);
    return unit.motion.pose;
}

static Placement placement_of(const View* view, const Version* version)
{
    const WordRule* rules = view->schema->streams.items[MOTION_STREAM].packer.rules;
    return (Placement) { { word_as_float(&rules[WORD_X], version->words[WORD_X]),
                             word_as_float(&rules[WORD_Y], version->words[WORD_Y]) },
        word_as_float(&rules[WORD_ANGLE], version->words[WORD_ANGLE]) };
}

/* The versions that a body was between at some time. */
typedef struct {
    const Version *from, *to; /* the second is NULL if it stood at the first */
    float fraction;
    bool has_appeared;
} Leg;

static inline Leg leg_at(const View* view, rtk_body body, double ticks)
{
    const Track* track = tracks_find(&view->tracks, MOTION_STREAM, body.id);
    uint32_t found = track_search(track, (uint32_t)ticks), back = MIN(found, track->count - 1U);
    while (back > 0 && track_version(track, back)->words[WORD_GENERATION] != body.generation)
        back--;
    const Version *from = track_version(track, back), *to = track_version(track, back - (back > 0));
    double leaves = MIN(from->leaves, to->tick - 1);
    bool has_left = from != to && ticks > leaves && is_continuous(from, to);
    /* What came with the epoch was there before, and so was one whose earlier versions have been pushed out. */
    return (Leg) { from, has_left ? to : NULL, has_left ? (float)((ticks - leaves) / (to->tick - leaves)) : 0,
        back == found || from->tick <= view->first_tick + view->tracks.tick_rate
            || (back + 1 == track->count && track->count >= RECENT_SPAN) };
}

bool view_pose_at(const View* view, rtk_body body, double ticks, Pose* pose)
{
    Leg leg = leg_at(view, body, ticks);
    *pose = pose_of(view, leg.from);
    if (leg.to)
        *pose = pose_between(*pose, pose_of(view, leg.to), leg.fraction);
    return leg.has_appeared;
}

bool view_placement_at(const View* view, rtk_body body, double ticks, Placement* placement)
{
    Leg leg = leg_at(view, body, ticks);
    *placement = placement_of(view, leg.from);
    if (leg.to)
        *placement = placement_between(*placement, placement_of(view, leg.to), leg.fraction);
    return leg.has_appeared;
}

void view_read(const View* view, uint32_t stream, uint32_t id, void* record)
{
    unpack_words(view->schema->streams.items[stream].packer, view_words(view, stream, id), record);
}

bool view_has_player(const View* view, rtk_player player)
{
    return generation_is_live(view_generation(view, view->schema->first_streams[PLAYERS], player));
}

rtk_body view_player_body(const View* view, rtk_player player)
{
    const uint32_t* handle = view_words(view, view->schema->first_streams[PLAYERS], player) + WORD_OF_PLAYERS_BODY;
    rtk_body body = view_body(view, handle[0]);
    return body.generation == handle[1] ? body : (rtk_body) { 0 };
}
