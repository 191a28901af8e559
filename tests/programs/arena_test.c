/* The bundled game as its players see it, on a bad link. */
#include "server/scene/scene.h"
#include "tests/support/bout.h"
#include "tests/support/programs.h"
#include "tools/games/arena/arena.h"

#include <dlfcn.h>

enum { PLAYERS_IN_MATCH = 8, LANE_GAP = 100, SHOTS_EACH = 80, FRAMES_BETWEEN_SHOTS = 24, MAX_INPUT_FIELDS = 16 };

static const rtk_mode MODES[] = { RTK_THIN, RTK_EXACT };

typedef struct Person Person;

struct Person {
    SimClient* sim;
    ArenaInput input;
    void (*act)(Person* person); /* before each frame */
    uint32_t frames;
    uint32_t news[RTK_NEWS_SEAT + 1];
    uint32_t own_events[ARENA_ROUND_OVER + 1][RTK_NEWS_CANCELLED + 1];
    uint32_t presses, hits, rounds_over, rounds_won;
    uint32_t grenades_seen;
    uint64_t grenade_identity;
};

typedef struct {
    Sim* sim;
    Scene* scene;
    ARRAY(Person) people;
} Party;

static const rtk_game* arena(void)
{
    static const rtk_module* module;
    if (!module) {
        void* library = dlopen(built("lib/retick/arena.so"), RTLD_NOW);
        assert_non_null(library);
        module = dlsym(library, "rtk_game_module");
    }
    return module->game;
}

static rtk_player player_of(const Person* person)
{
    return rtk_client_player(person->sim->client);
}

static const ArenaPlayer* data_seen_by(const Person* person, rtk_player who)
{
    const ArenaPlayer* data = rtk_player_data(rtk_client_match(person->sim->client), who);
    assert_non_null(data);
    return data;
}

static void give_input(void* context, SimClient* client, Input* input)
{
    Person* person = context;
    if (!person->act || client->state != RTK_PLAYING)
        return;
    person->act(person);
    person->frames++;
    memcpy(input, &person->input, sizeof person->input);
}

static void note_event(Person* person, const rtk_news* news)
{
    person->own_events[news->type][news->kind] += news->player == player_of(person);
    if (news->kind != RTK_NEWS_HAPPENED && news->kind != RTK_NEWS_CONFIRMED)
        return;
    if (news->type == ARENA_HIT) {
        ArenaHit hit;
        memcpy(&hit, news->data, sizeof hit);
        person->hits += hit.attacker == player_of(person);
    } else if (news->type == ARENA_ROUND_OVER) {
        ArenaRoundOver over;
        memcpy(&over, news->data, sizeof over);
        assert_int_equal(over.round, ++person->rounds_over);
        person->rounds_won += over.winner == player_of(person);
    }
}

static void note_news(void* context, SimClient* client)
{
    Person* person = context;
    uint32_t count = 0;
    const rtk_news* news = rtk_client_news(client->client, &count);
    for (uint32_t i = 0; i < count; i++) {
        person->news[news[i].kind]++;
        if (news[i].kind <= RTK_NEWS_CANCELLED)
            note_event(person, &news[i]);
    }
}

static void forbid_failed_calls(void* context, const char* line)
{
    (void)context;
    if (strstr(line, "a call by the game failed"))
        fail_msg("%s", line);
}

/* They stand still until they are given something to do, and their shields have worn off by the time this returns. */
static void start_party(Party* party, const rtk_game* game, const char* scene, rtk_mode mode, uint32_t count)
{
    *party = (Party) { .scene = scene ? scene_parse(scene, strlen(scene), NULL) : NULL };
    assert_true(party->scene || !scene);
    ServerConfig config = server_defaults();
    config.levels.first = party->scene;
    config.schema = schema_create(game, NULL);
    config.log = forbid_failed_calls;
    party->sim = start_sim_with(config, BAD_LINK, 1);
    ARRAY_RESIZE(party->people, count);
    FOR_EACH (person, party->people) {
        person->sim = sim_add_client(party->sim, (rtk_client_desc) { .match = "m", .mode = mode }, NULL);
        person->sim->held_input = &person->input;
        person->sim->before_frame = give_input;
        person->sim->after_frame = note_news;
        person->sim->hook_context = person;
    }
    sim_run(party->sim, 3 * SECOND);
    FOR_EACH (person, party->people)
        assert_int_equal(person->sim->state, RTK_PLAYING);
}

