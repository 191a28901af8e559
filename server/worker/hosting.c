/* A worker's games, and how its matches of them begin and end. */
#include "server/archive/retention.h"
#include "server/daemon/clock.h"
#include "server/daemon/match_settings.h"
#include "server/match/handover.h"
#include "server/scene/file.h"
#include "server/worker/last_words.h"
#include "server/worker/worker.h"

#include <sodium.h>
#include <unistd.h>

/* A backend makes a match before it tells its players. */
enum { FIRST_PLAYER_WAIT_US = 60000000 };

/* The supervisor has put a copy there, since to open a path again would give the code that it had before. */
static const GameFiles* load_module(Worker* worker, const char* hash, rtk_error* error)
{
    uint64_t wanted = strtoull(hash, NULL, 16);
    FOR_EACH (module, worker->modules)
        if ((*module)->module_hash == wanted)
            return *module;
    GameFiles* module = NEW(GameFiles);
    FilePath path = path_in(worker->data_folder.text, MODULES_FOLDER "/%016llx.so", (unsigned long long)wanted);
    module->game_name = path.text;
    bool is_loaded = game_files_open(module, error);
    module->game_name = NULL;
    if (is_loaded)
        return ARRAY_PUSH(worker->modules) = module;
    game_files_close(module);
    memory_free(module);
    return NULL;
}

static bool is_in_use(const Worker* worker, const GameFiles* module)
{
    FOR_EACH (game, worker->games)
        if (game->module == module)
            return true;
    for (const Room* room = worker->server ? worker->server->first_room : NULL; room; room = room->next)
        if (room->config->schema == module->schema)
            return true;
    return false;
}

void unload_unused_modules(Worker* worker)
{
    uint32_t kept = 0;
    FOR_EACH (module, worker->modules) {
        if (is_in_use(worker, *module)) {
            worker->modules.items[kept++] = *module;
        } else {
            game_files_close(*module);
            memory_free(*module);
        }
    }
    worker->modules.count = kept;
}

static void offer(Worker* worker, uint32_t number, const GameFiles* module)
{
    HostedGame* game = &worker->games.items[number];
    ServerConfig* config = &worker->server->offers.items[number];
    game->module = module;
    game->prototype.game = number;
    *config = worker->server->config;
    config->schema = module->schema;
    config->game_hash = module->module_hash;
    config->levels = game->levels;
    config->tag = &game->prototype;
}

static bool load_games(Worker* worker, const json_t* games, rtk_error* error)
{
    ARRAY_RESIZE(worker->games, (uint32_t)json_array_size(games));
    for (uint32_t i = 0; i < worker->games.count; i++) {
        const json_t* game = json_array_get(games, i);
        worker->games.items[i].module = load_module(worker, json_text_at(game, "hash"), error);
        if (!worker->games.items[i].module
            || !levels_open(&worker->games.items[i].levels, json_string_value(json_object_get(game, "scene")),
                json_string_value(json_object_get(game, "levels")), error))
            return false;
    }
    return true;
}

json_t* set_up(Worker* worker, const json_t* order, rtk_error* error)
{
    ServerConfig config = worker_config(worker);
    (void)snprintf(worker->data_folder.text, sizeof worker->data_folder, "%s", json_text_at(order, "data"));
    bytes_from_json(json_object_get(order, "keys"), &worker->keys, sizeof worker->keys);
    worker->max_load = (double)json_whole_at(order, "max_load_percent") / 100;
    config.route = (uint8_t)json_whole_at(order, "route");
    config.max_matches = MAX_CONNECTIONS;
    config.max_connections = (uint32_t)json_whole_at(order, "max_connections");
    bool records = json_is_true(json_object_get(order, "records"));
    beacon_note(ACTIVITY_STARTING, "", NULL, monotonic_us());
    bool is_loaded = settings_from_json(json_object_get(order, "settings"), &config, error)
        && load_games(worker, json_object_get(order, "games"), error);
    beacon_note(ACTIVITY_NONE, NULL, NULL, monotonic_us());
    config.archive = is_loaded && records ? archive_open(worker->data_folder.text, error) : NULL;
    worker->server = is_loaded && (config.archive || !records) ? server_create(&config, error) : NULL;
    if (!worker->server)
        return NULL;
    ARRAY_RESIZE(worker->server->offers, worker->games.count);
    for (uint32_t i = 0; i < worker->games.count; i++)
        offer(worker, i, worker->games.items[i].module);
    return json_object();
}

