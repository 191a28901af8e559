/* Clients in the host's own process, and their links. */
#include "client/client.h"
#include "server/host/host.h"
#include "server/json/record.h"

static LocalClient** find_local(const rtk_host* host, const rtk_client* client)
{
    FOR_EACH (local, host->locals)
        if ((*local)->client == client)
            return local;
    return NULL;
}

static void forget_local(void* context, const rtk_client* client)
{
    rtk_host* host = context;
    LocalClient** local = find_local(host, client);
    host_unplug((*local)->end);
    memory_free(*local);
    *local = host->locals.items[--host->locals.count];
}

void host_cut_off_locals(rtk_host* host)
{
    FOR_EACH (local, host->locals) {
        client_cut_off((*local)->client, &host->ending);
        host_unplug((*local)->end);
        memory_free(*local);
    }
    ARRAY_FREE(host->locals);
}

rtk_client* rtk_host_join(rtk_host* host, const rtk_client_desc* given, rtk_error* error)
{
    rtk_client_desc desc = given ? *given : (rtk_client_desc) { 0 };
    if (!host_is_running(host, error)
        || !((!desc.address && !desc.transport)
            || FAIL(error, RTK_ERROR_ARGUMENT, "a local client has no address or transport; use rtk_client_open")))
        return NULL;
    Host* end = network_add_host(&host->network);
    desc.game = desc.game ? desc.game : host->setup.schema->rules->game;
    desc.match = desc.match ? desc.match : host->match_name;
    desc.transport = &end->transport;
    desc.transport_address = host->network.hosts.items[0]->address;
    rtk_client* client = rtk_client_open(&desc, error);
    if (!client)
        return NULL;
    LocalClient* local = ARRAY_PUSH(host->locals) = NEW(LocalClient);
    *local = (LocalClient) { client, .end = end };
    end->conditions = &local->conditions;
    client->tether = (Tether) { &host->network.now_us, forget_local, host };
    return client;
}

static bool write_ticket(const rtk_layout* layout, const void* ticket, Claims* claims, rtk_error* error)
{
    if (layout->size == 0)
        return FAIL(error, RTK_ERROR_ARGUMENT, "there is a ticket, but the rtk_game has no .ticket");
    Input clamped;
    input_sanitize(layout, memcpy(&clamped, ticket, layout->size));
    json_t* json = json_with_record(json_object(), layout, clamped.bytes, false);
    size_t size = json_dumpb(json, claims->ticket, MAX_TICKET_JSON_BYTES, JSON_COMPACT);
    json_decref(json);
    return size <= MAX_TICKET_JSON_BYTES
        || FAIL(error, RTK_ERROR_LIMIT, "as JSON the ticket has %zu bytes, and a token holds %d", size,
            MAX_TICKET_JSON_BYTES);
}

/* The host is its own backend, so the client comes in as any other with a token does. */
rtk_client* rtk_host_join_as(
    rtk_host* host, const rtk_client_desc* given, const char* account, const void* ticket, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    rtk_client_desc desc = given ? *given : (rtk_client_desc) { 0 };
    account = account ? account : "";
    if (!host_is_running(host, error))
        return NULL;
    Claims claims = claims_of(
        host->match_name, account, NULL, server_utc(&host->server->config, host->network.now_us) + MAX_TOKEN_SECONDS);
    bool is_good =
        (!desc.token || FAIL(error, RTK_ERROR_ARGUMENT, "a token has its own account and ticket; use rtk_host_join"))
        && ((strlen(account) <= RTK_MAX_NAME_BYTES && text_make_printable(claims.account))
            || FAIL(error, RTK_ERROR_ARGUMENT, "an account is up to %d bytes of printable UTF-8", RTK_MAX_NAME_BYTES))
        && (!ticket || write_ticket(&host->setup.schema->rules->game->ticket, ticket, &claims, error));
    if (!is_good)
        return NULL;
    char token[TOKEN_TEXT_BYTES];
    token_write(host->local_keys.keys, &claims, token);
    desc.token = token;
    return rtk_host_join(host, &desc, error);
}

bool rtk_host_set_link(rtk_host* host, const rtk_client* client, const Conditions* conditions, rtk_error* error)
{
    STANDARD_FLOAT_MODE;
    LocalClient** local = host ? find_local(host, client) : NULL;
    if (!local)
        return FAIL(
            error, RTK_ERROR_ARGUMENT, host ? "the client is not from this host's rtk_host_join" : "the host is NULL");
    if (conditions && !conditions_check(conditions, error))
        return false;
    (*local)->conditions = conditions ? *conditions : (Conditions) { 0 };
    return true;
}