static void stop_party(Party* party)
{
    FOR_EACH (client, party->sim->clients)
        if ((*client)->client)
            assert_int_equal(rtk_client_get_stats((*client)->client).hash_mismatches, 0);
    stop_sim(party->sim);
    scene_close(party->scene);
    ARRAY_FREE(party->people);
}

static rtk_vec2 drawn_at(const Person* person, rtk_player who)
{
    rtk_body hero = rtk_player_body(rtk_client_match(person->sim->client), who);
    uint32_t count = 0;
    const rtk_pose* poses = rtk_client_poses(person->sim->client, &count);
    for (uint32_t i = 0; i < count; i++)
        if (RTK_SAME(poses[i].body, hero))
            return poses[i].position;
    fail_msg("player %u is not drawn", who);
    return (rtk_vec2) { 0, 0 };
}

/* ---- The shooting range: weightless, with each even player 12 m below the next, and the pairs out of range ---- */

static const char RANGE[] = "{\"world\": {\"gravity\": [0, 0]}, \"bodies\": [{\"type\": \"static\", \"shapes\": ["
                            "{\"circle\": 1, \"offset\": [-100, -50]}, {\"circle\": 1, \"offset\": [900, 50]}]}]}";

static void join_in_pairs(rtk_match* match, rtk_player who)
{
    arena()->join(match, who);
    rtk_vec2 place = { (float)((who - who % 2) * LANE_GAP), (float)(who % 2 * 12) };
    rtk_body_teleport(rtk_match_world(match), rtk_player_body(match, who), place, 0);
}

static void heal_everyone(rtk_match* match)
{
    for (rtk_player who = RTK_NOBODY; who = rtk_player_next(match, who), who != RTK_NOBODY;)
        ((ArenaPlayer*)rtk_player_data(match, who))->health = ARENA_FULL_HEALTH;
}

static rtk_game range_game(void)
{
    rtk_game game = *arena();
    game.join = join_in_pairs;
    game.before_step = heal_everyone;
    return game;
}

static void dash_to_and_fro(Person* person)
{
    person->input.move = (person->frames + 55) / 110 % 2 ? 1 : -1;
}

static void shoot_at_partner(Person* person)
{
    rtk_vec2 from = drawn_at(person, player_of(person)), to = drawn_at(person, player_of(person) + 1);
    person->input.aim = rtk_atan2(to.y - from.y, to.x - from.x);
    person->input.fire = person->frames % FRAMES_BETWEEN_SHOTS == 0;
    person->presses += person->input.fire;
}

static void cease_fire(Person* person)
{
    person->input.fire = false;
}

static double percent_of_shots_that_hurt(const rtk_game* game, rtk_mode mode)
{
    Party party;
    start_party(&party, game, RANGE, mode, PLAYERS_IN_MATCH);
    FOR_EACH (person, party.people)
        person->act = player_of(person) % 2 ? dash_to_and_fro : shoot_at_partner;
    sim_run(party.sim, SHOTS_EACH * FRAMES_BETWEEN_SHOTS * SECOND / 60);
    FOR_EACH (person, party.people)
        person->act = player_of(person) % 2 ? dash_to_and_fro : cease_fire;
    sim_run(party.sim, SECOND);
    uint32_t presses = 0, hits = 0;
    FOR_EACH (person, party.people) {
        presses += person->presses;
        hits += person->hits;
    }
    stop_party(&party);
    assert_int_equal(presses, SHOTS_EACH * PLAYERS_IN_MATCH / 2);
    return 100.0 * hits / presses;
}

TEST(shots_at_a_target_as_it_is_drawn_hit_it)
{
    rtk_game game = range_game();
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++)
        assert_between(percent_of_shots_that_hurt(&game, MODES[mode]), 99, 100);
}

TEST(the_same_shots_mostly_miss_without_rewinding)
{
    rtk_game game = range_game();
    rtk_field fields[MAX_INPUT_FIELDS];
    assert_true(game.input.field_count <= MAX_INPUT_FIELDS);
    for (uint32_t i = 0; i < game.input.field_count; i++) {
        fields[i] = game.input.fields[i];
        fields[i].rewinds = false;
    }
    game.input.fields = fields;
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++)
        assert_between(percent_of_shots_that_hurt(&game, MODES[mode]), 1, 25);
}

