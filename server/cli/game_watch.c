#include "server/cli/game_watch.h"

#include "proto/game/match.h"
#include "server/cli/fatal_signals.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static MatchWatch watch;
static const char* program_name;

/* The game may have wrecked the heap, so nothing here uses it. The signal then goes on, to a debugger or a core file.
 */
static void on_fatal_signal(int number)
{
    static char text[2048];
    const rtk_match* match = watch.running;
    if (match) {
        const char *call = match->world->call, *failure = watch.last_failure.text;
        (void)snprintf(text, sizeof text, "%s: the game crashed %s%s%s: %s%s\n%s: %s%s\n", program_name,
            occasion_text(match_occasion(match)).text, call ? ", within " : "", call ? call : "", sigdescr_np(number),
            match->has_asked_for_free_slot ? "; rtk_player_data had just given NULL for a free slot" : "", program_name,
            failure[0] ? "the last call to fail was " : "no call had failed", failure);
        (void)!write(STDERR_FILENO, text, strlen(text));
    }
    (void)raise(number);
}

void game_watch_start(const char* program)
{
    program_name = program;
    match_watch = &watch;
    catch_fatal_signals(on_fatal_signal);
}

const Failures* game_watch_failures(void)
{
    return &watch.failures;
}

json_t* json_of_failures(const Failures* failures)
{
    json_t* texts = json_array();
    FOR_EACH (failure, *failures)
        json_array_append_new(texts, json_string(failure->text));
    return texts;
}

void print_failures(const char* program, const Failures* failures)
{
    FOR_EACH (failure, *failures)
        (void)fprintf(stderr, "%s: a call by the game failed %s\n", program, failure->text);
}
