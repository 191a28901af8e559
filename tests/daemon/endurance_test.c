/* A loaded daemon that is killed again and again, and one that is left to run. Both are short here, and long in
 * make test-kills and make test-leaks. */
#include "box2d/base/random.h"
#include "server/daemon/clock.h"
#include "server/daemon/data_folder.h"
#include "tests/support/crowd.h"
#include "tests/support/scratch.h"

#include <dirent.h>
#include <signal.h>

enum { PLAYERS_PER_MATCH = 4, MAX_MATCHES = 16, TICK_RATE = 60 };

static uint32_t from_environment(const char* name, uint32_t usual)
{
    const char* text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : usual;
}

static Guest* invite_to_arena(const Daemon* daemon, const char* match, uint32_t number, const char* token)
{
    return invite(daemon,
        (rtk_client_desc) { test_game("arena")->game, .match = match, .token = token,
            .mode = number % 2 ? RTK_EXACT : RTK_THIN, .game_hash = test_game("arena")->module_hash });
}

/* ---- Kills ---- */

typedef struct {
    Guest* guests[MAX_MATCHES * PLAYERS_PER_MATCH];
    uint32_t count;
} Players;

static bool all_have_heard_since(const Players* players, uint64_t since_us)
{
    for (uint32_t i = 0; i < players->count; i++) {
        if (players->guests[i]->state == RTK_CLOSED)
            fail_msg("%s", rtk_client_error(players->guests[i]->client)->message);
        if (players->guests[i]->state != RTK_PLAYING || players->guests[i]->heard_us < since_us)
            return false;
    }
    return true;
}

/* Returns the time from which there was a daemon again. */
static uint64_t kill_something(Daemon* daemon, Random* random)
{
    uint32_t victim = random_below(random, 3);
    if (victim == 2) {
        restart_daemon(daemon, "--workers 2");
        return monotonic_us();
    }
    pid_t pid = (pid_t)number_at(json_array_get(json_at(ask(daemon, "GET /v1/status"), "workers"), victim), "pid");
    if (pid > 1)
        kill(pid, SIGKILL);
    return monotonic_us();
}

typedef struct {
    char text[8];
} MatchName;

static MatchName match_of(uint32_t player)
{
    return (MatchName) { { 'm', (char)('a' + player / PLAYERS_PER_MATCH) } };
}

/* Returns the most ticks that a client had heard of and the daemon then had not. */
static uint32_t await_recovery(const Daemon* daemon, const Players* players)
{
    uint32_t heard[COUNT_OF(players->guests)], lost = 0;
    uint64_t reconnects[COUNT_OF(players->guests)];
    run_guests_for(50);
    uint64_t quiet_us = monotonic_us();
    for (uint32_t i = 0; i < players->count; i++) {
        heard[i] = players->guests[i]->server_tick;
        reconnects[i] = rtk_client_get_stats(players->guests[i]->client).reconnects;
    }
    AWAIT(all_have_heard_since(players, quiet_us));
    for (uint32_t i = 0; i < players->count; i++)
        if (rtk_client_get_stats(players->guests[i]->client).reconnects > reconnects[i])
            lost = MAX(lost, heard[i] - MIN(heard[i], taken_up_at(daemon, match_of(i).text)));
    return lost;
}

TEST(kills_at_random_moments_lose_no_match)
{
    uint32_t kills = from_environment("KILLS", 0), match_count = kills ? MAX_MATCHES : 2, worst_ticks_lost = 0;
    uint64_t worst_us = 0;
    Random random = { from_environment("SEED", 1) };
    Players players = { .count = match_count * PLAYERS_PER_MATCH };
    program_limit_seconds = 60 + 5 * kills;
    Daemon daemon = start_daemon("killed", "--workers 2");
    for (uint32_t i = 0; i < players.count; i++)
        players.guests[i] = invite_to_arena(&daemon, match_of(i).text, i, NULL);
    AWAIT(all_have_heard_since(&players, 0));
    for (uint32_t left = kills ? kills : 4; left > 0; left--) {
        run_guests_for(random_below(&random, 1500));
        uint64_t restarted_us = kill_something(&daemon, &random);
        /* One in four is killed again while it recovers. */
        if (left > 1 && random_below(&random, 4) == 0) {
            run_guests_for(random_below(&random, 600));
            restarted_us = kill_something(&daemon, &random);
            left--;
        }
        uint32_t ticks_lost = await_recovery(&daemon, &players);
        worst_ticks_lost = MAX(worst_ticks_lost, ticks_lost);
        worst_us = MAX(worst_us, monotonic_us() - restarted_us);
    }
    for (uint32_t i = 0; i < players.count; i++)
        assert_int_equal(rtk_client_get_stats(players.guests[i]->client).hash_mismatches, 0);
    assert_true(metric_of(&daemon, "retick_matches") == match_count && count_matches("killed/results/*") == 0);
    dismiss_guests();
    free(stop_daemon(&daemon, SIGINT));
    assert_int_equal(verify_recordings(&daemon, "arena"), match_count);
    printf("%u matches, %u clients: at worst, all played again %.2f s after a restart, and %u ms of play were lost\n",
        match_count, players.count, (double)worst_us / 1e6, worst_ticks_lost * 1000 / TICK_RATE);
}

