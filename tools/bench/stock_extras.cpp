#include "box2d/glue/box2d_prelude.h"

#include <retick/world.h>

extern "C" {
#include "tools/bench/stock_extras.h"
}

namespace stock_box2d {
#include <box2d/box2d.h>
}

using namespace stock_box2d;

namespace {

struct NearestHit : b2RayCastCallback {
    bool is_found = false;

    float ReportFixture(
        b2Fixture* /*fixture*/, const b2Vec2& /*point*/, const b2Vec2& /*normal*/, float fraction) override
    {
        is_found = true;
        return fraction;
    }
};

struct BoxOverlaps : b2QueryCallback {
    b2PolygonShape box;
    b2Transform place;
    uint32_t count = 0;

    bool ReportFixture(b2Fixture* fixture) override
    {
        count += b2TestOverlap(&box, 0, fixture->GetShape(), 0, place, fixture->GetBody()->GetTransform());
        return true;
    }
};

}

bool stock_cast_ray(const StockWorld* world, rtk_vec2 from, rtk_vec2 to)
{
    NearestHit hit;
    reinterpret_cast<const b2World*>(world)->RayCast(&hit, { from.x, from.y }, { to.x, to.y });
    return hit.is_found;
}

uint32_t stock_overlap_box(const StockWorld* world, rtk_vec2 lower, rtk_vec2 upper)
{
    const b2AABB bounds = { { lower.x, lower.y }, { upper.x, upper.y } };
    BoxOverlaps overlaps;
    overlaps.box.SetAsBox(bounds.GetExtents().x, bounds.GetExtents().y);
    overlaps.place.SetIdentity();
    overlaps.place.p = bounds.GetCenter();
    reinterpret_cast<const b2World*>(world)->QueryAABB(&overlaps, bounds);
    return overlaps.count;
}

void stock_destroy_body(StockWorld* world, StockBody* body)
{
    reinterpret_cast<b2World*>(world)->DestroyBody(reinterpret_cast<b2Body*>(body));
}
