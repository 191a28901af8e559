/* Matches that outlive their worker or their daemon, and those that must not. */
#include "proto/record/blocks.h"
#include "server/archive/retention.h"
#include "server/daemon/clock.h"
#include "server/supervisor/supervisor.h"

#include <dirent.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    STRIKES_TO_CLOSE = 2,
    BAN_US = 60000000,
    /* By then nobody is waiting for it. */
    MAX_DOWNTIME_SECONDS = 900,
    /* A match that is younger may have had no tick written yet. */
    YOUNG_US = 2000000,
};

/* Players are told the outcome, and only the log has the cause, which may name the server's files. */
static void close_match(Supervisor* supervisor, Listing* listing, const char* outcome, const char* cause)
{
    json_t* about = json_copy(listing->about);
    log_format(&supervisor->log, "match \"%s\": closed, since %s%s%s", json_text_at(about, "match"), outcome,
        cause ? ": " : "", cause ? cause : "");
    json_object_update_new(about,
        json_pack("{s:o, s:b, s:I}", "outcome", json_of_text(outcome), "is_finished", false, "ticks",
            (json_int_t)listing->tick));
    supervisor->ledger.closures++;
    ledger_note_end(supervisor, about, RTK_ERROR_SYSTEM);
    json_decref(about);
}

typedef struct {
    Supervisor* supervisor;
    MatchKey key;
} Resumption;

/* With no reply, the next worker is asked in its turn. */
static void on_resumed(void* context, json_t* reply)
{
    Resumption* it = context;
    Listing* listing = ledger_find_any(&it->supervisor->ledger, it->key);
    rtk_error error;
    if (reply && !reply_is_good(reply, &error) && listing && listing->about && listing->worker->is_ready)
        close_match(
            it->supervisor, listing, "the server was restarted, and could not take the match up again", error.message);
    memory_free(it);
}

static void resume(Supervisor* supervisor, Listing* listing)
{
    if (!json_object_get(listing->about, "recording") || supervisor->settings->is_unrecorded) {
        close_match(supervisor, listing, "the server was restarted, and keeps no recording to go on from", NULL);
        return;
    }
    Resumption* resumption = NEW(Resumption);
    *resumption = (Resumption) { supervisor, listing->key };
    /* A daemon that was started with a new build leaves the matches that it found on their old one, which their clients
     * have. */
    const CatalogGame* game = &supervisor->catalog.games.items[listing->game];
    bool follows_reloads = game->reloaded_us != 0;
    /* Its worker may have died before it could reload it. */
    if (follows_reloads)
        json_object_set_new(listing->spec, "version", json_integer(game->current.version));
    json_t* order = json_copy(listing->about);
    json_object_update_new(order,
        json_pack("{s:s, s:O, s:b, s:b, s:b}", "do", "resume", "spec", listing->spec, "was_ordered",
            listing->was_ordered, "is_young", listing->tick == 0 || monotonic_us() - listing->started_us < YOUNG_US,
            "follows_reloads", follows_reloads));
    pool_ask(listing->worker, order, on_resumed, resumption);
}

void ledger_resume_matches(Supervisor* supervisor, WorkerProcess* worker)
{
    FOR_EACH (listing, supervisor->ledger.listings)
        if ((*listing)->about && (*listing)->worker == worker)
            resume(supervisor, *listing);
}

static void take_up(Supervisor* supervisor, const char* path)
{
    json_t *file = json_load_file(path, 0, NULL), *about = json_object_get(file, "about"),
           *spec = json_object_get(file, "spec");
    const char *name = json_text_at(about, "match"), *recording = json_text_at(about, "recording");
    bool is_sound = match_name_check(name, NULL) && json_is_object(spec)
        && (!recording[0] || is_archived_name(recording))
        && strcmp(path, path_in(supervisor->folder.text, LIVE_FOLDER "/%s.json", json_text_at(about, "id")).text) == 0;
    Listing* listing = is_sound && !ledger_find(&supervisor->ledger, name)
        ? ledger_route(supervisor, match_key_of(name), monotonic_us())
        : NULL;
    struct stat status;
    if (listing) {
        listing->about = json_incref(about);
        listing->spec = json_incref(spec);
        listing->strikes = (uint32_t)json_whole_at(file, "strikes");
        listing->was_ordered = json_is_true(json_object_get(file, "was_ordered"));
        listing->started_us = monotonic_us();
        bool has_date =
            stat(path_in(supervisor->folder.text, "%s", recording).text, &status) == 0 || stat(path, &status) == 0;
        if (has_date && time(NULL) - status.st_mtime > MAX_DOWNTIME_SECONDS)
            close_match(supervisor, listing, "the server was down for too long", NULL);
    } else {
        log_format(&supervisor->log, "%s describes no match that can be taken up, and is left alone", path);
    }
    json_decref(file);
}

