/* neighbour ADDRESS: a game that has a Box2D and an ENet of its own, and uses them beside retick's. */
#include "player.h"

#include <box2d/box2d.h>
#include <cstdio>
#include <enet/enet.h>

namespace {

struct TouchCounter : b2ContactListener {
    int touches = 0;

    void BeginContact(b2Contact* /*contact*/) override
    {
        touches++;
    }
};

bool own_box2d_works()
{
    TouchCounter counter;
    b2World world(b2Vec2(0, -10));
    world.SetContactListener(&counter);
    b2BodyDef def;
    b2PolygonShape box;
    box.SetAsBox(0.5f, 0.5f);
    world.CreateBody(&def)->CreateFixture(&box, 0);
    def.type = b2_dynamicBody;
    def.position.y = 2;
    b2Body* crate = world.CreateBody(&def);
    crate->CreateFixture(&box, 1);
    for (int tick = 0; tick < 120; tick++)
        world.Step(1.0f / 60, 8, 3);
    return counter.touches > 0 && b2Abs(crate->GetPosition().y - 1) < 0.05f;
}

/* Over real sockets, which retick's ENet does not have. */
bool own_enet_works()
{
    ENetAddress address = {};
    if (enet_initialize() != 0 || enet_address_set_host_ip(&address, "127.0.0.1") != 0)
        return false;
    ENetHost *server = enet_host_create(&address, 1, 1, 0, 0), *client = enet_host_create(&address, 1, 1, 0, 0);
    if (!server || !client || !enet_host_connect(client, &server->address, 1, 42))
        return false;
    ENetEvent event = {};
    for (int turn = 0; turn < 1000 && event.type != ENET_EVENT_TYPE_CONNECT; turn++) {
        enet_host_service(client, &event, 1);
        enet_host_service(server, &event, 1);
    }
    enet_host_destroy(client);
    enet_host_destroy(server);
    return event.type == ENET_EVENT_TYPE_CONNECT && event.data == 42;
}

bool report(const char* what, bool works)
{
    printf("%s %s\n", what, works ? "works" : "is broken");
    return works;
}

}

int main(int argc, char** argv)
{
    return !(argc == 2 && report("Box2D", own_box2d_works()) && report("ENet", own_enet_works())
        && report("retick", play(argv[1], RTK_EXACT, 20, nullptr)));
}
