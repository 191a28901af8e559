#include "box2d/world/world.h"

#include "box2d/state/layout.h"
#include "box2d/step/stepper.h"

#include <math.h>

enum { MAX_HISTORY_TICKS = 4096 };

rtk_world_desc rtk_world_defaults(void)
{
    return (rtk_world_desc) { .gravity = { 0, -10 },
        .tick_rate = 60,
        .substeps = 4,
        .sleeping = true,
        .history_ticks = 64,
        .rewind_ticks = 30,
        .contact_stiffness = 30,
        .contact_damping = 10,
        .contact_speed = 3,
        .bounce_speed = 1,
        .hit_speed = 1,
        .max_speed = 400,
        .lower_bound = { -1e5f, -1e5f },
        .upper_bound = { 1e5f, 1e5f } };
}

static bool settings_from(const rtk_world_desc* desc, Settings* settings, rtk_error* error)
{
    *settings = (Settings) { .tick_rate = desc->tick_rate,
        .substeps = desc->substeps,
        .gravity = desc->gravity,
        .contact_stiffness = desc->contact_stiffness,
        .contact_damping = desc->contact_damping,
        .contact_speed = desc->contact_speed,
        .bounce_speed = desc->bounce_speed,
        .hit_speed = desc->hit_speed,
        .max_speed = desc->max_speed,
        .bounds = { desc->lower_bound, desc->upper_bound },
        .rewind_ticks = desc->rewind_ticks,
        .sleeping = desc->sleeping };
    return layout_check_record(&WORLD_TABLES[SETTINGS].layout, settings, error)
        && ((desc->lower_bound.x < desc->upper_bound.x && desc->lower_bound.y < desc->upper_bound.y)
            || FAIL(error, RTK_ERROR_ARGUMENT, "the lower bound must be below and left of the upper bound"));
}

rtk_world* world_create(const rtk_world_desc* desc, const TableDesc* more_tables, uint32_t more_count, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    rtk_world_desc wanted = desc ? *desc : rtk_world_defaults();
    Settings settings;
    if (!settings_from(&wanted, &settings, error))
        return NULL;
    if (wanted.history_ticks > MAX_HISTORY_TICKS) {
        error_set(error, RTK_ERROR_LIMIT, "history_ticks is %u, and the limit is %d", wanted.history_ticks,
            MAX_HISTORY_TICKS);
        return NULL;
    }
    const Kernels* kernels = kernels_from_environment(error);
    if (!kernels)
        return NULL;

    TableDesc tables[MAX_TABLES];
    for (uint32_t i = 0; i < WORLD_TABLE_COUNT + more_count; i++)
        tables[i] = i < WORLD_TABLE_COUNT ? WORLD_TABLES[i] : more_tables[i - WORLD_TABLE_COUNT];
    rtk_world* world = NEW(rtk_world);
    store_init(&world->store, tables, WORLD_TABLE_COUNT + more_count);
    ring_init(&world->ring, &world->store, wanted.history_ticks, kernels->hash);
    world->tables = world->store.tables;
    world->settings = memcpy(table_edit(&world->tables[SETTINGS], 0), &settings, sizeof settings);
    world->glue = glue_world_create();
    world->stepper = stepper_create(kernels, world->ring.capacity);
    return world;
}

rtk_world* rtk_world_create(const rtk_world_desc* desc, rtk_error* error)
{
    return world_create(desc, NULL, 0, error);
}

void world_start_at(rtk_world* world, uint32_t tick)
{
    Settings* settings = table_edit(&world->tables[SETTINGS], 0);
    settings->tick = settings->start_tick = tick;
}

bool world_may_change(rtk_world* world)
{
    return world
        && (!world->is_locked
            || FAIL(world_failure(world), RTK_ERROR_STATE, "a contact hook or a pen may not change the world"));
}

static bool is_callers_own(rtk_world* world)
{
    return world_may_change(world)
        && (!world->is_in_match
            || FAIL(world_failure(world), RTK_ERROR_STATE,
                "only the match may step, save, restore, load or destroy its world"));
}

void rtk_world_destroy(rtk_world* world)
{
    if (!is_callers_own(world))
        return;
    precedents_free(world);
    stepper_destroy(world->stepper);
    caches_free(world);
    ring_free(&world->ring);
    store_free(&world->store);
    memory_free(world);
}

bool rtk_world_step(rtk_world* world)
{
    if (!is_callers_own(world))
        return false;
    if (world->settings->tick == MAX_TICK)
        return FAIL(world_failure(world), RTK_ERROR_LIMIT, "the world has reached its last tick, %d", MAX_TICK);
    world_step(world);
    return true;
}

uint64_t rtk_world_save(rtk_world* world)
{
    return is_callers_own(world) ? world_save(world) : 0;
}

bool rtk_world_restore(rtk_world* world, uint32_t tick)
{
    return is_callers_own(world) && world_restore(world, tick);
}

bool rtk_world_load(rtk_world* world, const void* snapshot, size_t size)
{
    return is_callers_own(world) && world_load(world, snapshot, size);
}

const rtk_error* rtk_world_error(const rtk_world* world)
{
    static const rtk_error no_world = { RTK_ERROR_ARGUMENT, "the world is NULL" };
    return world ? &world->error : &no_world;
}

uint32_t rtk_world_tick(const rtk_world* world)
{
    return world ? world->settings->tick : 0;
}

