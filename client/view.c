#include "client/view.h"

/* Where the field tables put these. */
enum { WORD_OF_BODY_TYPE = 1, WORD_OF_PLAYERS_BODY = 1 };

void view_init(View* view, const Schema* schema, uint32_t tick_rate, uint8_t epoch, uint32_t tick)
{
    *view = (View) { .schema = schema, .epoch = epoch, .tick = tick, .news = id_sets_create(schema->streams.count) };
    tracks_init(&view->tracks, schema, tick_rate);
}

void view_free(View* view)
{
    if (!view->schema)
        return;
    tracks_free(&view->tracks);
    id_sets_destroy(view->news, view->schema->streams.count);
    ARRAY_FREE(view->decoded.units);
    ARRAY_FREE(view->decoded.words);
}

static void acknowledge(Acks* acks, uint32_t sequence)
{
    int32_t ahead = (int32_t)(sequence - acks->sequence);
    if (ahead > 0)
        *acks = (Acks) { sequence, (ahead < 32 ? acks->bits << ahead : 0) | 1 };
    else if (ahead > -32)
        acks->bits |= 1U << -ahead;
}

static void apply(View* view, const StateHeader* header)
{
    FOR_EACH (unit, view->decoded.units) {
        /* A version that was overtaken is not kept. The acknowledgement that names it also names the newer one. */
        Track* track = tracks_find(&view->tracks, unit->stream, unit->id);
        if (!track || track_version(track, 0)->tick < unit->tick) {
            track = tracks_add(&view->tracks, unit->stream, unit->id, unit->tick,
                view->decoded.words.items + unit->first_word, unit->hash);
            id_set_add(&view->news[unit->stream], unit->id);
        }
        track->heard_tick = MAX(track->heard_tick, header->tick);
    }
    acknowledge(&view->acks, header->sequence);
    if (header->tick < view->tick)
        return;
    if (header->tick > view->tick)
        view->parts_heard = view->parts_expected = 0;
    view->tick = header->tick;
    view->parts_heard |= 1U << header->part;
    if (header->is_last_part && header->is_everything)
        view->parts_expected = (2U << header->part) - 1;
    view->has_news = true;
}

StateResult view_receive(View* view, const void* message, size_t size, StateHeader* header)
{
    Bits bits;
    bits_begin_reading(&bits, message, size);
    *header = (StateHeader) { .sequence = view->acks.sequence, .tick = view->tick };
    if (!delta_read_header(&bits, header) || header->epoch != view->epoch)
        return STATE_IGNORED;
    DeltaResult result = delta_read_units(&bits, &view->tracks, header, &view->decoded);
    if (result == DELTA_GOOD) {
        apply(view, header);
        return STATE_APPLIED;
    }
    /* A straggler's baselines may have been pushed out by what overtook it. */
    return result == DELTA_LACKS_BASELINE && header->tick < view->tick ? STATE_IGNORED : STATE_MISMATCH;
}

void view_read(const View* view, uint32_t stream, uint32_t id, void* record)
{
    unpack_words(view->schema->streams.items[stream].packer, view_words(view, stream, id), record);
}

rtk_body view_body(const View* view, uint32_t id)
{
    uint32_t generation = view_generation(view, BODY_STREAM, id);
    bool is_whole =
        generation_is_live(generation) && view_words(view, MOTION_STREAM, id)[WORD_GENERATION] == generation;
    return is_whole ? (rtk_body) { id, generation } : (rtk_body) { 0 };
}

rtk_body_type view_body_type(const View* view, uint32_t id)
{
    uint32_t type = view_words(view, BODY_STREAM, id)[WORD_OF_BODY_TYPE];
    return (rtk_body_type)MIN(type, (uint32_t)RTK_DYNAMIC);
}

bool view_has_player(const View* view, rtk_player player)
{
    return generation_is_live(view_generation(view, view->schema->player_stream, player));
}

rtk_body view_player_body(const View* view, rtk_player player)
{
    const uint32_t* handle = view_words(view, view->schema->player_stream, player) + WORD_OF_PLAYERS_BODY;
    rtk_body body = view_body(view, handle[0]);
    return body.generation == handle[1] ? body : (rtk_body) { 0 };
}
