#include "server/daemon/intercom.h"

#include "box2d/base/error.h"

#include <stdlib.h>
#include <string.h>

enum { READ_BYTES = 64 << 10, CONGESTED_BYTES = 4 << 20, KEPT_INBOX_BYTES = 1 << 20 };

static void make_room(uv_handle_t* handle, size_t suggested, uv_buf_t* buffer)
{
    (void)suggested;
    Bytes* inbox = &((Intercom*)handle->data)->inbox;
    ARRAY_RESERVE(*inbox, inbox->count + READ_BYTES);
    *buffer = uv_buf_init((char*)inbox->items + inbox->count, READ_BYTES);
}

static void hear(Intercom* intercom, const uint8_t* line, size_t size)
{
    json_t* message = json_loadb((const char*)line, size, 0, NULL);
    intercom->attachment_size = (uint32_t)json_whole_at(message, "attachment_size");
    if (message && intercom->attachment_size == 0)
        intercom->on_message(intercom->context, message);
    ARRAY_FREE(intercom->attachment);
    json_decref(message);
}

/* Returns how many of the bytes belong to an attachment. */
static uint32_t take_attached(Intercom* intercom, const uint8_t* bytes, uint32_t size)
{
    size = MIN(size, intercom->attachment_size);
    if (size > 0)
        bytes_append(&intercom->attachment, bytes, size);
    intercom->attachment_size -= size;
    return size;
}

static void on_read(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer)
{
    (void)buffer;
    Intercom* intercom = stream->data;
    Bytes* inbox = &intercom->inbox;
    if (size < 0) {
        uv_read_stop(stream);
        ARRAY_FREE(*inbox);
        ARRAY_FREE(intercom->attachment);
        intercom->attachment_size = 0;
        intercom->on_message(intercom->context, NULL);
        return;
    }
    uint32_t start = 0, at = inbox->count;
    inbox->count += (uint32_t)size;
    for (;; start = at) {
        start += take_attached(intercom, inbox->items + start, inbox->count - start);
        at = MAX(at, start);
        const uint8_t* end = memchr(inbox->items + at, '\n', inbox->count - at);
        if (!end)
            break;
        at = (uint32_t)(end - inbox->items) + 1;
        hear(intercom, inbox->items + start, at - start);
    }
    bytes_drop(inbox, start);
    if (inbox->count == 0 && inbox->capacity > KEPT_INBOX_BYTES)
        ARRAY_FREE(*inbox);
}

void intercom_listen(Intercom* intercom, void (*on_message)(void* context, json_t* message), void* context)
{
    intercom->on_message = on_message;
    intercom->context = context;
    intercom->pipe.data = intercom;
    uv_read_start((uv_stream_t*)&intercom->pipe, make_room, on_read);
}

static void on_written(uv_write_t* request, int status)
{
    (void)status;
    free(request->data);
    memory_free(request);
}

/* Takes the bytes, which may be NULL. */
static void send_bytes(Intercom* intercom, void* bytes, size_t size)
{
    uv_write_t* request = NEW(uv_write_t);
    uv_buf_t buffer = { request->data = bytes, size };
    if (!bytes || uv_write(request, (uv_stream_t*)&intercom->pipe, &buffer, 1, on_written) != 0)
        on_written(request, 0);
}

void intercom_send(Intercom* intercom, json_t* message)
{
    char* text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    size_t length = text ? strlen(text) : 0;
    if (text)
        text[length] = '\n';
    send_bytes(intercom, text, length + 1);
}

void intercom_attach(Intercom* intercom, Bytes bytes)
{
    intercom_send(intercom, json_pack("{s:I}", "attachment_size", (json_int_t)bytes.count));
    send_bytes(intercom, bytes.items, bytes.count);
}

bool intercom_is_congested(const Intercom* intercom)
{
    return uv_stream_get_write_queue_size((const uv_stream_t*)&intercom->pipe) > CONGESTED_BYTES;
}

json_t* json_of_error(const rtk_error* error)
{
    return json_pack("{s:o, s:i}", "error", json_of_text(error->message), "code", (int)error->code);
}

bool reply_is_good(const json_t* reply, rtk_error* error)
{
    if (!reply)
        return FAIL(error, RTK_ERROR_REFUSED, "its worker is being restarted; try again");
    return !json_object_get(reply, "error")
        || FAIL(error, (rtk_error_code)json_whole_at(reply, "code"), "%s", json_text_at(reply, "error"));
}
