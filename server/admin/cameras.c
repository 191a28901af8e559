#include "server/admin/cameras.h"

#include "server/daemon/clock.h"
#include "server/pages/world_frame.h"

#include <sodium.h>

enum {
    MAX_CAMERAS = 16,
    KEPT_FRAMES = 16, /* for a viewer that is slower than the camera */
    LOOK_INTERVAL_MS = 5,
    UNWATCHED_LIMIT_US = 5000000,
    LEAST_INTERVAL_US = 50000,
    /* All cameras together ask the workers for 10 MB a second at most, and take a quarter of a core here. */
    GLIMPSE_BYTES_PER_US = 10,
    INTERVAL_PER_COST = 4,
};

typedef struct {
    Call* call;
    json_int_t cursor;
} Viewer;

/* One frame in the making. It and the camera's writer are the thread's until that is done. */
typedef struct {
    Bytes glimpse;
    uint32_t tick;
    bool needs_whole;
    char *change, *whole;
    uint64_t cost_us;
    rtk_error error;
} Shot;

struct Camera {
    Cameras* owner;
    MatchKey match;
    ARRAY(Viewer) viewers; /* who wait */
    uint64_t shot_us, developed_us; /* when its last frame was begun and finished */
    uint64_t interval_us;
    bool is_busy; /* with a shot, which has at least one viewer */
    WorkerProcess* worker; /* that was asked for it */
    uv_work_t work;
    Shot shot;
    FrameWriter writer;
    json_int_t first_cursor, cursor; /* of the empty world that it began with, and of its latest frame */
    char* changes[KEPT_FRAMES]; /* circular, by cursor */
};

/* ---- On the thread ---- */

/* A header is read as a file holds it. Moves `at` past the draft. */
static Description* read_header(const Bytes* glimpse, uint32_t* at, rtk_error* error)
{
    Block block;
    Bytes sealed = { 0 };
    Sealer sealer = { 0 };
    if (drafts_sound_size(glimpse->items, glimpse->count) > 0 && draft_next(glimpse, at, &block))
        seal_drafts(&sealer, &(Bytes) { glimpse->items, *at, *at }, &sealed);
    bool is_framed = (sealed.count > 0 && block_read(sealed.items, sealed.count, &(size_t) { 0 }, &block) == BLOCK_GOOD)
        || FAIL(error, RTK_ERROR_FORMAT, "it has no header");
    Description* description = is_framed ? description_read(block, error) : NULL;
    sealer_free(&sealer);
    ARRAY_FREE(sealed);
    return description;
}

static char* write_frame(FrameWriter* writer, const Still* still)
{
    json_t* frame = frame_writer_next(writer, still);
    json_object_set_new(frame, "tick", json_integer(still->tick));
    if (writer->shown.left_out > 0)
        json_object_set_new(frame, "left_out", json_integer(writer->shown.left_out));
    char* text = json_dumps(frame, FRAME_JSON_FLAGS);
    json_decref(frame);
    return text;
}

static void develop(uv_work_t* work)
{
    Camera* camera = work->data;
    Shot* shot = &camera->shot;
    uint64_t began_us = thread_time_us();
    uint32_t at = 0;
    Still still = { 0 };
    FrameWriter from_nothing = { 0 };
    Description* description = read_header(&shot->glimpse, &at, &shot->error);
    Bytes snapshot = { shot->glimpse.items + at, shot->glimpse.count - at, 0 };
    if (description && still_from_snapshot(&still, description, shot->tick, &snapshot, &shot->error)) {
        shot->change = write_frame(&camera->writer, &still);
        shot->whole = shot->needs_whole ? write_frame(&from_nothing, &still) : NULL;
    }
    frame_writer_free(&from_nothing);
    still_free(&still);
    description_destroy(description);
    shot->cost_us = thread_time_us() - began_us;
}

/* ---- Viewers ---- */

