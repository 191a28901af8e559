#include "client/thin/reconcile.h"

#include "box2d/world/mirror.h"

void reconciler_init(Reconciler* reconciler, View* view, const Roles* roles, rtk_match* match)
{
    *reconciler = (Reconciler) { view, roles, match, match->world,
        .suspects = memory_zeroed(view->schema->streams.count * sizeof(Suspects)) };
    lookout_init(&reconciler->lookout, view->schema);
}

void reconciler_free(Reconciler* reconciler)
{
    for (uint32_t stream = 0; reconciler->view && stream < reconciler->view->schema->streams.count; stream++) {
        id_set_free(&reconciler->suspects[stream].ids);
        ARRAY_FREE(reconciler->suspects[stream].disputed_since);
    }
    lookout_free(&reconciler->lookout);
    memory_free(reconciler->suspects);
    ARRAY_FREE(reconciler->differences);
    ARRAY_FREE(reconciler->sleepers);
}

void reconciler_suspect_all(Reconciler* reconciler)
{
    rtk_world* world = reconciler->world;
    lookout_free(&reconciler->lookout);
    lookout_init(&reconciler->lookout, reconciler->view->schema);
    for (Table* table = world->tables; table < world->tables + world->store.table_count; table++)
        for (uint32_t page = 0; page < table->pages.count; page++)
            id_set_put(&table->changed, page, table->pages.items[page].records != NULL);
}

static const Stream* stream_of(const Reconciler* reconciler, Unit unit)
{
    return &reconciler->view->schema->streams.items[unit.stream];
}

/* ---- What the local world should hold: the view, as each body's role has it ---- */

static Body wanted_body(const Reconciler* reconciler, uint32_t id)
{
    Body body = { 0 };
    view_read(reconciler->view, BODY_STREAM, id, &body);
    body.teleports = (uint8_t)view_words(reconciler->view, MOTION_STREAM, id)[WORD_TELEPORTS];
    if (body.type == RTK_DYNAMIC && role_of(reconciler->roles, id) != ROLE_PREDICTED) {
        body.type = RTK_KINEMATIC;
        body.mass = (Mass) { 0 };
    }
    return body;
}

/* Returns whether the speeds are sure. */
static bool wanted_motion_words(const Reconciler* reconciler, uint32_t id, uint32_t* words)
{
    if (role_of(reconciler->roles, id) != ROLE_FAR)
        return view_motion(reconciler->view, id, words);
    memcpy(words, view_words(reconciler->view, MOTION_STREAM, id), POSE_WORDS * sizeof *words);
    words[WORD_VX] = words[WORD_VY] = words[WORD_SPIN] = 0;
    return true;
}

static Motion wanted_motion(const Reconciler* reconciler, uint32_t id)
{
    uint32_t words[MOTION_WORDS];
    MotionUnit unit = { 0 };
    wanted_motion_words(reconciler, id, words);
    unpack_words(stream_of(reconciler, (Unit) { MOTION_STREAM, id })->packer, words, &unit);
    unit.motion.next_asleep = role_of(reconciler->roles, id) == ROLE_FAR;
    return unit.motion;
}

/* ---- Comparing ---- */

static bool agrees(const Reconciler* reconciler, Unit unit)
{
    const Stream* stream = stream_of(reconciler, unit);
    uint32_t local[MAX_WORDS], adjusted[MAX_WORDS];
    const uint32_t* wanted = adjusted;
    stream_read(stream, &reconciler->world->store, unit.id, reconciler->view->tick, local);
    if (unit.stream == BODY_STREAM) {
        Body body = wanted_body(reconciler, unit.id);
        pack_words(stream->packer, &body, adjusted);
    } else if (unit.stream == MOTION_STREAM) {
        if (!wanted_motion_words(reconciler, unit.id, adjusted) && role_of(reconciler->roles, unit.id) == ROLE_PREDICTED
            && !id_set_has(&reconciler->roles->changed, unit.id))
            memcpy(adjusted + POSE_WORDS, local + POSE_WORDS, (MOTION_WORDS - POSE_WORDS) * sizeof *local);
        /* At rest is at rest, asleep or not. */
        adjusted[WORD_ASLEEP] = local[WORD_ASLEEP];
    } else {
        wanted = view_words(reconciler->view, unit.stream, unit.id);
    }
    return words_agree(stream->packer, local, wanted);
}

static uint32_t ticks_in_dispute(Reconciler* reconciler, Unit unit)
{
    IdList* since = &reconciler->suspects[unit.stream].disputed_since;
    if (unit.id >= since->count)
        ARRAY_RESIZE(*since, unit.id + 1);
    since->items[unit.id] = since->items[unit.id] ? since->items[unit.id] : reconciler->view->tick;
    return reconciler->view->tick - since->items[unit.id];
}

/* When some of a tick was lost or left out, what the view has may be older than what the prediction has. If ticks are
 * never complete, half a second of silence about a unit has to count as the server's word. */
