/* The inside of a world, for the files of this folder and the layers above that share its store. */
#pragma once

#include "box2d/base/error.h"
#include "box2d/base/float_mode.h"
#include "box2d/state/ring.h"
#include "box2d/world/caches.h"

#include <string.h>

#define MAX_TICK INT32_MAX
#define SECONDS_TO_SLEEP 0.5f
#define MIN_MASS 0x1p-30f
#define MIN_INERTIA 0x1p-50f

/* Records have no padding, and it is their bytes that must be equal, signs of zeros included. */
#define same_bytes(a, b) (memcmp((const void*)(a), (const void*)(b), sizeof *(a)) == 0)

typedef struct {
    uint32_t owner, other;
} Pair;

typedef struct Stepper Stepper;

struct rtk_world {
    Store store;
    Table* tables; /* the store's */
    const Settings* settings;
    Ring ring;

    GlueWorld* glue;
    IdSet awake_bodies, awake_shapes;
    bool has_woken; /* any body, since a step last asked */
    IdSet unfitted_bodies; /* they have left their guards */
    IdSet moved_shapes; /* their candidates must be found again */
    IdSet resetting_shapes;
    ARRAY(Pair) candidates; /* close but not touching, with at least one awake; in no order */
    ARRAY(Pair) unsettled_pairs; /* contacts that a restore took away */
    IdSet sleep_requests;
    IdSet rewinding_bodies;
    IdSet gears;
    IdSet sensors, effectors, moved_for_sensors;
    ARRAY(IdList) properties_by_owner;
    IdSet seen; /* scratch, for whoever needs each id once */
    Stepper* stepper;

    rtk_contact_hook* hook;
    void* hook_context;
    /* For a world with no past of its own. While it is set, steps remember nothing, and a query of the past takes each
     * live body that rewinds at the pose that this gives, or leaves it out if this returns false. */
    bool (*recall)(void* context, rtk_body body, double tick, Pose* pose);
    void* recall_context;
    rtk_threads threads;
    uint64_t (*clock)(void);
    rtk_profile profile;
    bool is_locked; /* while a caller's function runs inside one of ours */

    uint32_t range; /* where new ids come from */
    bool is_in_match;
    uint32_t failure_count;
    rtk_error error;
};

extern const TableDesc WORLD_TABLES[WORLD_TABLE_COUNT];

/* `more_tables` follow the world's own in the store, and so in every snapshot. */
rtk_world* world_create(
    const rtk_world_desc* desc, const TableDesc* more_tables, uint32_t more_count, rtk_error* error);

/* Sets the tick of a world that has taken no step. Its past begins with its first step. */
void world_start_at(rtk_world* world, uint32_t tick);

/* The calls that the public ones make once they have checked their caller. */
void world_step(rtk_world* world);
uint64_t world_save(rtk_world* world);
bool world_restore(rtk_world* world, uint32_t tick);
bool world_load(rtk_world* world, const void* snapshot, size_t size);

/* Checks the references between the records of a snapshot that snapshot_read accepted. */
bool world_check_references(const Store* store, rtk_error* error);

/* Throws away what the caches know, to show that results do not depend on it. */
void world_disturb_caches(rtk_world* world);

/* A step costs the square of the number of shapes in one place. Returns the id of a body in a heap too large to be
 * meant, or NO_ID. */
uint32_t world_find_heap(rtk_world* world);

/* Caps the solver's width, and returns the width now in use. */
uint32_t world_limit_lanes(rtk_world* world, uint32_t lanes);

/* Where a failed call puts its reason. */
static inline rtk_error* world_failure(rtk_world* world)
{
    world->failure_count++;
    return &world->error;
}

static inline bool world_refuse(rtk_world* world, const rtk_error* error)
{
    *world_failure(world) = *error;
    return false;
}

/* Checks that there is a world, and that it is not locked. */
bool world_may_change(rtk_world* world);

/* Checks a handle, and the world too. */
bool world_holds(rtk_world* world, uint32_t table, uint32_t id, uint32_t generation);

/* Checks a record that a caller described against its field table. */
bool world_accepts(rtk_world* world, uint32_t table, const void* record);

/* Checks one of a caller's numbers. */
bool world_accepts_number(rtk_world* world, const char* name, float value, float limit);
bool world_accepts_vector(rtk_world* world, const char* name, rtk_vec2 value, float limit);
bool world_accepts_pointer(rtk_world* world, const char* name, const void* pointer);

