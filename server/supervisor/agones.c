#include "server/supervisor/agones.h"

#include "box2d/base/error.h"
#include "server/daemon/clock.h"
#include "server/supervisor/bookings.h"
#include "server/supervisor/sidecar.h"
#include "server/supervisor/supervisor.h"

#include <unistd.h>

enum {
    SECOND_US = 1000000,
    VISITS_PER_HEALTH_PERIOD = 5,
    /* The sidecar answers at once, and the state follows later. To ask twice could undo an allocation in between. */
    STATE_LAG_US = 10 * SECOND_US,
    /* A load that wavers about the limit must not write to the cluster with each report. */
    STAYS_FULL_US = 5 * SECOND_US,
    COMPLAINT_INTERVAL_US = 60 * SECOND_US,
    SHUTDOWN_ATTEMPTS = 3,
    SHUTDOWN_WAIT_US = 200000,
};

struct Agones {
    Supervisor* supervisor;

    /* libuv's threads may all be waiting on moves, and health pings cannot queue behind those. */
    uv_thread_t thread;
    Visit visit;
    bool is_visiting;
    atomic_bool is_back;
    uint64_t visited_us, complained_us;
    bool has_met, is_failing;

    GameServer known; /* as last read, with what we have changed since */
    bool is_known_fresh;
    int32_t most_rooms;
    AddressText address;

    Bookings bookings;
    uint64_t looked_us, full_until_us, used_us;
    bool has_idled;

    AgonesState asked_in_state;
    uint64_t asked_until_us;
};

Agones* agones_open(Supervisor* supervisor)
{
    if (!supervisor->settings->has_agones)
        return NULL;
    Agones* agones = NEW(Agones);
    agones->supervisor = supervisor;
    return agones;
}

/* ---- What to tell it ---- */

/* That is the worker which would be given the next match. */
static const WorkerProcess* least_loaded_ready_worker(const Pool* pool)
{
    const WorkerProcess* least = NULL;
    FOR_EACH (worker, pool->workers)
        least = worker->is_ready && (!least || worker->load < least->load) ? worker : least;
    return least;
}

static void follow_the_daemon(Agones* agones, uint64_t now_us)
{
    const Supervisor* supervisor = agones->supervisor;
    FOR_EACH (listing, supervisor->ledger.listings)
        if ((*listing)->started_us > agones->looked_us)
            bookings_note_match(&agones->bookings, now_us);
    agones->looked_us = now_us;
    bookings_expire(&agones->bookings, now_us);
    const WorkerProcess* next = least_loaded_ready_worker(&supervisor->pool);
    if (supervisor->phase == PHASE_SERVING && (!next || next->is_full))
        agones->full_until_us = now_us + STAYS_FULL_US;
}

static bool is_in_use(const Agones* agones)
{
    return ledger_running_count(&agones->supervisor->ledger) + agones->bookings.held.count > 0;
}

/* To take no more, it brings the capacity down to the count. That comes first, or a room would be on offer between
 * the two changes. */
static void plan_counter(const Agones* agones, uint64_t now_us, Errand* errand)
{
    bool is_serving = agones->supervisor->phase == PHASE_SERVING;
    uint32_t running = ledger_running_count(&agones->supervisor->ledger);
    int32_t rooms = (int32_t)(is_serving ? bookings_count(&agones->bookings, running) : running);
    errand->capacity = is_serving && now_us >= agones->full_until_us ? MAX(agones->most_rooms, rooms) : rooms;
    errand->sets_capacity = errand->capacity != agones->known.capacity;
    errand->rooms_change = errand->sets_capacity ? 0 : rooms - agones->known.rooms;
}

/* A Fleet that scales down deletes Ready servers and spares Allocated ones. */
static const char* plan_state(const Agones* agones, uint64_t now_us)
{
    AgonesState state = agones->known.state;
    bool is_serving = agones->supervisor->phase == PHASE_SERVING;
    if (state == agones->asked_in_state && now_us < agones->asked_until_us)
        return NULL;
    if (state == AGONES_READY && is_in_use(agones))
        return "/allocate";
    if (is_serving && (state == AGONES_STARTING || (agones->has_idled && !is_in_use(agones))))
        return "/ready";
    return NULL;
}

static Errand plan_errand(const Agones* agones, uint64_t now_us)
{
    const Supervisor* supervisor = agones->supervisor;
    bool needs_workers = supervisor->phase == PHASE_SERVING || supervisor->phase == PHASE_DRAINING;
    Errand errand = { .is_healthy = !needs_workers || least_loaded_ready_worker(&supervisor->pool) };
    if (!agones->is_known_fresh || supervisor->phase == PHASE_STARTING)
        return errand;
    if (agones->known.has_rooms)
        plan_counter(agones, now_us, &errand);
    errand.state_path = plan_state(agones, now_us);
    return errand;
}

/* ---- What it said ---- */

static void log_outcome(Agones* agones, uint64_t now_us)
{
    Log* log = &agones->supervisor->log;
    const Visit* visit = &agones->visit;
    bool has_failed = visit->error.code != RTK_OK;
    if (has_failed && (!agones->is_failing || now_us - agones->complained_us > COMPLAINT_INTERVAL_US)) {
        agones->complained_us = now_us;
        text_make_printable(agones->visit.error.message);
        log_format(log, "Agones: %s; it will keep trying", visit->error.message);
    } else if (!has_failed && agones->is_failing) {
        log_line(log, "Agones: the sidecar answers");
    }
    agones->is_failing = has_failed;
    if (visit->has_asked_for_state)
        log_format(log, "Agones: %s",
            agones->known.state == AGONES_STARTING    ? "it is Ready"
                : agones->known.state == AGONES_READY ? "it is in use, so it makes itself Allocated"
                                                      : "it has stayed empty, so it is Ready again");
}