/* ---- What the supervisor is told ---- */

static json_t* describe(const Room* room)
{
    const rtk_game* game = room->match->rules->game;
    const char* path = room->minutes.file ? archive_path(room->minutes.file) : NULL;
    return json_pack("{s:s, s:s, s:s, s:o, s:I, s:s*}", "match", room->name, "id", match_id_text(&room->label).text,
        "started", match_start_text(&room->label).text, "game", json_of_text(game->name), "version",
        (json_int_t)game->version, "recording", path ? strrchr(path, '/') + 1 : NULL);
}

/* When it starts, and after a reload, since it is by its version that it is found a game to be taken up with. */
static void announce(Worker* worker, const Room* room)
{
    const Hosted* hosted = room->config->tag;
    const rtk_game* game = room->match->rules->game;
    json_object_update_new(hosted->spec,
        json_pack("{s:o, s:I, s:o}", "game", json_of_text(game->name), "version", (json_int_t)game->version, "settings",
            json_of_settings(room->config)));
    worker_tell(worker, "started",
        json_pack("{s:o, s:O, s:i, s:b}", "about", describe(room), "spec", hosted->spec, "place", (int)hosted->game,
            "was_ordered", hosted->was_ordered));
}

/* ---- Specs ---- */

typedef struct {
    ServerConfig config;
    Hosted hosted;
    uint64_t parameters[MAX_RECORD_BYTES / 8];
} Plan;

/* The first of that name, unless another has that version. A NULL name and a negative version mean any. */
static const ServerConfig* find_offer(
    const Worker* worker, const char* name, json_int_t version, bool may_differ, rtk_error* error)
{
    const ServerConfig* first = NULL;
    FOR_EACH (offer, worker->server->offers) {
        const rtk_game* game = offer->schema->rules->game;
        if (name && strcmp(name, game->name) != 0)
            continue;
        if (version == game->version)
            return offer;
        first = first ? first : offer;
    }
    if (first && (version < 0 || may_differ))
        return first;
    error_set(error, RTK_ERROR_ARGUMENT, "the server does not host \"%s\"%s", name ? name : "any game",
        first ? " in that version" : "");
    return NULL;
}

static bool choose_scene(Plan* plan, const json_t* scene, rtk_error* error)
{
    if (json_is_object(scene)) {
        char* text = json_dumps(scene, JSON_COMPACT);
        plan->config.levels.first = plan->hosted.scene = scene_parse(text, strlen(text), error);
        free(text);
        return plan->hosted.scene != NULL;
    }
    FOR_EACH (level, plan->config.levels.named)
        if (json_is_string(scene) && strcmp(level->name, json_string_value(scene)) == 0)
            return (plan->config.levels.first = level->scene) != NULL;
    return !scene
        || FAIL(error, RTK_ERROR_ARGUMENT,
            "it must be a scene, or the name of one of the server's --levels, which has %s",
            levels_names(&plan->config.levels).text);
}