static bool view_is_current(Reconciler* reconciler, Unit unit)
{
    const View* view = reconciler->view;
    const Track* track = tracks_find(&view->tracks, unit.stream, unit.id);
    if (view_is_complete(view) || (track && track->heard.latest == view->tick))
        return true;
    uint32_t words[MOTION_WORDS] = { 0 };
    if (unit.stream == MOTION_STREAM)
        wanted_motion_words(reconciler, unit.id, words);
    bool moves_on = words[WORD_VX] | words[WORD_VY] | words[WORD_SPIN];
    return !moves_on
        && (id_set_has(&view->news[unit.stream], unit.id)
            || ticks_in_dispute(reconciler, unit) >= view->tracks.tick_rate / 2);
}

static bool is_in_view(const View* view, rtk_body body)
{
    return !RTK_IS_NULL(body) && RTK_SAME(view_body(view, body.id), body);
}

/* Returns whether it is a live shape or joint, which are what need bodies. */
static bool bodies_of(const View* view, Unit unit, rtk_body bodies[2])
{
    if ((unit.stream != SHAPE_STREAM && unit.stream != JOINT_STREAM)
        || !generation_is_live(view_generation(view, unit.stream, unit.id)))
        return false;
    UnitRecord record;
    view_read(view, unit.stream, unit.id, &record);
    bodies[0] = unit.stream == SHAPE_STREAM ? record.shape.shape.body : record.joint.a;
    bodies[1] = unit.stream == SHAPE_STREAM ? record.shape.shape.body : record.joint.b;
    return true;
}

/* Whether what it refers to has arrived. */
static bool is_ready(const Reconciler* reconciler, Unit unit)
{
    const View* view = reconciler->view;
    rtk_body bodies[2];
    if (unit.stream == BODY_STREAM || unit.stream == MOTION_STREAM)
        return view_generation(view, BODY_STREAM, unit.id) == view_words(view, MOTION_STREAM, unit.id)[WORD_GENERATION];
    return !bodies_of(view, unit, bodies) || (is_in_view(view, bodies[0]) && is_in_view(view, bodies[1]));
}

static bool could_change_prediction(const Reconciler* reconciler, Unit unit)
{
    const Roles* roles = reconciler->roles;
    uint32_t table = stream_of(reconciler, unit)->table;
    UnitRecord record;
    if (table == MOTIONS)
        return role_of(roles, unit.id) != ROLE_FAR || view_body_type(reconciler->view, unit.id) == RTK_STATIC;
    if (table == CHARACTERS)
        return role_of(roles, unit.id) != ROLE_FAR;
    if (table == PLAYERS)
        return unit.id == roles->player;
    if (table < FIRST_KIND)
        return true;
    table_read_at(&reconciler->world->tables[table], unit.id, reconciler->view->tick, &record);
    return entity_is_predicted(reconciler->match, unit.id, &record.object, roles->player, &roles->predicted);
}

static void clear_suspicion(Reconciler* reconciler, Unit unit)
{
    Suspects* suspects = &reconciler->suspects[unit.stream];
    id_set_remove(&suspects->ids, unit.id);
    if (unit.id < suspects->disputed_since.count)
        suspects->disputed_since.items[unit.id] = 0;
    id_set_remove(&reconciler->view->news[unit.stream], unit.id);
}

static void gather_suspects(Reconciler* reconciler, uint32_t number)
{
    const View* view = reconciler->view;
    if (number == BODY_STREAM || number == MOTION_STREAM)
        FOR_EACH_ID (id, &reconciler->roles->changed)
            if (tracks_find(&view->tracks, number, id))
                id_set_add(&view->news[number], id);
    id_set_add_all(&reconciler->suspects[number].ids, &view->news[number]);
    id_set_add_all(&reconciler->suspects[number].ids, lookout_changed_units(&reconciler->lookout, number));
}

/* A page that changed after the view's tick has to be compared again when the view gets there. */
static void forget_compared_pages(const Reconciler* reconciler)
{
    for (Table* table = reconciler->world->tables;
         table < reconciler->world->tables + reconciler->world->store.table_count; table++)
        FOR_EACH_ID (page, &table->changed) {
            const Chunk* newest = table_page(table, page)->saved;
            if (!newest || newest->tick <= reconciler->view->tick)
                id_set_remove(&table->changed, page);
        }
}

static void compare_page(Reconciler* reconciler, uint32_t stream, uint32_t page)
{
    uint32_t slots = id_set_page(&reconciler->suspects[stream].ids, page);
    tracks_prefetch(&reconciler->view->tracks, stream, page, slots, 1);
    FOR_EACH_BIT (slot, slots) {
        Unit unit = { stream, page * PAGE_SLOTS + (uint32_t)slot };
        if (agrees(reconciler, unit)) {
            clear_suspicion(reconciler, unit);
        } else if (view_is_current(reconciler, unit) && is_ready(reconciler, unit)) {
            ARRAY_PUSH(reconciler->differences) = unit;
            reconciler->needs_replay |= could_change_prediction(reconciler, unit);
        }
    }
}