TEST(a_shot_at_a_player_who_has_just_left_does_no_harm)
{
    rtk_game game = range_game();
    Party party;
    start_party(&party, &game, RANGE, RTK_THIN, 2);
    bool is_in_order = player_of(&party.people.items[0]) == 0;
    Person *shooter = &party.people.items[!is_in_order], *target = &party.people.items[is_in_order];
    sim_remove_client(target->sim);
    sim_run(party.sim, SECOND / 10);
    shooter->input = (ArenaInput) { .aim = RTK_PI / 2, .fire = true };
    sim_run(party.sim, SECOND / 10);
    shooter->input.fire = false;
    sim_run(party.sim, SECOND);
    assert_int_equal(shooter->own_events[ARENA_SHOT][RTK_NEWS_CONFIRMED], 1);
    assert_int_equal(shooter->hits, 0);
    stop_party(&party);
}

/* ---- Grenades ---- */

enum { FRAMES_BETWEEN_THROWS = 150, FUSE_FRAMES = 90 };

/* Each pair throws away from each other, so a grenade on the thrower's side is its own. */
static uint32_t count_own_grenades(const Person* person, uint64_t* identity)
{
    rtk_vec2 hero = drawn_at(person, player_of(person));
    uint32_t count = 0, found = 0;
    const rtk_pose* poses = rtk_client_poses(person->sim->client, &count);
    for (const rtk_pose* pose = poses; pose < poses + count; pose++)
        if (!RTK_IS_NULL(pose->entity) && fabsf(pose->position.x - hero.x) < 1
            && (pose->position.y < 6) == (hero.y < 6)) {
            *identity = pose->identity;
            found++;
        }
    return found;
}

static void throw_and_watch(Person* person)
{
    uint32_t age = person->frames % FRAMES_BETWEEN_THROWS;
    uint64_t identity = 0;
    uint32_t count = count_own_grenades(person, &identity);
    if (age == 1) {
        assert_int_not_equal(identity, person->grenade_identity);
        person->grenade_identity = identity;
        person->grenades_seen++;
    }
    if (age >= 1 && age < FUSE_FRAMES - 2) {
        assert_int_equal(count, 1);
        assert_int_equal(identity, person->grenade_identity);
    } else if (age == 0 || age > FUSE_FRAMES + 3) {
        assert_int_equal(count, 0);
    }
    person->input.aim = player_of(person) % 2 ? RTK_PI / 2 : -RTK_PI / 2;
    person->input.throw_grenade = age == 0;
}

TEST(a_grenade_shows_on_the_next_frame_and_stays_the_one_grenade)
{
    rtk_game game = range_game();
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++) {
        Party party;
        start_party(&party, &game, RANGE, MODES[mode], PLAYERS_IN_MATCH);
        FOR_EACH (person, party.people)
            person->act = throw_and_watch;
        sim_run(party.sim, (ARENA_MAX_GRENADES * FRAMES_BETWEEN_THROWS - 2) * SECOND / 60);
        FOR_EACH (person, party.people) {
            assert_int_equal(person->grenades_seen, ARENA_MAX_GRENADES);
            assert_int_equal(person->own_events[ARENA_EXPLOSION][RTK_NEWS_CONFIRMED], ARENA_MAX_GRENADES);
            assert_int_equal(person->news[RTK_NEWS_CANCELLED], 0);
        }
        stop_party(&party);
    }
}

/* ---- The hook ---- */

static const char CLIFF[] =
    "{\"bodies\": [{\"type\": \"static\", \"shapes\": [{\"box\": [200, 1], \"offset\": [0, -1]},"
    "{\"box\": [1, 10], \"offset\": [8, 13]}]}]}";

static void expect_clean_swing(rtk_mode mode)
{
    rtk_game game = range_game();
    Party party;
    start_party(&party, &game, CLIFF, mode, 1);
    Person* person = &party.people.items[0];
    uint64_t corrections = rtk_client_get_stats(person->sim->client).corrections;

    person->input = (ArenaInput) { .aim = 0.9f, .hook = true };
    sim_run(party.sim, SECOND / 20);
    assert_true(
        rtk_joint_exists(rtk_match_world(rtk_client_match(person->sim->client)), data_seen_by(person, 0)->rope));
    sim_run(party.sim, 3 * SECOND / 2);
    rtk_world* servers = rtk_match_world(room_of(party.sim)->match);
    assert_false(RTK_IS_NULL(rtk_joint_next(servers, (rtk_joint) { 0 })));
    assert_between(drawn_at(person, 0).y, 1.5, 8);

    person->input.hook = false;
    sim_run(party.sim, 2 * SECOND);
    assert_true(RTK_IS_NULL(rtk_joint_next(servers, (rtk_joint) { 0 })));
    assert_between(drawn_at(person, 0).x, 12, 50);
    assert_int_equal(rtk_client_get_stats(person->sim->client).corrections, corrections);
    stop_party(&party);
}

