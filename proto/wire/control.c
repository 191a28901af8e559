#include "proto/wire/control.h"

#include "box2d/base/error.h"
#include "proto/wire/unpack.h"

#include <string.h>

typedef struct {
    msgpack_object_type type; /* of a uint64_t, a string or a Blob; NIL ends a form */
    size_t offset, capacity;
} Part;

#define PART(type, member) MSGPACK_OBJECT_##type, offsetof(Control, member), sizeof(((Control*)0)->member)
#define NUMBER(member) PART(POSITIVE_INTEGER, member)
#define TEXT(member) PART(STR, member)
#define BLOB(member) PART(BIN, member)

static const Part FORMS[][14] = {
    [CONTROL_JOIN] = { { NUMBER(join.simulation_version) }, { TEXT(join.game) }, { NUMBER(join.game_version) },
        { NUMBER(join.tables_hash) }, { TEXT(join.match) }, { NUMBER(join.is_exact) }, { NUMBER(join.spectates) },
        { NUMBER(join.max_kbits) }, { NUMBER(join.game_hash) }, { NUMBER(join.is_resuming) }, { BLOB(join.token) },
        { BLOB(join.claims) } },
    [CONTROL_WELCOME] = { { NUMBER(welcome.player) }, { NUMBER(welcome.tick) }, { NUMBER(welcome.tick_rate) },
        { NUMBER(welcome.send_rate) }, { NUMBER(welcome.late_window_ticks) }, { NUMBER(welcome.reconnect_seconds) },
        { BLOB(welcome.match_id) }, { NUMBER(welcome.started_utc) } },
    [CONTROL_FAREWELL] = { { NUMBER(farewell.code) }, { TEXT(farewell.reason) } },
    [CONTROL_RESYNC] = { { NUMBER(resync.epoch) }, { NUMBER(resync.tick) }, { NUMBER(resync.sequence) },
        { BLOB(resync.hashes) } },
    [CONTROL_COMMAND] = { { NUMBER(command.tick) }, { BLOB(command.words) } },
    [CONTROL_SAY] = { { BLOB(say.message) } },
    [CONTROL_ASK_SEAT] = { { NUMBER(ask_seat.spectates) }, { NUMBER(ask_seat.followed) } },
    [CONTROL_EPOCH] = { { NUMBER(epoch.epoch) }, { NUMBER(epoch.is_new_level) }, { TEXT(epoch.level) },
        { NUMBER(epoch.tick) }, { NUMBER(epoch.snapshot_size) }, { NUMBER(epoch.running_hash) },
        { NUMBER(epoch.first_bad_tick) }, { NUMBER(epoch.kept_tick) }, { NUMBER(epoch.wants_handover) } },
    [CONTROL_HEARD] = { { NUMBER(say.from) }, { BLOB(say.message) } },
    [CONTROL_SEAT] = { { NUMBER(seat.player) }, { TEXT(seat.refusal) } },
    [CONTROL_HANDOVER] = { { NUMBER(handover.total_size) }, { BLOB(handover.bytes) } },
    [CONTROL_MOVED] = { { TEXT(moved.address) } },
    [CONTROL_LOSS] = { { NUMBER(loss.per_mille) } },
};

static uint32_t part_count(const Part* form)
{
    uint32_t count = 0;
    while (form[count].type != MSGPACK_OBJECT_NIL)
        count++;
    return count;
}

void control_write(Bytes* to, const Control* control)
{
    msgpack_packer packer;
    msgpack_packer_init(&packer, to, append_packed_bytes);
    msgpack_pack_array(&packer, 1 + part_count(FORMS[control->type]));
    msgpack_pack_uint32(&packer, control->type);
    for (const Part* part = FORMS[control->type]; part->type != MSGPACK_OBJECT_NIL; part++) {
        const void* value = (const char*)control + part->offset;
        if (part->type == MSGPACK_OBJECT_STR)
            msgpack_pack_str_with_body(&packer, value, strlen(value));
        else if (part->type == MSGPACK_OBJECT_BIN)
            msgpack_pack_bin_with_body(&packer, ((const Blob*)value)->bytes, (size_t)((const Blob*)value)->size);
        else
            msgpack_pack_uint64(&packer, *(const uint64_t*)value);
    }
}

Blob blob_of(const void* bytes, size_t size)
{
    Blob blob = { .size = size };
    if (size > 0)
        memcpy(blob.bytes, bytes, size);
    return blob;
}

static bool take_value(const msgpack_object* object, const Part* part, void* value)
{
    if (object->type != part->type)
        return false;
    if (part->type == MSGPACK_OBJECT_STR) {
        /* msgpack-c gives an empty one no pointer. */
        const char* text = object->via.str.size > 0 ? object->via.str.ptr : "";
        if (object->via.str.size >= part->capacity || memchr(text, 0, object->via.str.size))
            return false;
        memcpy(value, text, object->via.str.size);
    } else if (part->type == MSGPACK_OBJECT_BIN) {
        if (object->via.bin.size > MAX_BLOB_BYTES)
            return false;
        *(Blob*)value = blob_of(object->via.bin.ptr, object->via.bin.size);
    } else {
        *(uint64_t*)value = object->via.u64;
    }
    return true;
}

bool control_read(const void* message, size_t size, Control* control)
{
    Unpacker unpacker = { message, size, 0, false };
    uint32_t count = unpack_count(&unpacker, false);
    msgpack_object type = unpack_scalar(&unpacker);
    memset(control, 0, sizeof *control);
    if (type.type != MSGPACK_OBJECT_POSITIVE_INTEGER || type.via.u64 < CONTROL_JOIN || type.via.u64 >= COUNT_OF(FORMS)
        || count != 1 + part_count(FORMS[type.via.u64]))
        return false;
    control->type = (ControlType)type.via.u64;
    for (const Part* part = FORMS[control->type]; part->type != MSGPACK_OBJECT_NIL; part++) {
        msgpack_object value = unpack_scalar(&unpacker);
        if (!take_value(&value, part, (char*)control + part->offset))
            return false;
    }
    return unpacker.at == size;
}

bool match_name_check(const char* name, rtk_error* error)
{
    char copy[MAX_MATCH_NAME_BYTES + 1] = "";
    size_t length = strlen(name);
    memcpy(copy, name, MIN(length, sizeof copy - 1));
    /* Logs quote it. */
    return (length > 0 && length < sizeof copy && text_make_printable(copy) && !strchr(copy, '"'))
        || FAIL(error, RTK_ERROR_ARGUMENT, "a match's name is 1 to %d bytes of printable UTF-8, with no quotation mark",
            MAX_MATCH_NAME_BYTES);
}