/* A match that is under way has its parameters in its state, and may have been reloaded since its spec was written. */
static bool make_plan(const Worker* worker, const json_t* order, bool is_under_way, Plan* plan, rtk_error* error)
{
    const char* name = NULL;
    json_int_t version = -1;
    json_t *spec = json_object_get(order, "spec"), *scene = NULL, *settings = NULL, *parameters = NULL;
    if (!unpack_strictly(spec, error, "{s?s, s?I, s?o, s?o, s?o}", "game", &name, "version", &version, "scene", &scene,
            "settings", &settings, "parameters", &parameters))
        return false;
    const ServerConfig* offered = find_offer(worker, name, version, is_under_way, error);
    if (!offered)
        return false;
    plan->config = *offered;
    plan->hosted = (Hosted) { ((const Hosted*)offered->tag)->game, .spec = spec,
        .was_ordered = json_is_true(json_object_get(order, "was_ordered")) };
    plan->config.tag = &plan->hosted;
    plan->config.parameters = plan->parameters;
    return (settings_from_json(settings, &plan->config, error) || FAIL_AT(error, "settings"))
        && (is_under_way
            || record_from_json(&offered->schema->rules->game->parameters, parameters, plan->parameters, error)
            || FAIL_AT(error, "parameters"))
        && (choose_scene(plan, scene, error) || FAIL_AT(error, "scene"));
}

static json_t* conclude(const Plan* plan, Room* room)
{
    if (!room)
        scene_close(plan->hosted.scene);
    else if (plan->hosted.was_ordered && room->seats.count == 0)
        room->empty_since_us += FIRST_PLAYER_WAIT_US;
    return room ? json_object() : NULL;
}

/* One that is made again has its id already, which the backend will ask for its result by. */
json_t* create_match(Worker* worker, const json_t* order, rtk_error* error)
{
    Plan plan = { .parameters = { 0 } };
    const char *name = json_text_at(order, "match"), *old_id = json_text_at(order, "id");
    uint8_t id[MATCH_ID_BYTES];
    size_t id_size = 0;
    sodium_hex2bin(id, sizeof id, old_id, strlen(old_id), NULL, &id_size, NULL);
    beacon_note(ACTIVITY_STARTING, name, NULL, monotonic_us());
    bool is_planned = make_plan(worker, order, false, &plan, error);
    plan.config.match_id = id_size == sizeof id ? id : NULL;
    Room* room = is_planned ? server_start_room(worker->server, name, &plan.config, monotonic_us(), error) : NULL;
    beacon_note(ACTIVITY_NONE, NULL, NULL, monotonic_us());
    return conclude(&plan, room);
}

/* The build that wrote a match's last ticks is the one that can replay them. The copies in the folder are our own. */
static void return_to_its_build(Worker* worker, Recording* recording, ServerConfig* config)
{
    const Description* description = recording_description(recording, recording->epochs.count - 1, NULL);
    const GameFiles* module = description ? load_module(worker, fact_of(&description->build, "game_hash"), NULL) : NULL;
    config->schema = module ? module->schema : config->schema;
    config->game_hash = module ? module->module_hash : config->game_hash;
}

static bool move_to_build(Worker* worker, Room* room, const GameFiles* module)
{
    rtk_error why = { RTK_ERROR_STATE, "it is being moved" };
    beacon_note(ACTIVITY_STARTING, room->name, room, monotonic_us());
    bool is_reloaded = !room->is_frozen && room_reload(room, module->schema, module->module_hash, monotonic_us(), &why);
    beacon_note(ACTIVITY_NONE, NULL, NULL, monotonic_us());
    if (is_reloaded)
        announce(worker, room);
    else
        server_log(room->config, "match \"%s\": it stays on the old build: %s", room->name, why.message);
    return is_reloaded;
}

