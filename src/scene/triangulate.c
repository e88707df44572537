/* Ear clipping, on an integer grid so that every test is exact. A tree of boxes finds the corners
 * that stand in an ear's way, and a queue retries a corner only when its neighbours change. */
#include "scene/triangulate.h"

#include "base/memory.h"
#include "base/vector.h"

#include <float.h>

enum {
    GRID_BITS = 29,      /* twice the area of any triangle is then below 2^60 */
    MAX_BLUR = 1 << 18,  /* a thousandth of the polygon's size */
    QUEUE_PER_CORNER = 3 /* its own entry, and its neighbours' when it is clipped */
};

typedef struct polygon {
    const float *positions;
    const uint32_t *corners;
    uint32_t count;
    dvec3 normal;
} polygon;

typedef struct point {
    int32_t x, y;
} point;

typedef struct box {
    point min, max;
} box;

typedef struct corner {
    point at;
    uint32_t previous, next, leaf;
    size_t ticket; /* its latest place in the queue */
} corner;

typedef struct leaf {
    point at;
    uint32_t corner;
} leaf;

typedef struct clipper {
    corner *ring;
    leaf *leaves;
    box *tree; /* node i holds 2i and 2i + 1; leaf i is node count + i, empty if it is convex */
    uint32_t *queue;
    size_t count, queued;
    uint32_t left, any; /* how many corners remain, and one of them */
    int32_t blur;       /* how far rounding to floats may have moved a corner */
    uint32_t *triangles;
} clipper;

static const box empty_box = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};

/* From corner 0 to corner i. */
static dvec3 spoke(const polygon *p, uint32_t i) {
    return dsub(dvec3_from(p->positions + 3 * (size_t)p->corners[i]),
                dvec3_from(p->positions + 3 * (size_t)p->corners[0]));
}

/* Whether the spokes sweep steadily through less than half a turn. A fan with a triangle of no area
 * does not count: it would leave a corner in the middle of an edge, where cracks open. */
static bool fan_fits(const polygon *p) {
    const dvec3 first = spoke(p, 1);
    dvec3 last = first;
    for (uint32_t i = 2; i < p->count; i++) {
        const dvec3 next = spoke(p, i);
        if (ddot(dcross(last, next), p->normal) <= 0 || ddot(dcross(first, next), p->normal) <= 0)
            return false;
        last = next;
    }
    return true;
}

static uint32_t *write_triangle(uint32_t *triangles, uint32_t a, uint32_t b, uint32_t c) {
    triangles[0] = a;
    triangles[1] = b;
    triangles[2] = c;
    return triangles + 3;
}

