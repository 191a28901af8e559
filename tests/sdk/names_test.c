/* Connecting by host name. This program has a getaddrinfo of its own, so no name leaves it. */
#include "tests/support/hosts.h"

#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>

static uint32_t lookups;

static int read_numeric(const char* host, const char* port, struct addrinfo** found)
{
    __typeof__(getaddrinfo)* systems = dlsym(RTLD_NEXT, "getaddrinfo");
    return systems(host, port, &(struct addrinfo) { .ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICHOST }, found);
}

/* "several.test" is 127.0.0.1 to 127.0.0.4, and no other name is known. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int getaddrinfo(const char* host, const char* port, const struct addrinfo* hints, struct addrinfo** found)
{
    int status = read_numeric(host, port, found);
    if (status == 0 || hints->ai_flags & AI_NUMERICHOST)
        return status;
    lookups++;
    for (char numeric[] = "127.0.0.1"; strcmp(host, "several.test") == 0 && numeric[8] <= '4'; numeric[8]++) {
        status = read_numeric(numeric, port, found);
        found = &(*found)->ai_next;
    }
    return status;
}

/* A host on one port at each address of both names, so that every hello goes to a socket of our own. */
enum { IPV6 = 4, PLACES };

typedef struct {
    Party hosts[PLACES]; /* one that is not run is silent */
    char localhost[32], several[32];
} Street;

static Street open_street(void)
{
    Street street = { .hosts[0] = party_open((rtk_host_desc) { .listen = "127.0.0.1:0" }) };
    uint16_t port = rtk_host_port(street.hosts[0].host);
    for (int i = 1; i < PLACES; i++) {
        char address[32];
        (void)snprintf(address, sizeof address, "%s:%u",
            (const char*[]) { "127.0.0.2", "127.0.0.3", "127.0.0.4", "[::1]" }[i - 1], port);
        street.hosts[i].host = rtk_host_open(&(rtk_host_desc) { quarry(), .listen = address }, NULL);
        assert_true(street.hosts[i].host || i == IPV6);
    }
    (void)snprintf(street.localhost, sizeof street.localhost, "localhost:%u", port);
    (void)snprintf(street.several, sizeof street.several, "several.test:%u", port);
    return street;
}

static void close_street(Street* street)
{
    for (int i = 0; i < PLACES; i++)
        party_close(&street->hosts[i]);
}

/* Returns whether this machine has that address. */
static bool reach(int place, bool by_localhost)
{
    Street street = open_street();
    Party* party = &street.hosts[place];
    size_t descriptors = count_own("fd");
    bool exists = party->host != NULL;
    if (exists) {
        lookups = 0;
        party_add(party, (rtk_client_desc) { .address = by_localhost ? street.localhost : street.several });
        party_await(party, RTK_PLAYING);
        assert_int_equal(lookups, !by_localhost);
        assert_int_equal(count_own("fd"), descriptors + 1);
    }
    close_street(&street);
    return exists;
}

TEST(localhost_reaches_a_server_on_ipv4)
{
    assert_true(reach(0, true));
}

TEST(localhost_reaches_a_server_on_ipv6)
{
    if (!reach(IPV6, true))
        skip();
}

TEST(each_address_of_a_name_is_tried)
{
    for (int place = 0; place < IPV6; place++)
        assert_true(reach(place, false));
}

TEST(of_several_servers_that_answer_one_is_joined)
{
    Street street = open_street();
    party_add(&street.hosts[2], (rtk_client_desc) { .address = street.several });
    for (int turn = 0; turn < 60 * IPV6; turn++)
        party_run(&street.hosts[turn % IPV6], 1);
    uint32_t joined = 0;
    for (int place = 0; place < IPV6; place++)
        joined += rtk_player_next(rtk_host_match(street.hosts[place].host), RTK_NOBODY) == 0;
    assert_int_equal(joined, 1);
    assert_int_equal(street.hosts[2].states[0], RTK_PLAYING);
    close_street(&street);
}

TEST(errors_give_the_name)
{
    rtk_error error;
    assert_null(rtk_client_open(&(rtk_client_desc) { quarry(), .address = "nowhere.test" }, &error));
    assert_int_equal(error.code, RTK_ERROR_NETWORK);
    assert_contains(error.message, "cannot find the host \"nowhere.test\"");

    Street street = open_street();
    Party alone = { 0 };
    rtk_client* client = party_add(&alone, (rtk_client_desc) { .address = street.several });
    party_await(&alone, RTK_CLOSED);
    assert_contains(rtk_client_error(client)->message, "no answer from several.test:");
    party_close(&alone);
    close_street(&street);
}

RUN_TESTS(CASE(localhost_reaches_a_server_on_ipv4), CASE(localhost_reaches_a_server_on_ipv6),
    CASE(each_address_of_a_name_is_tried), CASE(of_several_servers_that_answer_one_is_joined),
    CASE(errors_give_the_name))
