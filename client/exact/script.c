#include "client/exact/script.h"

#include "proto/wire/compress.h"

/* Far more than a server lets pile up. */
enum { MAX_UNREAD_BYTES = 256 << 20 };

void script_init(Script* script, const Schema* schema)
{
    *script = (Script) { .schema = schema };
    tick_input_init(&script->last, schema->rules);
}

void script_free(Script* script)
{
    ARRAY_FREE(script->snapshot);
    ARRAY_FREE(script->entries);
    tick_input_free(&script->last);
}

bool script_begin_epoch(Script* script, const Control* epoch, rtk_error* error)
{
    if (epoch->epoch.snapshot_size == 0 || epoch->epoch.snapshot_size > MAX_SNAPSHOT_BYTES)
        return FAIL(error, RTK_ERROR_FORMAT, "the server announced a snapshot of %llu bytes",
            (unsigned long long)epoch->epoch.snapshot_size);
    script->snapshot.count = script->entries.count = script->read = script->check_tick = 0;
    script->snapshot_size = (uint32_t)epoch->epoch.snapshot_size;
    script->snapshot_tick = script->good_tick = (uint32_t)epoch->epoch.tick;
    script->running_hash = epoch->epoch.running_hash;
    script->has_diverged = false;
    return true;
}

bool script_add(Script* script, Entry entry, rtk_error* error)
{
    if (entry.kind != ENTRY_SLICE) {
        entry_write(&script->entries, entry);
        return script->entries.count < MAX_UNREAD_BYTES
            || FAIL(error, RTK_ERROR_FORMAT, "the server sends ticks, but no snapshot to run them on");
    }
    uint32_t size = MIN(script->snapshot_size - script->snapshot.count, (uint32_t)SLICE_BYTES);
    return decompress(bytes_append(&script->snapshot, NULL, size), size, entry.bytes, entry.size) == size
        || FAIL(error, RTK_ERROR_FORMAT, "a part of the server's snapshot does not decompress");
}

bool script_load(Script* script, rtk_world* world, rtk_error* error)
{
    uint32_t tick_rate = world->settings->tick_rate;
    bool is_loaded = world_load(world, script->snapshot.items, script->snapshot.count);
    ARRAY_FREE(script->snapshot);
    script->snapshot_size = 0;
    memset(script->last.inputs, 0, inputs_size(script->schema->rules));
    script->last.notices.count = 0;
    if (!is_loaded)
        return FAIL(error, RTK_ERROR_FORMAT, "the server's snapshot is invalid: %s", world->error.message);
    return (world->settings->tick == script->snapshot_tick && world->settings->tick_rate == tick_rate)
        || FAIL(error, RTK_ERROR_FORMAT, "the server's snapshot is not the one that it announced");
}

ScriptResult script_next(Script* script)
{
    Entry entry;
    uint32_t end = script->read;
    do {
        if (entry_read(script->entries.items, script->entries.count, &end, &entry) != ENTRY_GOOD) {
            bytes_drop(&script->entries, script->read);
            script->read = 0;
            return SCRIPT_WAITING;
        }
    } while (entry.kind != ENTRY_TICK);
    script->last.notices.count = 0;
    while (entry_read(script->entries.items, end, &script->read, &entry) == ENTRY_GOOD)
        if (!tick_read(entry, script->schema, &script->last))
            return SCRIPT_BAD;
    return SCRIPT_TICK;
}

void script_expect(Script* script, uint32_t confirmed_tick, uint32_t tick, uint32_t running_hash)
{
    uint32_t reached = script->snapshot_size ? script->snapshot_tick : confirmed_tick;
    if (script->check_tick <= reached && tick > reached) {
        script->check_tick = tick;
        script->check_hash = running_hash;
    }
}

void script_check(Script* script, uint32_t tick, uint64_t state_hash)
{
    script->running_hash = running_hash_after(script->running_hash, state_hash);
    script->has_diverged |= tick == script->check_tick && (uint32_t)script->running_hash != script->check_hash;
    script->good_tick = tick == script->check_tick && !script->has_diverged ? tick : script->good_tick;
}