/* The id for a new object, or NO_ID with the error set. */
uint32_t world_new_id(rtk_world* world, uint32_t table);

bool world_has_ids(rtk_world* world, uint32_t table, uint32_t count);

static inline float world_tick_seconds(const rtk_world* world)
{
    return 1 / (float)world->settings->tick_rate;
}

/* These need the id's page to exist. */
static inline BodyCache* body_cache(const rtk_world* world, uint32_t id)
{
    return (BodyCache*)world->tables[BODIES].pages.items[id / PAGE_SLOTS].caches + id % PAGE_SLOTS;
}

static inline ShapeCache* shape_cache(const rtk_world* world, uint32_t id)
{
    return (ShapeCache*)world->tables[SHAPES].pages.items[id / PAGE_SLOTS].caches + id % PAGE_SLOTS;
}

static inline JointCache* joint_cache(const rtk_world* world, uint32_t id)
{
    return (JointCache*)world->tables[JOINTS].pages.items[id / PAGE_SLOTS].caches + id % PAGE_SLOTS;
}

static inline const ShapeOptions* shape_options(const rtk_world* world, uint32_t id)
{
    return table_read(&world->tables[SHAPE_OPTIONS], id);
}

static inline const JointOptions* joint_options(const rtk_world* world, uint32_t id)
{
    return table_read(&world->tables[JOINT_OPTIONS], id);
}

static inline rtk_body handle_of_body(const BodyCache* body)
{
    return (rtk_body) { body->id, body->built.generation };
}

/* Lower is older. */
static inline uint64_t seniority(uint32_t birth, uint32_t id)
{
    return (uint64_t)birth << 32 | id;
}

static inline bool is_older(const BodyCache* a, const BodyCache* b)
{
    return seniority(a->built.birth, a->id) < seniority(b->built.birth, b->id);
}

static inline Motion* edit_motion(rtk_world* world, const BodyCache* body)
{
    return table_edit(&world->tables[MOTIONS], body->id);
}

/* ---- Changes, unchecked. The API and a thin client's mirror of the server are both made of these. ---- */

/* NULL, with the error set, if the handle is bad. */
BodyCache* body_from_handle(rtk_world* world, rtk_body handle);
BodyCache* body_to_change(rtk_world* world, rtk_body handle);

/* All but the ticks, their rate, how many are remembered, and the count of births. */
void world_put_settings(rtk_world* world, Settings settings);

void body_put(rtk_world* world, uint32_t id, const Body* record);
void body_remove(rtk_world* world, uint32_t id);
void body_move(rtk_world* world, BodyCache* body, Pose pose);

/* For a record that differs in type or in being disabled. */
void body_transform(rtk_world* world, BodyCache* body, const Body* record);

/* Wakes all that it fell asleep with, and restarts its wait for sleep. */
void body_wake(rtk_world* world, BodyCache* body);

/* For the next step. It wakes nothing. */
void body_add_force(rtk_world* world, const BodyCache* body, rtk_vec2 force, float torque);

/* From its shapes. */
void body_update_mass(rtk_world* world, BodyCache* body);

/* Whether a joint between the two keeps them from colliding. */
bool bodies_are_jointed_apart(const rtk_world* world, const BodyCache* a, const BodyCache* b);

/* For calls that add many shapes, or none. */
bool world_accepts_shape(rtk_world* world, const rtk_shape_desc* desc);
bool body_has_room(rtk_world* world, const BodyCache* body, uint32_t more);

void shape_put(rtk_world* world, uint32_t id, const Shape* record, const rtk_vec2* points);
void shape_remove(rtk_world* world, uint32_t id);
void shape_reset_contacts(rtk_world* world, uint32_t id);

/* Wakes what it touches, or would. */
void shape_wake_neighbours(rtk_world* world, uint32_t id);

/* Where a shape's points start in its page's list, given the page's shapes. */
uint32_t shape_point_offset(const Shape* page, uint32_t count, uint32_t id);
const rtk_vec2* shape_points(const Store* store, uint32_t id);

rtk_shape_desc shape_desc_of(const Shape* record, const rtk_vec2* points, const ShapeOptions* options);

void joint_put(rtk_world* world, uint32_t id, const Joint* record);
void joint_remove(rtk_world* world, uint32_t id);
