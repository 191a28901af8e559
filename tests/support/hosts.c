#include "tests/support/hosts.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>

/* ---- The quarry ---- */

static const rtk_field PARAMETER_FIELDS[] = { { RTK_FIELD(QuarryParameters, rocks, RTK_U32) },
    { RTK_FIELD(QuarryParameters, is_noisy, RTK_BOOL) } };
static const rtk_field ORDER_FIELDS[] = { { RTK_FIELD(QuarryOrder, points, RTK_U32), .max = 100 },
    { RTK_FIELD(QuarryOrder, ends, RTK_BOOL) } };
static const rtk_field RESULT_FIELDS[] = { { RTK_FIELD(QuarryResult, points, RTK_U32) } };
static const rtk_field NOISE_FIELDS[] = { { RTK_FIELD(QuarryNoise, words, RTK_U32) } };

static void setup(rtk_match* match)
{
    const QuarryParameters* parameters = rtk_match_parameters(match);
    rtk_world* world = rtk_match_world(match);
    WORKSHOP.setup(match);
    for (uint32_t i = 0; i < parameters->rocks; i++) {
        uint32_t column = i / 4;
        rtk_body_desc rock = rtk_body_defaults();
        rock.position = (rtk_vec2) { 30 + 1.5f * (float)column, 1 + 1.2f * (float)(i % 4) };
        rtk_shape_desc shape = rtk_regular_polygon(5 + i % 12, rtk_match_random(match, 0.3f, 0.5f));
        rtk_shape_create(world, rtk_body_create(world, &rock), &shape);
    }
    if (parameters->is_noisy)
        rtk_entity_spawn(match, NOISE, (rtk_body) { 0 });
}

/* Each word moves by about half its range, which takes the most bits to say. */
static void make_noise(rtk_match* match, rtk_entity entity, void* data)
{
    (void)entity;
    bool changes = rtk_world_tick(rtk_match_world(match)) % 10 == 0;
    for (uint32_t i = 0; changes && i < QUARRY_NOISE_WORDS; i++)
        ((QuarryNoise*)data)->words[i] += 0x60000001 + i;
}

static void obey_backend(rtk_match* match, const void* raw)
{
    const QuarryOrder* order = raw;
    ((QuarryResult*)rtk_match_result(match))->points += order->points;
    if (order->ends)
        rtk_match_end(match, "as ordered");
}

static rtk_game the_quarry;

static void describe_quarry(void)
{
    static rtk_kind kinds[] = { [NOISE] = { "noise", RTK_LAYOUT(QuarryNoise, NOISE_FIELDS), make_noise } };
    memcpy(kinds, WORKSHOP.kinds, NOISE * sizeof *kinds);
    the_quarry = WORKSHOP;
    the_quarry.name = "quarry";
    the_quarry.parameters = (rtk_layout)RTK_LAYOUT(QuarryParameters, PARAMETER_FIELDS);
    the_quarry.backend_command = (rtk_layout)RTK_LAYOUT(QuarryOrder, ORDER_FIELDS);
    the_quarry.result = (rtk_layout)RTK_LAYOUT(QuarryResult, RESULT_FIELDS);
    the_quarry.kinds = kinds;
    the_quarry.kind_count = NOISE + 1;
    the_quarry.setup = setup;
    the_quarry.obey_backend = obey_backend;
}

const rtk_game* quarry(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_quarry);
    return &the_quarry;
}

/* ---- Parties ---- */

Party party_open(rtk_host_desc desc)
{
    rtk_error error;
    desc.game = desc.game ? desc.game : quarry();
    desc.seed = desc.seed ? desc.seed : 1;
    Party party = { .host = rtk_host_open(&desc, &error) };
    if (!party.host)
        fail_msg("%s", error.message);
    return party;
}

void party_close(Party* party)
{
    for (uint32_t i = 0; i < party->count; i++)
        rtk_client_close(party->clients[i]);
    rtk_host_close(party->host);
}

rtk_client* party_add(Party* party, rtk_client_desc desc)
{
    rtk_error error;
    bool is_local = !desc.address && !desc.transport;
    desc.game = desc.game || is_local ? desc.game : quarry();
    rtk_client* client = is_local ? rtk_host_join(party->host, &desc, &error) : rtk_client_open(&desc, &error);
    if (!client)
        fail_msg("%s", error.message);
    return party->clients[party->count++] = client;
}

void party_frame(Party* party, uint64_t length_us)
{
    party->now_us += length_us;
    rtk_host_update(party->host, party->now_us);
    for (uint32_t i = 0; i < party->count; i++)
        party->states[i] = rtk_client_update(party->clients[i], party->now_us, &party->input);
}

void party_run(Party* party, uint32_t frames)
{
    while (frames-- > 0)
        party_frame(party, FRAME_US);
}

void party_await(Party* party, rtk_client_state state)
{
    uint32_t last = party->count - 1;
    for (int frame = 0; frame < 3600 && party->states[last] != state && party->states[last] != RTK_CLOSED; frame++)
        party_run(party, 1);
    if (party->states[last] != state)
        fail_msg("the client is in state %d, not %d: %s", party->states[last], state,
            rtk_client_error(party->clients[last])->message);
}

/* ---- The relay ---- */

static void relay_send(void* context, const rtk_address* to, const void* datagram, size_t size)
{
    const RelayUser* user = context;
    RelayService* service = user->service;
    assert_in_range(size, 1, service->mtu);
    service->largest = size > service->largest ? size : service->largest;
    service->carried++;
    if ((service->loses_every && service->carried % service->loses_every == 0)
        || service->queued == sizeof service->queue / sizeof *service->queue)
        return;
    service->queue[service->queued].from = user->id;
    service->queue[service->queued].to = *to;
    service->queue[service->queued].size = size;
    memcpy(service->queue[service->queued++].bytes, datagram, size);
}

static bool relay_receive(void* context, rtk_address* from, void* buffer, size_t* size)
{
    const RelayUser* user = context;
    RelayService* service = user->service;
    for (uint32_t i = 0; i < service->queued; i++)
        if (memcmp(&service->queue[i].to, &user->id, sizeof user->id) == 0) {
            *from = service->queue[i].from;
            *size = service->queue[i].size;
            memcpy(buffer, service->queue[i].bytes, *size);
            memmove(&service->queue[i], &service->queue[i + 1], (--service->queued - i) * sizeof *service->queue);
            return true;
        }
    return false;
}

RelayService* relay_service_create(uint32_t mtu)
{
    RelayService* service = calloc(1, sizeof *service);
    service->mtu = mtu;
    for (uint8_t i = 0; i < 4; i++) {
        RelayUser* user = &service->users[i];
        *user = (RelayUser) { service, { sizeof user->id.bytes, "a user of the relay service: " },
            { user, relay_send, relay_receive, mtu } };
        user->id.bytes[sizeof user->id.bytes - 1] = i;
    }
    return service;
}

void keep_line(void* log_text, const char* line)
{
    char* text = ((LogText*)log_text)->text;
    (void)snprintf(text + strlen(text), sizeof(LogText) - strlen(text), "%s\n", line);
}

size_t count_own(const char* kind)
{
    char pattern[32];
    glob_t found;
    (void)snprintf(pattern, sizeof pattern, "/proc/self/%s/*", kind);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}