TEST(a_swing_on_the_hook_needs_no_correction)
{
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++)
        expect_clean_swing(MODES[mode]);
}

/* ---- Rounds and levels ---- */

/* In the first round everyone is a kill short of winning. The next two have a second on the clock. */
static void hurry(rtk_match* match)
{
    ArenaMatch* data = rtk_match_data(match);
    uint32_t soon = rtk_world_tick(rtk_match_world(match)) + 60;
    if ((data->round == 2 || data->round == 3) && !data->is_break)
        data->deadline_tick = MIN(data->deadline_tick, soon);
    for (rtk_player who = RTK_NOBODY; who = rtk_player_next(match, who), who != RTK_NOBODY && data->round == 1;) {
        ArenaPlayer* player = rtk_player_data(match, who);
        player->score = MAX(player->score, 9);
    }
}

static void run_until_round_is_over(Party* party, uint32_t round, uint32_t most_seconds)
{
    for (uint32_t waits = 0; waits < 10 * most_seconds && party->people.items[0].rounds_over < round; waits++)
        sim_run(party->sim, SECOND / 10);
    assert_int_equal(party->people.items[0].rounds_over, round);
}

static void expect_totals_to_outlast_the_level(rtk_mode mode)
{
    rtk_game game = *arena();
    game.before_step = hurry;
    Party party;
    start_party(&party, &game, NULL, mode, PLAYERS_IN_MATCH);
    FOR_EACH (person, party.people)
        person->sim->held_input = NULL;
    run_until_round_is_over(&party, 1, 20);
    FOR_EACH (person, party.people)
        person->sim->held_input = &person->input;
    run_until_round_is_over(&party, 3, 10);

    ArenaPlayer before[PLAYERS_IN_MATCH];
    for (rtk_player who = 0; who < PLAYERS_IN_MATCH; who++)
        before[who] = *data_seen_by(&party.people.items[0], who);
    sim_run(party.sim, 5 * SECOND);
    uint32_t kills = 0, wins = 0;
    FOR_EACH (person, party.people) {
        assert_int_equal(person->sim->state, RTK_PLAYING);
        assert_int_equal(rtk_client_get_stats(person->sim->client).reconnects, 0);
        assert_int_equal(person->rounds_over, 3);
        assert_string_equal(rtk_match_level(rtk_client_match(person->sim->client)), "islands");
        assert_int_equal(((const ArenaMatch*)rtk_match_data(rtk_client_match(person->sim->client)))->round, 4);
        const ArenaPlayer* now = data_seen_by(person, player_of(person));
        assert_int_equal(now->kills, before[player_of(person)].kills);
        assert_int_equal(now->deaths, before[player_of(person)].deaths);
        assert_int_equal(now->rounds_won, person->rounds_won);
        assert_int_equal(now->health, ARENA_FULL_HEALTH);
        assert_int_equal(now->score, 0);
        kills += now->kills;
        wins += now->rounds_won;
    }
    assert_true(kills > 0 && wins > 0);
    stop_party(&party);
}

TEST(rounds_end_and_the_level_changes_with_totals_carried_over)
{
    for (size_t mode = 0; mode < COUNT_OF(MODES); mode++)
        expect_totals_to_outlast_the_level(MODES[mode]);
}

/* ---- Bots ---- */

TEST(in_a_round_every_bot_shoots_throws_swings_and_scores)
{
    enum { BOTS = 4 };
    Bout* bout = bout_start((BoutDesc) { "arena", .bots = BOTS });
    uint32_t swingers = 0;
    for (int tick = 0; tick < 45 * 60; tick++, bout_run(bout, 1))
        for (rtk_player who = 0; who < BOTS; who++)
            swingers |= (uint32_t)rtk_joint_exists(bout->world, ((ArenaPlayer*)rtk_player_data(bout->match, who))->rope)
                << who;
    assert_int_equal(swingers, (1 << BOTS) - 1);
    for (rtk_player who = 0; who < BOTS; who++) {
        const ArenaPlayer* player = rtk_player_data(bout->match, who);
        assert_true(player->next_shot_tick > 0 && player->next_throw_tick > 0 && player->kills > 0);
    }
    assert_between(bout->event_counts[ARENA_KILL], 10, 30);
    bout_stop(bout);
}

/* ---- The backend ---- */