static bool can_follow(const Camera* camera, json_int_t cursor)
{
    return cursor >= MAX(camera->first_cursor, camera->cursor - KEPT_FRAMES) && cursor <= camera->cursor;
}

/* Returns false if there is nothing for it yet. */
static bool answer(const Camera* camera, Viewer viewer, const char* whole)
{
    bool follows = can_follow(camera, viewer.cursor);
    if (follows ? viewer.cursor == camera->cursor : !whole)
        return false;
    char* text = NULL;
    size_t size = 0;
    FILE* to = open_memstream(&text, &size);
    (void)fprintf(to, "{\"cursor\":%lld,\"starts_over\":%s,\"frames\":[%s", camera->cursor,
        follows && viewer.cursor != camera->first_cursor ? "false" : "true", follows ? "" : whole);
    for (json_int_t next = (follows ? viewer.cursor : camera->cursor) + 1; next <= camera->cursor; next++)
        (void)fprintf(to, "%s%s", camera->changes[next % KEPT_FRAMES], next < camera->cursor ? "," : "");
    (void)fputs("]}\n", to);
    (void)fclose(to);
    call_answer_text(viewer.call, 200, "application/json", text, size);
    free(text);
    return true;
}

static void fail_viewers(Camera* camera, const rtk_error* error)
{
    FOR_EACH (viewer, camera->viewers)
        call_fail(viewer->call, error);
    camera->viewers.count = 0;
}

/* ---- A frame's way ---- */

static uint32_t count_watched(const Cameras* cameras)
{
    uint32_t count = 0;
    FOR_EACH (camera, cameras->all)
        count += (*camera)->viewers.count > 0;
    return count;
}

static void on_developed(uv_work_t* work, int status)
{
    (void)status;
    Camera* camera = work->data;
    Shot* shot = &camera->shot;
    camera->interval_us = count_watched(camera->owner)
        * MAX(shot->cost_us * INTERVAL_PER_COST, shot->glimpse.count / GLIMPSE_BYTES_PER_US);
    if (shot->change) {
        char** place = &camera->changes[++camera->cursor % KEPT_FRAMES];
        free(*place);
        *place = shot->change;
    } else {
        error_locate(&shot->error, "the match's state cannot be read");
        shot->error.code = RTK_ERROR_SYSTEM;
        fail_viewers(camera, &shot->error);
    }
    uint32_t kept = 0;
    FOR_EACH (viewer, camera->viewers)
        if (!answer(camera, *viewer, shot->whole))
            camera->viewers.items[kept++] = *viewer;
    camera->viewers.count = kept;
    free(shot->whole);
    ARRAY_FREE(shot->glimpse);
    camera->developed_us = monotonic_us();
    camera->is_busy = false;
}

static void on_glimpse(void* context, json_t* reply)
{
    Camera* camera = context;
    rtk_error error;
    camera->is_busy = reply_is_good(reply, &error);
    if (!camera->is_busy)
        return fail_viewers(camera, &error);
    camera->shot = (Shot) { camera->worker->intercom.attachment, .tick = (uint32_t)json_whole_at(reply, "tick") };
    camera->worker->intercom.attachment = (Bytes) { 0 };
    FOR_EACH (viewer, camera->viewers)
        camera->shot.needs_whole |= !can_follow(camera, viewer->cursor);
    uv_queue_work(&camera->owner->supervisor->loop, &camera->work, develop, on_developed);
}

static void shoot(Camera* camera, uint64_t now_us)
{
    const Listing* listing = ledger_find_any(&camera->owner->supervisor->ledger, camera->match);
    camera->shot_us = now_us;
    camera->is_busy = listing && listing->about;
    if (!camera->is_busy)
        return fail_viewers(camera, &(rtk_error) { RTK_ERROR_HANDLE, "the match has ended" });
    camera->worker = listing->worker;
    pool_ask(camera->worker, json_pack("{s:s, s:s}", "do", "glimpse", "match", json_text_at(listing->about, "match")),
        on_glimpse, camera);
}

