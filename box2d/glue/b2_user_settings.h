/* Box2D includes this by name when B2_USER_SETTINGS is defined. */
#pragma once

#define b2_lengthUnitsPerMeter 1.0f
#define b2_maxPolygonVertices RTK_MAX_POLYGON_POINTS

struct b2BodyUserData { };
struct b2FixtureUserData { };
struct b2JointUserData { };

inline void* b2Alloc(int32 size)
{
    return memory_allocate(static_cast<size_t>(size));
}

inline void b2Free(void* memory)
{
    memory_free(memory);
}

inline void b2Log(const char* /*format*/, ...)
{
}
