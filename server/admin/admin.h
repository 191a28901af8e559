/* The admin API: HTTP and JSON, behind a bearer token. docs/admin.md lists the calls. */
#pragma once

#include "server/supervisor/supervisor.h"

typedef struct Admin Admin;
typedef struct Dashboard Dashboard;

/* It starts to answer when the supervisor's loop runs. */
Admin* admin_open(Supervisor* supervisor, rtk_error* error);

/* Of its options, what can be checked without making anything. */
bool admin_check(const DaemonSettings* settings, rtk_error* error);

/* After that loop has ended. It may be NULL. */
void admin_close(Admin* admin);

const char* admin_url(const Admin* admin);

/* ---- For the routes ---- */

typedef struct {
    Admin* admin;
    Supervisor* supervisor;
    Dashboard* dashboard;
    struct MHD_Connection* connection;
    const struct Route* route;
    char name[256]; /* what stood for the route's star */
    Bytes upload;
    json_t* body; /* an object, which is empty if none was sent */
    json_t* kept; /* for a route's own use while it waits */

    bool has_begun, is_waiting;
    unsigned status;
    struct MHD_Response* response;
} Call;

typedef struct Route {
    const char *method, *path; /* a star stands for one part of the path */
    void (*handle)(Call* call); /* answers the call, now or later */
    bool is_public; /* it needs no token, and so tells nothing */
} Route;

/* A NULL method ends them. */
extern const Route ROUTES[];

/* Each answers a call. The first takes the JSON, and the last two what they are given. */
void call_answer(Call* call, unsigned status, json_t* json);
void call_fail(Call* call, const rtk_error* error);
void call_answer_text(Call* call, unsigned status, const char* type, const void* text, size_t size);
void call_answer_file(Call* call, int descriptor, uint64_t size);

/* An Answer that passes a worker's reply on. */
void call_relay(void* call, json_t* reply);

/* The number that the query gives that name, or -1. */
json_int_t call_query_number(const Call* call, const char* name);

void answer_with_metrics(Call* call);
void list_files(Call* call);
void send_file(Call* call);
void move_match(Call* call);
void import_match_from_call(Call* call);
void answer_with_dashboard(Call* call);
void answer_with_history(Call* call);
void answer_with_frames(Call* call);

/* What those three keep between calls. To close it answers any that still wait. */
Dashboard* dashboard_open(Supervisor* supervisor);
void dashboard_close(Dashboard* dashboard);

/* The running match that the path names. If there is none, it answers the call and returns NULL. */
Listing* call_find_match(Call* call);

/* Has a worker make the match that the order names, and answers with what it is. It takes the order. */
void call_start_match(Call* call, json_t* order);
