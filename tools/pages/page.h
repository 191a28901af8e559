/* A page's data as it is gathered, kept to a size that opens quickly. page.js describes it. */
#pragma once

#include "server/pages/world_frame.h"
#include "tools/inspect/witness.h"

enum { MAX_PAGE_MOMENTS = 10000, MAX_PAGE_MEGABYTES = 12 };

typedef struct {
    json_t* data; /* all but the moments */
    Bytes moments; /* as JSON, with commas between */
    uint32_t moment_count, last_tick;
    uint32_t widest_stride, most_left_out;
    double usual_bytes; /* of a recent moment */
    bool is_cut_short;
    FrameWriter writers[2];
} WebPage;

/* The second side may be NULL. */
void page_init(WebPage* page, const Witness* first, const Witness* second);
void page_free(WebPage* page);

/* For the reader, on the page and on standard error. */
__attribute__((format(printf, 2, 3))) void page_note(WebPage* page, const char* format, ...);

/* Of a side, for the next moment. */
json_t* page_frame(WebPage* page, int side, const Still* still);

/* Takes the moment, and gives it its tick. */
void page_add_moment(WebPage* page, uint32_t tick, json_t* moment);

/* How many of the ticks that are left to go on by, so that the last of them still fits. It is 0 if none is left, or
 * the page is full. */
uint32_t page_stride(WebPage* page, uint32_t ticks_left);

/* Notes what had to be left out. */
void page_finish(WebPage* page);

/* Within the range that the engine allows, whatever the file says. */
uint32_t tick_rate_of(const Witness* witness);