void reconciler_compare(Reconciler* reconciler)
{
    reconciler->differences.count = 0;
    reconciler->needs_replay = false;
    lookout_look(&reconciler->lookout, &reconciler->world->store, reconciler->view->tick);
    for (uint32_t stream = 0; stream < reconciler->view->schema->streams.count; stream++) {
        gather_suspects(reconciler, stream);
        FOR_EACH_PAGE (page, &reconciler->suspects[stream].ids)
            compare_page(reconciler, stream, page);
    }
    forget_compared_pages(reconciler);
}

/* ---- Writing ---- */

static bool write_body(Reconciler* reconciler, uint32_t id, rtk_error* error)
{
    Body body = wanted_body(reconciler, id);
    Motion motion = wanted_motion(reconciler, id);
    return mirror_body(reconciler->world, id, &body, &motion, error)
        && mirror_motion(reconciler->world, (rtk_body) { id, body.generation }, &motion, body.teleports, error);
}

static bool write_plain(Reconciler* reconciler, Unit unit, rtk_error* error)
{
    uint32_t table = stream_of(reconciler, unit)->table;
    UnitRecord record;
    memcpy(&record, table_read(&reconciler->world->tables[table], unit.id),
        reconciler->world->tables[table].desc.layout.size);
    view_read(reconciler->view, unit.stream, unit.id, &record);
    return mirror_plain(reconciler->world, table, unit.id, &record, error);
}

static bool write_unit(Reconciler* reconciler, Unit unit, rtk_error* error)
{
    rtk_world* world = reconciler->world;
    if (unit.stream == BODY_STREAM)
        return write_body(reconciler, unit.id, error);
    if (unit.stream == MOTION_STREAM) {
        Motion motion = wanted_motion(reconciler, unit.id);
        uint8_t teleports = (uint8_t)view_words(reconciler->view, MOTION_STREAM, unit.id)[WORD_TELEPORTS];
        return mirror_motion(world, view_body(reconciler->view, unit.id), &motion, teleports, error);
    }
    if (unit.stream == NAME_STREAM || unit.stream > JOINT_STREAM)
        return write_plain(reconciler, unit, error);
    UnitRecord record;
    memset(&record, 0, MAX(sizeof record.shape, sizeof record.joint));
    view_read(reconciler->view, unit.stream, unit.id, &record);
    if (unit.stream == SETTINGS_STREAM)
        return mirror_settings(world, &record.settings, error);
    if (unit.stream == SHAPE_STREAM)
        return mirror_shape(world, unit.id, &record.shape.shape, record.shape.points, error);
    return mirror_joint(world, unit.id, &record.joint, error);
}

/* A body can be in the view and not in the world, if the prediction destroyed it and the server has yet to confirm
 * that. What is on it then stays a suspect. */
static bool has_its_bodies(const Reconciler* reconciler, Unit unit)
{
    rtk_body bodies[2];
    return !bodies_of(reconciler->view, unit, bodies)
        || (rtk_body_exists(reconciler->world, bodies[0]) && rtk_body_exists(reconciler->world, bodies[1]));
}

static bool sleeps_on_server(const Reconciler* reconciler, uint32_t id)
{
    rtk_body body = view_body(reconciler->view, id);
    return rtk_body_exists(reconciler->world, body) && view_words(reconciler->view, MOTION_STREAM, id)[WORD_ASLEEP]
        && (view_is_complete(reconciler->view) || !id_set_has(&reconciler->suspects[MOTION_STREAM].ids, id));
}

/* What sleeps on the server and may be touched here is left awake but drowsy, so that it finds its contacts and then
 * falls asleep with its island. Put to sleep one by one, each would wake the last. */
static void lull_sleepers(Reconciler* reconciler)
{
    IdList* sleepers = &reconciler->sleepers;
    sleepers->count = 0;
    const IdSet* sets[] = { &reconciler->roles->predicted, &reconciler->roles->near };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        FOR_EACH_ID (id, sets[i])
            if (sleeps_on_server(reconciler, id))
                ARRAY_PUSH(*sleepers) = id;
    mirror_lull(reconciler->world, sleepers);
}

bool reconciler_write(Reconciler* reconciler, rtk_error* error)
{
    FOR_EACH (unit, reconciler->differences)
        if (has_its_bodies(reconciler, *unit) && !write_unit(reconciler, *unit, error))
            return FAIL_AT(error, "the server sent an invalid %s %u",
                reconciler->world->tables[stream_of(reconciler, *unit)->table].desc.name, unit->id);
    if (reconciler->needs_replay)
        lull_sleepers(reconciler);
    return true;
}
