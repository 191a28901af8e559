#include "box2d/world/tree_cast.h"

#include <math.h>

#define MISSED 2.0f

typedef struct {
    const TreeNode* nodes;
    const TreeCast* cast;
    rtk_vec2 lower_origin, upper_origin; /* that a box's corners are measured from, which pads it */
    rtk_vec2 scale; /* from metres to fractions of the way */
} Walk;

/* It stays finite, so that no product is NaN. */
static float inverse(float length)
{
    return fabsf(length) > 1e-20f ? 1 / length : 1e20f;
}

static inline float entry_into(const Walk* walk, int32_t node)
{
    const Bounds* box = &walk->nodes[node].bounds;
    rtk_vec2 lower = vec_sub(box->lower, walk->lower_origin), upper = vec_sub(box->upper, walk->upper_origin);
    rtk_vec2 first = vec(lower.x * walk->scale.x, lower.y * walk->scale.y),
             second = vec(upper.x * walk->scale.x, upper.y * walk->scale.y);
    rtk_vec2 in = vec_min(first, second), out = vec_max(first, second);
    float enters = max_float(max_float(in.x, in.y), 0);
    return enters <= min_float(out.x, out.y) ? enters : MISSED;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the tree, which is balanced
static void descend(const Walk* walk, int32_t index)
{
    while (walk->nodes[index].height > 0) {
        const int32_t* children = walk->nodes[index].children;
        const float entries[2] = { entry_into(walk, children[0]), entry_into(walk, children[1]) };
        const int nearer = entries[1] < entries[0];
        if (entries[nearer] > walk->cast->fraction)
            return;
        index = children[nearer];
        if (entries[!nearer] > walk->cast->fraction)
            continue;
        descend(walk, index);
        if (entries[!nearer] > walk->cast->fraction)
            return;
        index = children[!nearer];
    }
    walk->cast->visit(walk->cast->context, (uint32_t)walk->nodes[index].shape);
}

void tree_cast(GlueWorld* world, Tree tree, const TreeCast* cast)
{
    const TreeParts parts = glue_tree_parts(world, tree);
    const rtk_vec2 from = cast->from, to = cast->to;
    const Bounds around = bounds_pad(cast->around, 1e-6f * (fabsf(from.x) + fabsf(from.y) + fabsf(to.x) + fabsf(to.y)));
    const Walk walk = { parts.nodes, cast, vec_add(from, around.upper), vec_add(from, around.lower),
        vec(inverse(to.x - from.x), inverse(to.y - from.y)) };
    if (parts.node_count > 0 && entry_into(&walk, *parts.root) <= cast->fraction)
        descend(&walk, *parts.root);
}