/* ---- Leaks ---- */

typedef struct {
    uint64_t kilobytes, descriptors;
} Usage;

static void add_usage_of(int pid, Usage* usage)
{
    char line[256];
    FILE* status = fopen(path_in("/proc", "%d/status", pid).text, "r");
    DIR* descriptors = opendir(path_in("/proc", "%d/fd", pid).text);
    assert_true(status && descriptors);
    while (fgets(line, sizeof line, status))
        usage->kilobytes += strncmp(line, "VmRSS:", 6) == 0 ? strtoull(line + 6, NULL, 10) : 0;
    for (const struct dirent* entry = NULL; (entry = readdir(descriptors)) != NULL;)
        usage->descriptors += entry->d_name[0] != '.';
    (void)fclose(status);
    closedir(descriptors);
}

/* The least of a few looks, since a file is open for a moment whenever it is written. */
static Usage usage_of(const Daemon* daemon)
{
    json_t* workers = json_at(ask(daemon, "GET /v1/status"), "workers");
    Usage least = { UINT64_MAX, UINT64_MAX };
    for (int look = 0; look < 10; look++, run_guests()) {
        Usage usage = { 0 };
        add_usage_of(daemon->program->pid, &usage);
        for (size_t i = 0; i < json_array_size(workers); i++)
            add_usage_of((int)number_at(json_array_get(workers, i), "pid"), &usage);
        least = (Usage) { MIN(least.kilobytes, usage.kilobytes), MIN(least.descriptors, usage.descriptors) };
    }
    return least;
}

/* Ten times a second a player leaves or is kicked and another joins, and every second a match is replaced. */
static void churn(const Daemon* daemon, Players* players, Random* random, uint32_t step)
{
    uint32_t place = random_below(random, players->count), newest = step / 10,
             match = newest - random_below(random, MIN(newest + 1, (uint32_t)MAX_MATCHES / 2));
    if (step % 10 == 0) {
        ask_in_vain(daemon, "DELETE /v1/matches/m%u", newest - MAX_MATCHES / 2 - 1);
        ask(daemon, "POST /v1/matches {'match': 'm%u', 'settings': {'bots': 3}}", newest);
        ask(daemon, step % 20 ? "GET /v1/matches" : "GET /v1/recordings");
        metric_of(daemon, "retick_clients");
    }
    if (step % 7 == 0)
        ask_in_vain(daemon, "POST /v1/matches/m%u/kick {'player': 0}", match);
    if (players->guests[place])
        dismiss_guest(players->guests[place]);
    players->guests[place] = invite_to_arena(daemon, NULL, step,
        text_at(ask(daemon, "POST /v1/tokens {'match': 'm%u', 'account': 'a%u'}", match, step), "token"));
    run_guests_for(100);
}

TEST(memory_and_descriptors_stay_flat_while_players_and_matches_come_and_go)
{
    enum { QUARTERS = 4 };
    uint32_t seconds = from_environment("CHURN_SECONDS", 0), step = 0;
    char options[1024];
    Random random = { 1 };
    Players players = { .count = seconds ? 48 : 8 };
    Usage usages[QUARTERS];
    program_limit_seconds = 60 + 2 * seconds;
    free(program_wait(program_start("retick keygen %s", scratch_path("key"))));
    (void)snprintf(options, sizeof options, "--workers 2 --keep-mb 20 --key %s", scratch_path("key"));
    Daemon daemon = start_daemon("churned", options);
    for (uint32_t quarter = 0; quarter < QUARTERS; quarter++) {
        for (uint64_t end_us = monotonic_us() + (seconds ? seconds : 4) * 1000000ULL / QUARTERS;
             monotonic_us() < end_us;)
            churn(&daemon, &players, &random, step++);
        usages[quarter] = usage_of(&daemon);
        printf("after %u players and %u matches: %llu kB, %llu descriptors\n", step, step / 10,
            (unsigned long long)usages[quarter].kilobytes, (unsigned long long)usages[quarter].descriptors);
        (void)fflush(stdout);
    }
    assert_int_equal(usages[QUARTERS - 1].descriptors, usages[0].descriptors);
    /* It takes minutes to fill what is remembered for minutes. */
    if (seconds)
        assert_between(usages[QUARTERS - 1].kilobytes, 0, 1.05 * (double)usages[1].kilobytes);
    assert_true(
        metric_of(&daemon, "retick_worker_restarts_total") == 0 && metric_of(&daemon, "retick_desyncs_total") == 0);
    dismiss_guests();
    free(stop_daemon(&daemon, SIGINT));
}

RUN_TESTS(CASE(kills_at_random_moments_lose_no_match),
    CASE(memory_and_descriptors_stay_flat_while_players_and_matches_come_and_go))