/* In doubt it assumes the lower count. If that is wrong, the rest looks like allocations, which run out by themselves;
 * the opposite mistake would hide a real one. */
static void note_changes(Agones* agones, uint64_t now_us)
{
    const Visit* visit = &agones->visit;
    const Errand* errand = &visit->errand;
    if (visit->has_asked_for_state) {
        agones->asked_in_state = agones->known.state;
        agones->asked_until_us = now_us + STATE_LAG_US;
    }
    if (visit->counter_outcome == RTK_ERROR_REFUSED)
        return;
    if (errand->sets_capacity)
        agones->known.rooms = MIN(agones->known.rooms, errand->capacity);
    else if (visit->counter_outcome == RTK_OK || errand->rooms_change < 0)
        agones->known.rooms += errand->rooms_change;
}

static void meet(Agones* agones, const GameServer* found)
{
    agones->has_met = true;
    agones->most_rooms = MIN(found->capacity, (int32_t)agones->supervisor->settings->server.max_matches);
    if (found->has_rooms)
        log_format(&agones->supervisor->log, "Agones: it offers %d rooms", agones->most_rooms);
    else
        log_line(&agones->supervisor->log, "Agones: the GameServer has no counter \"rooms\", so matches go uncounted");
}

static void note_address(Agones* agones, const AddressText* address)
{
    Supervisor* supervisor = agones->supervisor;
    if (supervisor->settings->advertised || !address->text[0] || strcmp(address->text, agones->address.text) == 0)
        return;
    agones->address = *address;
    supervisor->advertised = agones->address.text;
    log_format(&supervisor->log, "Agones: players reach it at %s", address->text);
}

static void note_game_server(Agones* agones, const GameServer* found, uint64_t now_us)
{
    const DaemonSettings* settings = agones->supervisor->settings;
    if (!agones->has_met)
        meet(agones, found);
    note_address(agones, &found->address);
    bookings_note_change(&agones->bookings, found->rooms - agones->known.rooms,
        now_us + (uint64_t)settings->agones_hold_seconds * SECOND_US);
    bool is_still_allocated = found->state == AGONES_ALLOCATED && agones->known.state == AGONES_ALLOCATED
        && strcmp(found->last_allocated, agones->known.last_allocated) == 0;
    if (!is_still_allocated || is_in_use(agones))
        agones->used_us = now_us;
    agones->has_idled = settings->agones_idle_seconds > 0
        && now_us - agones->used_us >= (uint64_t)settings->agones_idle_seconds * SECOND_US;
    if (found->state != agones->asked_in_state)
        agones->asked_until_us = 0;
    agones->known = *found;
}

/* ---- Visits ---- */

static void visit_on_a_thread(void* context)
{
    Agones* agones = context;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    sidecar_visit(&agones->visit);
    agones->is_back = true;
}

static void end_visit(Agones* agones, uint64_t now_us)
{
    uv_thread_join(&agones->thread);
    agones->is_visiting = false;
    agones->is_back = false;
    log_outcome(agones, now_us);
    note_changes(agones, now_us);
    agones->is_known_fresh = agones->visit.has_read;
    if (agones->visit.has_read)
        note_game_server(agones, &agones->visit.found, now_us);
}

static uint64_t visit_interval_us(const Agones* agones)
{
    return (uint64_t)CLAMP(agones->known.health_period_seconds, 1U, (uint32_t)VISITS_PER_HEALTH_PERIOD) * SECOND_US
        / VISITS_PER_HEALTH_PERIOD;
}

void agones_look_in(Agones* agones)
{
    if (!agones)
        return;
    uint64_t now_us = monotonic_us();
    follow_the_daemon(agones, now_us);
    if (agones->is_back)
        end_visit(agones, now_us);
    if (agones->is_visiting)
        return;
    Errand errand = plan_errand(agones, now_us);
    bool has_news = errand.sets_capacity || errand.rooms_change != 0 || errand.state_path;
    if (now_us - agones->visited_us < visit_interval_us(agones) && (!has_news || agones->is_failing))
        return;
    agones->visit = (Visit) { agones->supervisor->settings->agones_port, .errand = errand };
    agones->visited_us = now_us;
    agones->is_visiting = uv_thread_create(&agones->thread, visit_on_a_thread, agones) == 0;
}

static void shut_down(Agones* agones)
{
    rtk_error error;
    for (int attempt = 1; !sidecar_shut_down(agones->supervisor->settings->agones_port, &error); attempt++) {
        if (attempt == SHUTDOWN_ATTEMPTS) {
            text_make_printable(error.message);
            log_format(&agones->supervisor->log, "Agones: %s; it stops all the same", error.message);
            return;
        }
        usleep(SHUTDOWN_WAIT_US);
    }
}

void agones_close(Agones* agones, bool has_served)
{
    if (!agones)
        return;
    agones->visit.is_called_off = true;
    if (agones->is_visiting)
        uv_thread_join(&agones->thread);
    if (has_served)
        shut_down(agones);
    agones->supervisor->advertised = agones->supervisor->settings->advertised;
    bookings_free(&agones->bookings);
    memory_free(agones);
}