rtk_world_desc rtk_world_describe(const rtk_world* world)
{
    if (!world)
        return (rtk_world_desc) { 0 };
    const Settings* settings = world->settings;
    return (rtk_world_desc) { .gravity = settings->gravity,
        .tick_rate = settings->tick_rate,
        .substeps = settings->substeps,
        .sleeping = settings->sleeping,
        .history_ticks = world->ring.capacity - 1,
        .rewind_ticks = settings->rewind_ticks,
        .contact_stiffness = settings->contact_stiffness,
        .contact_damping = settings->contact_damping,
        .contact_speed = settings->contact_speed,
        .bounce_speed = settings->bounce_speed,
        .hit_speed = settings->hit_speed,
        .max_speed = settings->max_speed,
        .lower_bound = settings->bounds.lower,
        .upper_bound = settings->bounds.upper };
}

void world_put_settings(rtk_world* world, Settings settings)
{
    const Settings* old = world->settings;
    bool wakes = !vec_is_zero(vec_sub(settings.gravity, old->gravity)) || (old->sleeping && !settings.sleeping);
    settings.tick = old->tick;
    settings.tick_rate = old->tick_rate;
    settings.births = old->births;
    settings.rewind_ticks = old->rewind_ticks;
    settings.start_tick = old->start_tick;
    table_write(&world->tables[SETTINGS], 0, &settings);
    if (wakes)
        FOR_EACH_LIVE (id, &world->tables[BODIES])
            body_wake(world, body_cache(world, id));
}

bool rtk_world_change(rtk_world* world, const rtk_world_desc* desc)
{
    STANDARD_FLOAT_MODE;
    Settings settings;
    rtk_error error;
    if (!world_may_change(world) || !world_accepts_pointer(world, "the description", desc))
        return false;
    if (desc->tick_rate != world->settings->tick_rate || desc->history_ticks != world->ring.capacity - 1)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "tick_rate and history_ticks cannot change");
    if (desc->rewind_ticks != world->settings->rewind_ticks)
        return FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "rewind_ticks cannot change");
    if (!settings_from(desc, &settings, &error))
        return world_refuse(world, &error);
    world_put_settings(world, settings);
    return true;
}

bool rtk_world_set_gravity(rtk_world* world, rtk_vec2 gravity)
{
    rtk_world_desc desc = rtk_world_describe(world);
    desc.gravity = gravity;
    return rtk_world_change(world, &desc);
}

bool rtk_world_set_contact_hook(rtk_world* world, rtk_contact_hook* hook, void* context)
{
    if (!is_callers_own(world))
        return false;
    world->hook = hook;
    world->hook_context = context;
    return true;
}

bool rtk_world_set_threads(rtk_world* world, const rtk_threads* threads)
{
    if (!is_callers_own(world))
        return false;
    if (threads && (!threads->run || threads->count < 1 || threads->count > RTK_MAX_THREADS))
        return FAIL(
            world_failure(world), RTK_ERROR_ARGUMENT, "threads need `run`, and a count from 1 to %d", RTK_MAX_THREADS);
    world->threads = threads ? *threads : (rtk_threads) { 0 };
    world->ring.threads = NULL;
    return true;
}

const rtk_event* rtk_world_events(const rtk_world* world, uint32_t* count)
{
    const Page* events = world ? table_page(&world->tables[EVENTS], 0) : NULL;
    if (count)
        *count = events ? events->count : 0;
    return events ? (const rtk_event*)events->records : NULL;
}

bool world_holds(rtk_world* world, uint32_t table, uint32_t id, uint32_t generation)
{
    if (!world)
        return false;
    if (table_holds(&world->tables[table], id, generation))
        return true;
    const char* kind = world->tables[table].desc.name;
    if (generation == 0)
        return FAIL(world_failure(world), RTK_ERROR_HANDLE, "the %s handle is null", kind);
    return FAIL(world_failure(world), RTK_ERROR_HANDLE, "%s %u of generation %u was destroyed, or never existed", kind,
        id, generation);
}

bool world_accepts(rtk_world* world, uint32_t table, const void* record)
{
    if (layout_check_record(&world->tables[table].desc.layout, record, &world->error))
        return true;
    world->failure_count++;
    return false;
}

bool world_accepts_number(rtk_world* world, const char* name, float value, float limit)
{
    return fabsf(value) <= limit
        || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "%s is %g, but must be from %g to %g", name, (double)value,
            (double)-limit, (double)limit);
}

bool world_accepts_vector(rtk_world* world, const char* name, rtk_vec2 value, float limit)
{
    return (fabsf(value.x) <= limit && fabsf(value.y) <= limit)
        || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "%s is (%g, %g), but each part must be from %g to %g", name,
            (double)value.x, (double)value.y, (double)-limit, (double)limit);
}

bool world_accepts_pointer(rtk_world* world, const char* name, const void* pointer)
{
    return world && (pointer || FAIL(world_failure(world), RTK_ERROR_ARGUMENT, "%s is NULL", name));
}

bool world_has_ids(rtk_world* world, uint32_t table, uint32_t count)
{
    return table_find_free(&world->tables[table], world->range, count - 1) != NO_ID
        || FAIL(world_failure(world), RTK_ERROR_LIMIT, "no %s id is left: a match has %d, and each player %d",
            world->tables[table].desc.name, MAX_IDS / 2, MAX_IDS / 2 / PLAYER_RANGES);
}

uint32_t world_new_id(rtk_world* world, uint32_t table)
{
    uint32_t id = table_find_free(&world->tables[table], world->range, 0);
    return id != NO_ID || world_has_ids(world, table, 1) ? id : NO_ID;
}
