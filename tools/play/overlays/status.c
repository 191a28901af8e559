#include "tools/play/overlays/status.h"

#include "tools/play/overlays/panel.h"

#include <math.h>

#define CARD_WIDTH 560.0f

enum { GOOD_NOTICE_US = 3000000 };

Headline session_headline(const Session* session)
{
    const char* address = session->options.address;
    bool has_ended = session->error.code == RTK_ENDED;
    const char* const doings[] = { [RTK_CONNECTING] = address ? "Connecting to " : "Starting",
        [RTK_LOADING] = address ? "Loading the level from " : "Loading the level",
        [RTK_PLAYING] = rtk_client_player(session->client) == RTK_NOBODY ? address ? "Watching " : "Watching bots"
            : address                                                    ? "Playing on "
                                                                         : "Playing locally",
        [RTK_RECONNECTING] = address ? "Reconnecting to " : "Reconnecting",
        [RTK_CLOSED] = has_ended ? address ? "The match is over on " : "The match is over"
            : address            ? "Not connected to "
                                 : "Stopped" };
    Headline headline;
    (void)snprintf(headline.text, sizeof headline.text, "%s%s", doings[session->state], address ? address : "");
    return headline;
}

void draw_summary(Stage* stage, const Session* session, float* top)
{
    const Conditions* link = &session->options.link;
    bool is_worse = link->rtt_ms > 0 || link->loss_percent > 0;
    float height = is_worse ? 46 : 28;
    rtk_vec2 at = vec(MARGIN + PADDING, *top + 14);
    draw_panel(stage->canvas, vec(MARGIN, *top), vec(COLUMN_WIDTH, height), 1);
    letter(stage->lettering, at, (Type) { 13, .colour = PAPER }, "%.20s", stage->game->name);
    letter(stage->lettering, vec(MARGIN + COLUMN_WIDTH - PADDING, at.y), (Type) { 11, SLATE, .alignment = ALIGN_RIGHT },
        "%s  ·  %.22s", session->mode == RTK_EXACT ? "exact" : "thin",
        session->options.address ? session->options.address : "hosted here");
    if (is_worse)
        letter(stage->lettering, vec(at.x, at.y + 18), (Type) { 11, .colour = AMBER }, "Adding %g ms and %g%% loss",
            link->rtt_ms, link->loss_percent);
    *top += height + GAP;
}

static void draw_spinner(Stage* stage, rtk_vec2 centre)
{
    for (int dot = -1; dot <= 1; dot++)
        canvas_fill(stage->canvas, figure_disc(vec(centre.x + 14 * (float)dot, centre.y), 3.5f),
            faded(MINT, 0.6f + 0.4f * sinf(6 * stage->seconds - (float)dot)));
}

static void draw_card(Stage* stage, const Session* session)
{
    rtk_vec2 size = stage->canvas->size;
    bool is_closed = session->state == RTK_CLOSED;
    const char* reason = is_closed           ? session->error.message
        : session->state == RTK_RECONNECTING ? "The connection was lost. The server keeps the seat for a while."
                                             : "";
    Type type = { 15, is_closed && session->error.code != RTK_ENDED ? CORAL : SLATE, ALIGN_CENTRE,
        .wrap = CARD_WIDTH - 48 };
    float reason_height = lettering_measure(stage->lettering, type, reason).y, height = 104 + reason_height;
    rtk_vec2 top = vec(size.x / 2, (size.y - height) / 2), foot = vec(top.x, top.y + height - 26);
    canvas_fill(stage->canvas, figure_box(vec(0, 0), size, 0), faded(NIGHT, 0.5f));
    draw_panel(stage->canvas, vec(top.x - CARD_WIDTH / 2, top.y), vec(CARD_WIDTH, height), 1);
    letter(stage->lettering, vec(top.x, top.y + 34), (Type) { 20, PAPER, .alignment = ALIGN_CENTRE }, "%.52s",
        session_headline(session).text);
    letter(stage->lettering, vec(top.x, top.y + 58 + reason_height / 2), type, "%s", reason);
    if (!is_closed)
        draw_spinner(stage, foot);
    else
        letter(stage->lettering, foot, (Type) { 12, SLATE, .alignment = ALIGN_CENTRE },
            "%sEnter starts again, and Esc quits.",
            session->error.code == RTK_ERROR_VERSION ? "It goes on when the module is rebuilt. " : "");
}

/* Bad news stays until the next build. */
static void draw_notice(Stage* stage, const Session* session)
{
    bool is_good = session->notice.code == RTK_OK;
    if (session->notice_us == 0 || (is_good && session->now_us > session->notice_us + GOOD_NOTICE_US))
        return;
    Type type = { 14, is_good ? MINT : CORAL, ALIGN_CENTRE, .wrap = CARD_WIDTH };
    rtk_vec2 size = vec_add(lettering_measure(stage->lettering, type, session->notice.message), vec(32, 20));
    rtk_vec2 centre = vec(stage->canvas->size.x / 2, 110 + size.y / 2);
    draw_panel(stage->canvas, vec_add_scaled(centre, size, -0.5f), size, 1);
    letter(stage->lettering, centre, type, "%s", session->notice.message);
}

void draw_status(Stage* stage, const Session* session)
{
    if (session->state != RTK_PLAYING)
        draw_card(stage, session);
    draw_notice(stage, session);
}