/* Twice the area: positive if c is on the left of the line from a to b. */
static int64_t turn(point a, point b, point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static bool same(point a, point b) { return a.x == b.x && a.y == b.y; }

static box join(box a, box b) {
    return (box){{MIN(a.min.x, b.min.x), MIN(a.min.y, b.min.y)},
                 {MAX(a.max.x, b.max.x), MAX(a.max.y, b.max.y)}};
}

/* Orders leaves along the Z curve (Chan, "Closest-point problems simplified on the RAM", 2002). */
static int compare_leaves(const void *first, const void *second) {
    const leaf *a = first, *b = second;
    const uint32_t x = (uint32_t)(a->at.x ^ b->at.x), y = (uint32_t)(a->at.y ^ b->at.y);
    if (x == 0 && y == 0)
        return a->corner < b->corner ? -1 : 1;
    const bool y_decides = x < y && x < (x ^ y);
    return y_decides ? a->at.y - b->at.y : a->at.x - b->at.x;
}

/* Lays the corners on the grid, in the polygon's plane. A power of two keeps straight runs so. */
static void project(clipper *c, const polygon *p) {
    double reach = 0;
    for (uint32_t i = 1; i < p->count; i++)
        reach = fmax(reach, dlength(spoke(p, i)));
    int exponent;
    (void)frexp(reach, &exponent);
    const double scale = ldexp(1, GRID_BITS - 1 - exponent);
    const double largest = dlength(dvec3_from(p->positions + 3 * (size_t)p->corners[0])) + reach;
    c->blur = (int32_t)fmin(largest * FLT_EPSILON * scale, MAX_BLUR);
    const dvec3 right = dperpendicular(p->normal), up = dcross(p->normal, right);
    for (uint32_t i = 0; i < p->count; i++) {
        const dvec3 scaled = dscale(spoke(p, i), scale);
        const point at = {(int32_t)lrint(ddot(scaled, right)) + (1 << GRID_BITS),
                          (int32_t)lrint(ddot(scaled, up)) + (1 << GRID_BITS)};
        c->ring[i] = (corner){at, (i ? i : p->count) - 1, (i + 1) % p->count};
        c->leaves[i] = (leaf){at, i};
    }
}

static box leaf_box(const clipper *c, uint32_t i) {
    const corner *b = &c->ring[i];
    const bool convex = turn(c->ring[b->previous].at, b->at, c->ring[b->next].at) > 0;
    return convex ? empty_box : (box){b->at, b->at};
}

static void build_tree(clipper *c) {
    qsort(c->leaves, c->count, sizeof *c->leaves, compare_leaves);
    for (uint32_t i = 0; i < c->count; i++) {
        c->ring[c->leaves[i].corner].leaf = i;
        c->tree[c->count + i] = leaf_box(c, c->leaves[i].corner);
    }
    for (size_t node = c->count - 1; node > 0; node--)
        c->tree[node] = join(c->tree[2 * node], c->tree[2 * node + 1]);
}

static void refit(clipper *c, uint32_t i, box bounds) {
    for (size_t node = c->count + c->ring[i].leaf; node > 0; node /= 2) {
        if (same(c->tree[node].min, bounds.min) && same(c->tree[node].max, bounds.max))
            return;
        c->tree[node] = bounds;
        if (node > 1)
            bounds = join(bounds, c->tree[node ^ 1]);
    }
}

/* Whether some of the box is on the line from a to b, or on its left. */
static bool reaches(box bounds, point a, point b) {
    const point leftmost = {b.y > a.y ? bounds.min.x : bounds.max.x,
                            b.x > a.x ? bounds.max.y : bounds.min.y};
    return turn(a, b, leftmost) >= 0;
}

/* Repeats of the ends of the ear's cut are never in its way: keyholes are made of them. A corner
 * that touched one of its sides may have been rounded to just beyond it, hence the blur. */
static bool touches(box bounds, int32_t blur, const point ear[3], box ear_bounds) {
    const box wide = {{bounds.min.x - blur, bounds.min.y - blur},
                      {bounds.max.x + blur, bounds.max.y + blur}};
    if (bounds.min.x > bounds.max.x || wide.min.x > ear_bounds.max.x ||
        wide.max.x < ear_bounds.min.x || wide.min.y > ear_bounds.max.y ||
        wide.max.y < ear_bounds.min.y)
        return false;
    if (same(bounds.min, bounds.max) && (same(bounds.min, ear[0]) || same(bounds.min, ear[2])))
        return false;
    return reaches(bounds, ear[2], ear[0]) && reaches(wide, ear[0], ear[1]) &&
           reaches(wide, ear[1], ear[2]);
}

/* Whether an edge from a point that touches the ear is not kept out by one of its two sides. */
static bool enters(const point ear[3], point from, point to) {
    for (int side = 0; side < 2; side++)
        if (turn(ear[side], ear[side + 1], from) <= 0 && turn(ear[side], ear[side + 1], to) <= 0)
            return false;
    return true;
}

static bool obstructed(const clipper *c, const point ear[3]) {
    const box bounds =
        join(join((box){ear[0], ear[0]}, (box){ear[1], ear[1]}), (box){ear[2], ear[2]});
    size_t node = 1;
    do {
        if (touches(c->tree[node], c->blur, ear, bounds)) {
            if (node < c->count) {
                node *= 2;
                continue;
            }
            const corner *p = &c->ring[c->leaves[node - c->count].corner];
            if (enters(ear, p->at, c->ring[p->previous].at) ||
                enters(ear, p->at, c->ring[p->next].at))
                return true;
        }
        node++; /* to the next sibling of this node or of an ancestor */
        node >>= __builtin_ctzll(node);
    } while (node > 1);
    return false;
}

/* Ears can go, and so can repeated corners, spikes, and corners that turn less than the slack. */
static bool can_clip(const clipper *c, const corner *tip, int64_t slack) {
    const point ear[3] = {c->ring[tip->previous].at, tip->at, c->ring[tip->next].at};
    const int64_t area = turn(ear[0], ear[1], ear[2]);
    if (llabs(area) < slack)
        return true;
    if (area != 0)
        return area > 0 && !obstructed(c, ear);
    const int64_t onward = (int64_t)(ear[1].x - ear[0].x) * (ear[2].x - ear[1].x) +
                           (int64_t)(ear[1].y - ear[0].y) * (ear[2].y - ear[1].y);
    return onward <= 0;
}

/* Sending a neighbour to the back keeps triangles small, where clipping it next would fan out. */
static void enqueue(clipper *c, uint32_t i) {
    c->ring[i].ticket = c->queued;
    c->queue[c->queued++] = i;
}

static void clip(clipper *c, uint32_t i) {
    const uint32_t neighbours[2] = {c->ring[i].previous, c->ring[i].next};
    c->triangles = write_triangle(c->triangles, neighbours[0], i, neighbours[1]);
    c->ring[neighbours[0]].next = neighbours[1];
    c->ring[neighbours[1]].previous = neighbours[0];
    c->any = neighbours[1];
    c->left--;
    refit(c, i, empty_box);
    for (int side = 0; side < 2; side++) {
        refit(c, neighbours[side], leaf_box(c, neighbours[side]));
        enqueue(c, neighbours[side]);
    }
}

static void clip_until_stuck(clipper *c, int64_t slack) {
    c->queued = 0;
    for (uint32_t n = 0, i = c->any; n < c->left; n++, i = c->ring[i].next)
        enqueue(c, i);
    for (size_t ticket = 0; ticket < c->queued && c->left > 2; ticket++) {
        const uint32_t i = c->queue[ticket];
        if (c->ring[i].ticket == ticket && can_clip(c, &c->ring[i], slack))
            clip(c, i);
    }
}

static bool lay_out(clipper *c, triangulator *scratch) {
    const size_t per_corner =
        sizeof(corner) + sizeof(leaf) + 2 * sizeof(box) + QUEUE_PER_CORNER * sizeof(uint32_t);
    size_t capacity = scratch->bytes / per_corner;
    if (!ph_reserve(&scratch->block, &capacity, c->count, per_corner))
        return false;
    scratch->bytes = capacity * per_corner;
    c->ring = scratch->block;
    c->leaves = (leaf *)(c->ring + c->count);
    c->tree = (box *)(c->leaves + c->count);
    c->queue = (uint32_t *)(c->tree + 2 * c->count);
    return true;
}

bool ph_triangulate(triangulator *scratch, const float *positions, const uint32_t *corners,
                    uint32_t count, const float normal[3], uint32_t *triangles) {
    const polygon p = {positions, corners, count, dvec3_from(normal)};
    if (count <= 3 || dzero(p.normal) || fan_fits(&p)) {
        for (uint32_t i = 2; i < count; i++)
            triangles = write_triangle(triangles, 0, i - 1, i);
        return true;
    }
    clipper c = {.count = count, .left = count, .triangles = triangles};
    if (!lay_out(&c, scratch))
        return false;
    project(&c, &p);
    build_tree(&c);
    /* Only a polygon that crosses itself needs slack. It gives up its smallest corners first. */
    clip_until_stuck(&c, 0);
    for (int bits = 0; c.left > 2; bits += 4)
        clip_until_stuck(&c, (int64_t)1 << bits);
    return true;
}