/* ---- The cameras ---- */

static void remove_camera(Cameras* cameras, uint32_t place)
{
    Camera* camera = cameras->all.items[place];
    cameras->all.items[place] = cameras->all.items[--cameras->all.count];
    for (size_t i = 0; i < KEPT_FRAMES; i++)
        free(camera->changes[i]);
    frame_writer_free(&camera->writer);
    ARRAY_FREE(camera->viewers);
    memory_free(camera);
}

static uint64_t due_us(const Camera* camera)
{
    return camera->shot_us + MAX(camera->interval_us, (uint64_t)LEAST_INTERVAL_US);
}

static void look(uv_timer_t* timer)
{
    Cameras* cameras = timer->data;
    uint64_t now_us = monotonic_us();
    for (uint32_t place = cameras->all.count; place-- > 0;) {
        Camera* camera = cameras->all.items[place];
        if (camera->is_busy || now_us < due_us(camera))
            continue;
        if (camera->viewers.count > 0)
            shoot(camera, now_us);
        else if (now_us > MAX(due_us(camera), camera->developed_us) + UNWATCHED_LIMIT_US)
            remove_camera(cameras, place);
    }
    if (cameras->all.count == 0)
        uv_timer_stop(timer);
}

/* Someone who goes quickly down the list of matches leaves a camera on each. One that is not yet due stays, or its
 * successor would get round the limit on the rate. */
static bool make_room(Cameras* cameras)
{
    Camera** stalest = NULL;
    FOR_EACH (camera, cameras->all)
        if ((*camera)->viewers.count == 0 && due_us(*camera) <= (stalest ? due_us(*stalest) : monotonic_us()))
            stalest = camera;
    if (stalest)
        remove_camera(cameras, (uint32_t)(stalest - cameras->all.items));
    return stalest != NULL;
}

/* NULL if all are in use. Cursors start at random, so that one from another camera or daemon means nothing. */
static Camera* camera_on(Cameras* cameras, MatchKey match)
{
    FOR_EACH (camera, cameras->all)
        if (memcmp(&(*camera)->match, &match, sizeof match) == 0)
            return *camera;
    if (cameras->all.count == MAX_CAMERAS && !make_room(cameras))
        return NULL;
    Camera* camera = NEW(Camera);
    json_int_t cursor = (json_int_t)randombytes_random() << 16;
    *camera = (Camera) { cameras, match, .work.data = camera, .first_cursor = cursor, .cursor = cursor };
    if (cameras->all.count == 0)
        uv_timer_start(&cameras->timer, look, 0, LOOK_INTERVAL_MS);
    return ARRAY_PUSH(cameras->all) = camera;
}

void cameras_show(Cameras* cameras, MatchKey match, Call* call, json_int_t cursor)
{
    Camera* camera = camera_on(cameras, match);
    if (!camera) {
        rtk_error error;
        error_set(&error, RTK_ERROR_REFUSED, "only %d matches can be watched at once", MAX_CAMERAS);
        return call_fail(call, &error);
    }
    /* A camera's first frame is whole already. */
    Viewer viewer = { call, camera->cursor == camera->first_cursor ? camera->cursor : cursor };
    if (!answer(camera, viewer, NULL))
        ARRAY_PUSH(camera->viewers) = viewer;
}

void cameras_init(Cameras* cameras, Supervisor* supervisor)
{
    *cameras = (Cameras) { .supervisor = supervisor };
    uv_timer_init(&supervisor->loop, &cameras->timer);
    cameras->timer.data = cameras;
}

void cameras_free(Cameras* cameras)
{
    FOR_EACH (camera, cameras->all)
        fail_viewers(*camera, &(rtk_error) { RTK_ERROR_REFUSED, "the daemon has stopped" });
    while (cameras->all.count > 0)
        remove_camera(cameras, 0);
    ARRAY_FREE(cameras->all);
}
