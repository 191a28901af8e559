#include "tools/pages/page.h"

#include "tools/inspect/values.h"

#include <math.h>
#include <stdlib.h>

uint32_t tick_rate_of(const Witness* witness)
{
    const Description* description = witness->is_log ? NULL : witness->recording.epochs.items[0].description;
    unsigned long rate = description ? strtoul(fact_of(&description->settings, "tick_rate"), NULL, 10) : 0;
    return rate ? (uint32_t)CLAMP(rate, RTK_MIN_TICK_RATE, RTK_MAX_TICK_RATE) : rtk_world_defaults().tick_rate;
}

static json_t* json_of_side(const Witness* witness)
{
    return json_pack("{s:s, s:b, s:I, s:I, s:o, s:o}", "name", witness->name, "is_view", witness->is_view, "first_tick",
        (json_int_t)witness_first_tick(witness), "last_tick", (json_int_t)witness_last_tick(witness), "about",
        json_of_facts(&witness->about), "build", json_of_facts(&witness->build));
}

void page_init(WebPage* page, const Witness* first, const Witness* second)
{
    *page = (WebPage) { .data = json_pack("{s:[o, o*], s:i, s:[]}", "sides", json_of_side(first),
                            second ? json_of_side(second) : NULL, "tick_rate",
                            (int)tick_rate_of(first->is_log && second ? second : first), "notes") };
}

void page_free(WebPage* page)
{
    json_decref(page->data);
    ARRAY_FREE(page->moments);
    frame_writer_free(&page->writers[0]);
    frame_writer_free(&page->writers[1]);
}

void page_note(WebPage* page, const char* format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    json_array_append_new(json_object_get(page->data, "notes"), json_string(text));
    (void)fprintf(stderr, "%s\n", text);
}

json_t* page_frame(WebPage* page, int side, const Still* still)
{
    json_t* frame = frame_writer_next(&page->writers[side], still);
    page->most_left_out = MAX(page->most_left_out, page->writers[side].shown.left_out);
    return frame;
}

static int append_text(const char* text, size_t size, void* bytes)
{
    bytes_append(bytes, text, size);
    return 0;
}

void page_add_moment(WebPage* page, uint32_t tick, json_t* moment)
{
    uint32_t start = page->moments.count;
    if (page->moment_count > 0)
        ARRAY_PUSH(page->moments) = ',';
    json_object_set_new(moment, "tick", json_integer(tick));
    (void)json_dump_callback(moment, append_text, &page->moments, FRAME_JSON_FLAGS);
    json_decref(moment);
    /* The first holds every shape, and so says little of those to come. */
    if (page->moment_count > 0)
        page->usual_bytes += (page->moments.count - start - page->usual_bytes) / MIN(page->moment_count, 16U);
    page->moment_count++;
    page->last_tick = tick;
}

uint32_t page_stride(WebPage* page, uint32_t ticks_left)
{
    double bytes_left = MAX_PAGE_MEGABYTES * 1e6 - page->moments.count;
    /* The last moment may overshoot, and is still worth having. */
    page->is_cut_short |= ticks_left > 0 && (bytes_left < -1e6 || page->moment_count >= MAX_PAGE_MOMENTS);
    if (ticks_left == 0 || page->is_cut_short)
        return 0;
    double affordable = fmin(MAX_PAGE_MOMENTS - page->moment_count, bytes_left / fmax(page->usual_bytes, 1));
    uint32_t stride = (uint32_t)ceil(ticks_left / fmax(floor(affordable), 1));
    page->widest_stride = MAX(page->widest_stride, stride);
    return stride;
}

void page_finish(WebPage* page)
{
    if (page->widest_stride > 1)
        page_note(page,
            "A page holds up to %d frames and about %d MB, so as few as one tick in %u is shown. "
            "To see a shorter stretch more fully, give retick replay --from and --to.",
            MAX_PAGE_MOMENTS, MAX_PAGE_MEGABYTES, page->widest_stride);
    if (page->is_cut_short)
        page_note(page, "The page is full at tick %u, and ends there.", page->last_tick);
    if (page->most_left_out > 0)
        page_note(page,
            "Up to %u bodies, shapes and joints are not drawn: they have no finite place or form, or are past the "
            "limit of %d bodies and %d shapes and joints.",
            page->most_left_out, MAX_SKETCHED_BODIES, MAX_SKETCHED_PARTS);
}