static void join_as(Sim* sim, const Key* key, const char* account, const char* ticket)
{
    Claims claims = { .expires_utc = 3600, .match = "m" };
    char token[TOKEN_TEXT_BYTES];
    (void)snprintf(claims.account, sizeof claims.account, "%s", account);
    (void)snprintf(claims.ticket, sizeof claims.ticket, "%s", ticket);
    token_write(key, &claims, token);
    await_state(sim, sim_add_client(sim, (rtk_client_desc) { .token = token }, NULL), RTK_PLAYING);
}

TEST(a_backend_sets_the_rules_gives_a_perk_restarts_a_round_and_reads_the_result)
{
    static const ArenaInput standing_still;
    KeyRing keys = { .count = 1 };
    ServerConfig config = server_defaults();
    config.schema = schema_create(arena(), NULL);
    config.parameters = &(ArenaParameters) { .rounds = 1, .winning_score = 2 };
    config.keys = &keys;
    Sim* sim = start_sim_with(config, CLEAN_LINK, 1);
    join_as(sim, &keys.keys[0], "account-7", "{\"name\": \"Red\", \"extra_grenades\": 2}");
    SimClient* client = sim->clients.items[0];
    client->held_input = &standing_still;

    Notice order = { .kind = NOTICE_BACKEND_COMMAND };
    memcpy(order.data, &(ArenaBackendCommand) { .new_round = true }, sizeof(ArenaBackendCommand));
    timeline_post(&room_of(sim)->timeline, &order);
    sim_run(sim, SECOND);
    assert_int_equal(((const ArenaMatch*)rtk_match_data(rtk_client_match(client->client)))->round, 2);
    const ArenaPlayer* seen = rtk_player_data(rtk_client_match(client->client), 0);
    assert_string_equal(seen->name, "Red");
    assert_int_equal(seen->grenades, ARENA_MAX_GRENADES + 2);

    ((ArenaPlayer*)rtk_player_data(room_of(sim)->match, 0))->score = 2;
    sim_run(sim, SECOND);
    const ArenaResult* result = rtk_match_result(room_of(sim)->match);
    assert_int_equal(result->rounds, 1);
    assert_string_equal(result->winner_account, "account-7");
    expect_closed(await_state(sim, client, RTK_CLOSED), RTK_ENDED, "Red wins");
    stop_sim(sim);
}

/* ---- Names, secrets and chat ---- */

TEST(others_learn_a_name_but_not_the_grenades_left_or_what_spectators_say)
{
    Party party;
    start_party(&party, arena(), NULL, RTK_THIN, 4);
    Person *speaker = &party.people.items[0], *rival = &party.people.items[1], *heckler = &party.people.items[2];
    assert_true(rtk_client_spectate(heckler->sim->client, RTK_NOBODY, NULL));
    assert_true(rtk_client_spectate(party.people.items[3].sim->client, RTK_NOBODY, NULL));
    assert_true(rtk_client_command(speaker->sim->client, &(ArenaCommand) { "Ada\n", 200 }, NULL));
    sim_run(party.sim, 2 * SECOND);
    assert_true(rtk_client_say(speaker->sim->client, "hello", 5, NULL));
    assert_true(rtk_client_say(heckler->sim->client, "behind you", 10, NULL));
    sim_run(party.sim, 2 * SECOND);

    const ArenaPlayer* seen = data_seen_by(rival, player_of(speaker));
    assert_string_equal(seen->name, "Ada?");
    assert_int_equal(seen->colour, ARENA_COLOURS - 1);
    assert_int_equal(seen->grenades, 0);
    assert_int_equal(data_seen_by(speaker, player_of(speaker))->grenades, ARENA_MAX_GRENADES);
    assert_int_equal(rival->news[RTK_NEWS_MESSAGE], 1);
    assert_int_equal(party.people.items[3].news[RTK_NEWS_MESSAGE], 2);
    stop_party(&party);
}

RUN_TESTS(CASE(shots_at_a_target_as_it_is_drawn_hit_it), CASE(the_same_shots_mostly_miss_without_rewinding),
    CASE(a_shot_at_a_player_who_has_just_left_does_no_harm),
    CASE(a_grenade_shows_on_the_next_frame_and_stays_the_one_grenade), CASE(a_swing_on_the_hook_needs_no_correction),
    CASE(rounds_end_and_the_level_changes_with_totals_carried_over),
    CASE(in_a_round_every_bot_shoots_throws_swings_and_scores),
    CASE(a_backend_sets_the_rules_gives_a_perk_restarts_a_round_and_reads_the_result),
    CASE(others_learn_a_name_but_not_the_grenades_left_or_what_spectators_say))
