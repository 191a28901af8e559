/* The dashboard's page, and the calls that exist for its sake. */
#include "server/admin/admin.h"
#include "server/admin/cameras.h"
#include "server/admin/history.h"
#include "server/pages/embed.h"
#include "server/pages/template.h"

EMBED_TEXT(DASHBOARD_HTML, "server/dashboard/dashboard.html");
EMBED_TEXT(DASHBOARD_CSS, "server/dashboard/dashboard.css");
EMBED_TEXT(API_JS, "server/dashboard/api.js");
EMBED_TEXT(UNITS_JS, "server/dashboard/units.js");
EMBED_TEXT(CHART_JS, "server/dashboard/chart.js");
EMBED_TEXT(OVERVIEW_JS, "server/dashboard/overview.js");
EMBED_TEXT(INCIDENTS_JS, "server/dashboard/incidents.js");
EMBED_TEXT(MATCH_LIST_JS, "server/dashboard/match_list.js");
EMBED_TEXT(PLAYBACK_JS, "server/dashboard/playback.js");
EMBED_TEXT(MATCH_PANEL_JS, "server/dashboard/match_panel.js");
EMBED_TEXT(DASHBOARD_JS, "server/dashboard/dashboard.js");

struct Dashboard {
    History history;
    Cameras cameras;
};

Dashboard* dashboard_open(Supervisor* supervisor)
{
    Dashboard* dashboard = NEW(Dashboard);
    history_start(&dashboard->history, supervisor);
    cameras_init(&dashboard->cameras, supervisor);
    return dashboard;
}

void dashboard_close(Dashboard* dashboard)
{
    cameras_free(&dashboard->cameras);
    memory_free(dashboard);
}

void answer_with_dashboard(Call* call)
{
    const char* const scripts[] = { API_JS, UNITS_JS, CHART_JS, OVERVIEW_JS, INCIDENTS_JS, MATCH_LIST_JS, PLAYBACK_JS,
        MATCH_PANEL_JS, DASHBOARD_JS };
    char* text = NULL;
    size_t size = 0;
    FILE* page = open_memstream(&text, &size);
    const char* rest = template_begin_style(page, DASHBOARD_HTML);
    (void)fputs(DASHBOARD_CSS, page);
    rest = template_begin_script(page, rest);
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        (void)fputs(scripts[i], page);
    (void)fputs(rest, page);
    (void)fclose(page);
    call_answer_text(call, 200, "text/html; charset=utf-8", text, size);
    free(text);
}

void answer_with_history(Call* call)
{
    call_answer(call, 200, json_of_history(&call->dashboard->history));
}

void answer_with_frames(Call* call)
{
    const Listing* listing = call_find_match(call);
    if (listing)
        cameras_show(&call->dashboard->cameras, listing->key, call, call_query_number(call, "after"));
}