json_t* resume_match(Worker* worker, const json_t* order, rtk_error* error)
{
    const char *name = json_text_at(order, "match"), *file = json_text_at(order, "recording");
    FilePath path = path_in(worker->data_folder.text, "%s", file);
    Plan plan = { .parameters = { 0 } };
    Text bytes = { 0 };
    Recording recording = { 0 };
    Room* room = NULL;
    beacon_note(ACTIVITY_STARTING, name, NULL, monotonic_us());
    bool is_loaded = file_read(path.text, MAX_FILE_BYTES, &bytes, error);
    bool is_read = (is_loaded && recording_read(&recording, (const uint8_t*)bytes.items, bytes.count, error))
        || FAIL_AT(error, "%s", path.text);
    bool is_unborn = is_loaded ? bytes.count == 0 || recording.is_unborn : access(path.text, F_OK) != 0;
    if (is_read && make_plan(worker, order, true, &plan, error)) {
        return_to_its_build(worker, &recording, &plan.config);
        room = server_revive_room(worker->server, name, &plan.config, &recording, file, monotonic_us(), error);
    }
    beacon_note(ACTIVITY_NONE, NULL, NULL, monotonic_us());
    recording_free(&recording);
    ARRAY_FREE(bytes);
    /* Not even its first tick had been written, so to make it again loses nothing. */
    if (is_unborn && json_is_true(json_object_get(order, "is_young"))) {
        unlink(path.text);
        return create_match(worker, order, error);
    }
    const GameFiles* current = worker->games.items[plan.hosted.game].module;
    if (room && room->config->schema != current->schema && json_is_true(json_object_get(order, "follows_reloads")))
        move_to_build(worker, room, current);
    return conclude(&plan, room);
}

json_t* import_match(Worker* worker, const json_t* order, rtk_error* error)
{
    const json_t* parcel = json_object_get(order, "parcel");
    size_t size = json_bytes_size(parcel);
    uint8_t* bytes = memory_allocate(size + 1);
    Plan plan = { .parameters = { 0 } };
    Recording recording = { 0 };
    Room* room = NULL;
    if ((bytes_from_json(parcel, bytes, size) || FAIL(error, RTK_ERROR_FORMAT, "the parcel is not base64"))
        && recording_read(&recording, bytes, size, error) && make_plan(worker, order, true, &plan, error))
        room = server_revive_room(
            worker->server, json_text_at(order, "match"), &plan.config, &recording, NULL, monotonic_us(), error);
    recording_free(&recording);
    memory_free(bytes);
    return conclude(&plan, room);
}

json_t* reload_game(Worker* worker, const json_t* order, rtk_error* error)
{
    uint32_t number = (uint32_t)json_whole_at(order, "game"), reloaded = 0;
    const GameFiles* module = load_module(worker, json_text_at(order, "hash"), error);
    if (!module)
        return NULL;
    offer(worker, number, module);
    json_t* kept = json_array();
    for (Room* room = worker->server->first_room; room; room = room->next) {
        if (((const Hosted*)room->config->tag)->game != number || room->config->schema == module->schema)
            continue;
        if (move_to_build(worker, room, module))
            reloaded++;
        else
            json_array_append_new(kept, json_string(room->name));
    }
    return json_pack("{s:i, s:o}", "reloaded", (int)reloaded, "kept", kept);
}

/* ---- The server's hooks ---- */

void on_match_start(void* context, Room* room)
{
    Hosted* hosted = room->own_config.tag = memcpy(NEW(Hosted), room->config->tag, sizeof(Hosted));
    room->own_config.parameters = room->own_config.match_id = NULL;
    hosted->spec = hosted->spec ? json_copy(hosted->spec) : json_object();
    announce(context, room);
}

void on_match_end(void* context, Room* room, rtk_error_code code, const char* why)
{
    Hosted* hosted = room->config->tag;
    const Rules* rules = room->match->rules;
    uint64_t result[(sizeof(PlainHeader) + MAX_RECORD_BYTES) / 8];
    table_read_at(&room->match->world->tables[RESULT], 0, room->timeline.final_tick, result);
    json_t* about = describe(room);
    json_object_update_new(about,
        json_pack("{s:o, s:b, s:I, s:o}", "outcome", json_of_text(why), "is_finished", room->last_tick != 0, "ticks",
            (json_int_t)room->timeline.final_tick, "result",
            json_with_record(
                json_object(), &rules->game->result, (const uint8_t*)result + sizeof(PlainHeader), false)));
    worker_tell(context, "ended", json_pack("{s:o, s:i}", "about", about, "code", (int)code));
    json_decref(hosted->spec);
    scene_close(hosted->scene);
    memory_free(hosted);
}