void ledger_take_up_matches(Supervisor* supervisor)
{
    FilePath folder = path_in(supervisor->folder.text, LIVE_FOLDER);
    struct dirent** files = NULL;
    int count = scandir(folder.text, &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char* ending = strrchr(files[i]->d_name, '.');
        if (ending && strcmp(ending, ".json") == 0)
            take_up(supervisor, path_in(folder.text, "%s", files[i]->d_name).text);
        free(files[i]);
    }
    free(files);
    FOR_EACH (worker, supervisor->pool.workers)
        ledger_resume_matches(supervisor, worker);
}

/* ---- Blame ---- */

/* Its recording ends at the last final tick that was written, and this goes on to the one that was running. */
static void keep_last_words(Supervisor* supervisor, const Listing* listing, uint64_t game_hash, const Bytes* last_words,
    char* hint, size_t capacity)
{
    const char* recording = json_text_at(listing->about, "recording");
    if (!recording[0] || last_words->count == 0)
        return;
    FilePath path = { "" };
    for (uint32_t number = 1; number == 1 || access(path.text, F_OK) == 0; number++)
        path = path_in(supervisor->folder.text, INCIDENTS_FOLDER "/%.*s-crash-%u.rtk", (int)strlen(recording) - 4,
            recording, number);
    Sealer sealer = { 0 };
    Bytes file = { 0 }, end = { 0 };
    draft_add(&end, (Block) { .kind = BLOCK_END });
    seal_opening(&file);
    seal_drafts(&sealer, last_words, &file);
    seal_drafts(&sealer, &end, &file);
    if (make_folders(path_in(supervisor->folder.text, INCIDENTS_FOLDER).text, NULL)
        && write_file_whole(path.text, file.items, file.count, NULL))
        (void)snprintf(hint, capacity, "; to see it again: retick verify %.440s --game %.400s",
            shell_word(path.text).text,
            shell_word(
                path_in(supervisor->folder.text, MODULES_FOLDER "/%016llx.so", (unsigned long long)game_hash).text)
                .text);
    sealer_free(&sealer);
    ARRAY_FREE(file);
    ARRAY_FREE(end);
}

void ledger_blame(
    Supervisor* supervisor, const char* match, uint64_t game_hash, const char* how, const Bytes* last_words)
{
    Listing* listing = ledger_route(supervisor, match_key_of(match), monotonic_us());
    char hint[900] = "", outcome[160];
    if (!listing)
        return;
    bool was_the_build = listing->about && catalog_take_back_new_build(supervisor, listing->game, game_hash);
    listing->strikes += !was_the_build;
    supervisor->ledger.crashes++;
    keep_last_words(supervisor, listing, game_hash, last_words, hint, sizeof hint);
    log_format(&supervisor->log, "match \"%s\": the game %s%s", match, how, hint);
    (void)snprintf(outcome, sizeof outcome, "the game %s in this match, for the second time", how);
    if (listing->about && listing->strikes < STRIKES_TO_CLOSE) {
        ledger_save(supervisor, listing);
    } else if (listing->about) {
        close_match(supervisor, listing, outcome, NULL);
    } else if (listing->strikes >= STRIKES_TO_CLOSE) {
        json_decref(listing->fate);
        listing->fate = json_pack("{s:s, s:i}", "error", outcome, "code", RTK_ERROR_SYSTEM);
        listing->is_banned = true;
        listing->fate_ends_us = monotonic_us() + BAN_US;
    }
}
