/* Box2D balances a tree by height alone, so its boxes overlap more and more, until a search among thousands of fast
 * bodies costs double. Once a tree has changed enough to pay for it, its proxies are grouped anew. */
#include "box2d/step/stepper.h"

enum { NO_NODE = -1, FEW_INSERTIONS = 64 };

typedef struct {
    float centre[2];
    int32_t node;
} Leaf;

typedef struct {
    TreeNode* nodes;
    int32_t* spare; /* the inner nodes, to be used again */
} Builder;

static int widest_axis(const Leaf* leaves, uint32_t count)
{
    Bounds all = bounds_around(vec(leaves->centre[0], leaves->centre[1]), 0);
    for (uint32_t i = 1; i < count; i++)
        all = bounds_union(all, bounds_around(vec(leaves[i].centre[0], leaves[i].centre[1]), 0));
    return all.upper.y - all.lower.y > all.upper.x - all.lower.x;
}

/* Hoare's selection: afterwards none before the middle is greater than any after it. */
static void part_at_median(Leaf* leaves, uint32_t count, int axis)
{
    const int32_t middle = (int32_t)(count / 2);
    for (int32_t low = 0, high = (int32_t)count - 1; low < high;) {
        const float pivot = leaves[middle].centre[axis];
        int32_t i = low, j = high;
        while (i <= j) {
            while (leaves[i].centre[axis] < pivot)
                i++;
            while (pivot < leaves[j].centre[axis])
                j--;
            if (i > j)
                break;
            const Leaf swapped = leaves[i];
            leaves[i++] = leaves[j];
            leaves[j--] = swapped;
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

/* Equal halves give Box2D no reason to rotate it again. */
// NOLINTNEXTLINE(misc-no-recursion): each level halves the leaves
static int32_t build(Builder* builder, Leaf* leaves, uint32_t count, int32_t parent)
{
    const int32_t index = count == 1 ? leaves->node : *builder->spare++;
    TreeNode* node = &builder->nodes[index];
    node->parent = parent;
    if (count == 1)
        return index;
    if (count > 2)
        part_at_median(leaves, count, widest_axis(leaves, count));
    node->children[0] = build(builder, leaves, count / 2, index);
    node->children[1] = build(builder, leaves + count / 2, count - count / 2, index);
    const TreeNode *first = &builder->nodes[node->children[0]], *second = &builder->nodes[node->children[1]];
    node->bounds = bounds_union(first->bounds, second->bounds);
    node->height = 1 + MAX(first->height, second->height);
    return index;
}

static void regroup(TreeParts tree, uint32_t leaf_count, Scratch* scratch)
{
    Leaf* leaves = scratch_reserve(scratch, leaf_count * (sizeof(Leaf) + sizeof(int32_t)));
    int32_t* inner = (int32_t*)(leaves + leaf_count);
    for (int32_t i = 0, found = 0, inner_count = 0; found + inner_count < (int32_t)tree.node_count; i++) {
        const Bounds bounds = tree.nodes[i].bounds;
        if (tree.nodes[i].height == 0)
            leaves[found++] = (Leaf) { { bounds.lower.x + bounds.upper.x, bounds.lower.y + bounds.upper.y }, i };
        else if (tree.nodes[i].height > 0)
            inner[inner_count++] = i;
    }
    *tree.root = build(&(Builder) { tree.nodes, inner }, leaves, leaf_count, NO_NODE);
    *tree.insertions = 0;
}

void regroup_trees(rtk_world* world)
{
    for (Tree kind = STATIC_TREE; kind <= SENSOR_TREE; kind++) {
        const TreeParts tree = glue_tree_parts(world->glue, kind);
        const uint32_t leaf_count = (tree.node_count + 1) / 2,
                       due = FEW_INSERTIONS + (kind == STATIC_TREE ? leaf_count / 2 : 2 * leaf_count);
        if (leaf_count > 0 && (uint32_t)*tree.insertions >= due)
            regroup(tree, leaf_count, &world->stepper->tree_memory);
    }
}
