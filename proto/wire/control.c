#include "proto/wire/control.h"

#include "box2d/base/error.h"
#include "box2d/base/memory.h"

#include <msgpack.h>
#include <string.h>

/* A string if it has a capacity, and otherwise a uint64_t. */
typedef struct {
    size_t offset, capacity;
} Part;

#define NUMBER(member)                                                                                                 \
    {                                                                                                                  \
        offsetof(Control, member), 0                                                                                   \
    }
#define TEXT(member)                                                                                                   \
    {                                                                                                                  \
        offsetof(Control, member), sizeof(((Control*)0)->member)                                                       \
    }

static const struct {
    uint32_t count;
    Part parts[5];
} FORMS[] = {
    [CONTROL_JOIN] = { 5,
        { NUMBER(join.simulation_version), TEXT(join.game), NUMBER(join.game_version), NUMBER(join.tables_hash),
            TEXT(join.match) } },
    [CONTROL_WELCOME] = { 4,
        { NUMBER(welcome.epoch), NUMBER(welcome.player), NUMBER(welcome.tick), NUMBER(welcome.tick_rate) } },
    [CONTROL_FAREWELL] = { 2, { NUMBER(farewell.code), TEXT(farewell.reason) } },
    [CONTROL_RESYNC] = { 1, { NUMBER(resync.epoch) } },
};

void control_send(Connection* connection, const Control* control)
{
    msgpack_sbuffer buffer;
    msgpack_packer packer;
    msgpack_sbuffer_init(&buffer);
    msgpack_packer_init(&packer, &buffer, msgpack_sbuffer_write);
    msgpack_pack_array(&packer, 1 + FORMS[control->type].count);
    msgpack_pack_uint32(&packer, control->type);
    for (uint32_t i = 0; i < FORMS[control->type].count; i++) {
        Part part = FORMS[control->type].parts[i];
        const void* value = (const char*)control + part.offset;
        if (part.capacity)
            msgpack_pack_str_with_body(&packer, value, strlen(value));
        else
            msgpack_pack_uint64(&packer, *(const uint64_t*)value);
    }
    connection_send(connection, CHANNEL_CONTROL, buffer.data, buffer.size);
    msgpack_sbuffer_destroy(&buffer);
}

/* msgpack-c allocates for an array or map by its declared length, so it is only ever shown what is neither. */
static bool starts_container(uint8_t byte)
{
    return (byte >= 0x80 && byte <= 0x9F) || (byte >= 0xDC && byte <= 0xDF);
}

static bool read_part(const char* message, size_t size, size_t* at, void* value, size_t capacity)
{
    if (*at >= size || starts_container((uint8_t)message[*at]))
        return false;
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    const msgpack_object* object = &unpacked.data;
    bool is_good = msgpack_unpack_next(&unpacked, message, size, at) == MSGPACK_UNPACK_SUCCESS
        && object->type == (capacity ? MSGPACK_OBJECT_STR : MSGPACK_OBJECT_POSITIVE_INTEGER);
    if (is_good && capacity) {
        is_good = object->via.str.size < capacity && !memchr(object->via.str.ptr, 0, object->via.str.size);
        memcpy(value, object->via.str.ptr, is_good ? object->via.str.size : 0);
    } else if (is_good) {
        *(uint64_t*)value = object->via.u64;
    }
    msgpack_unpacked_destroy(&unpacked);
    return is_good;
}

bool control_read(const void* message, size_t size, Control* control)
{
    enum { SHORT_ARRAY = 0x90 };
    uint64_t type = 0;
    size_t at = 1;
    memset(control, 0, sizeof *control);
    if (!read_part(message, size, &at, &type, 0) || type < CONTROL_JOIN || type >= COUNT_OF(FORMS)
        || *(const uint8_t*)message != SHORT_ARRAY + 1 + FORMS[type].count)
        return false;
    control->type = (ControlType)type;
    for (const Part* part = FORMS[type].parts; part < FORMS[type].parts + FORMS[type].count; part++)
        if (!read_part(message, size, &at, (char*)control + part->offset, part->capacity))
            return false;
    return at == size;
}

bool match_name_check(const char* name, rtk_error* error)
{
    char copy[MAX_MATCH_NAME_BYTES + 1] = "";
    size_t length = strlen(name);
    memcpy(copy, name, MIN(length, sizeof copy - 1));
    return (length > 0 && length < sizeof copy && text_make_printable(copy))
        || FAIL(error, RTK_ERROR_ARGUMENT, "a match's name is 1 to %d bytes of printable UTF-8", MAX_MATCH_NAME_BYTES);
}
