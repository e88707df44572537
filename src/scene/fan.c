#include "scene/fan.h"

#include "base/float4.h"
#include "base/memory.h"
#include "base/vector.h"
#include "scene/baseline_lanes.h"
#include "scene/xyz_hash.h"

enum {
    EXACT_LIMIT = 64, /* wedges; beyond it, those with like normals are tested as one */
    AT_ONCE = 8,      /* wedges that are compared with one; most fans have no more */
    CELLS_ACROSS = 8, /* a side of the cube that sorts normals into cells */
    CELLS = 6 * CELLS_ACROSS * CELLS_ACROSS,
    NO_SHEET = INT32_MAX
};

crease_test ph_crease_test(double degrees) {
    const double slack = 1e-6; /* normals are floats, and a crease of 90 must take in a cube's */
    return (crease_test){(float)(cos(radians(degrees)) - slack),
                         (float)cos(radians(fmin(degrees, 40) / 2))};
}

/* A bit for each of count words that equals the one sought. They are padded to AT_ONCE. */
static inline uint64_t find_equal(const uint32_t *words, size_t count, uint32_t sought) {
    uint64_t found = 0;
    for (size_t first = 0; first < count; first += AT_ONCE) {
        UNROLLED
        for (size_t i = 0; i < AT_ONCE; i += LANES) {
            const vmask equals = equal_int(load_int(words + first + i), splat_int((int32_t)sought));
            found |= (uint64_t)mask_bits(equals) << (first + i);
        }
    }
    return found & UINT64_MAX >> (64 - count);
}

typedef struct fan_edges {
    wedge *wedges;
    size_t count;
    uint32_t previous[EXACT_LIMIT], next[EXACT_LIMIT];
} fan_edges;

/* Spreads a wedge's sheet round the vertex, starting across its edge toward another vertex, for as
 * long as each edge has just one other wedge. */
static void walk_sheet(const fan_edges *fan, size_t from, uint32_t vertex) {
    for (;;) {
        const uint64_t others = (find_equal(fan->previous, fan->count, vertex) |
                                 find_equal(fan->next, fan->count, vertex)) &
                                ~((uint64_t)1 << from);
        if (others == 0 || (others & (others - 1)) != 0)
            return;
        const size_t to = (size_t)__builtin_ctzll(others);
        if (fan->wedges[to].side != NO_SHEET)
            return;
        const bool runs_the_same_way = (fan->next[from] == vertex) == (fan->next[to] == vertex);
        fan->wedges[to].side = fan->wedges[from].side ^ runs_the_same_way;
        vertex = fan->next[to] == vertex ? fan->previous[to] : fan->next[to];
        from = to;
    }
}

static void find_sheets(wedge *wedges, size_t count) {
    fan_edges fan;
    fan.wedges = wedges;
    fan.count = count;
    for (size_t i = count; i % AT_ONCE != 0; i++)
        fan.previous[i] = fan.next[i] = 0;
    for (size_t i = 0; i < count; i++) {
        fan.previous[i] = wedges[i].previous;
        fan.next[i] = wedges[i].next;
        wedges[i].side = NO_SHEET;
    }
    for (size_t i = 0; i < count; i++) {
        if (wedges[i].side != NO_SHEET)
            continue;
        wedges[i].side = 2 * (int32_t)i;
        walk_sheet(&fan, i, wedges[i].next);
        walk_sheet(&fan, i, wedges[i].previous);
    }
}

/* Where no edge tells how two polygons are wound, the way their normals point does. The sign bit is
 * set where the other is wound against the own. */
KERNEL vfloat winding_of(vint own_side, int32_t other_side, vfloat cosine) {
    const vint apart = own_side ^ other_side;
    return keep(equal_int(apart, splat_int(1)) |
                    (less_int(splat_int(1), apart) & less(cosine, splat(0))),
                splat(-1));
}

/* Of the others that are within the crease. Lowers lowest to the least cosine with any. */
KERNEL vvec3 mean_near(vvec3 own, const vint *side, const wedge *others, size_t count,
                       crease_test crease, vfloat *lowest) {
    vvec3 sum = {0};
    vfloat total = splat(0);
    for (const wedge *other = others; other < others + count; other++) {
        const vvec3 normal = splat3(other->normal);
        const vfloat cosine = dot(own, normal);
        const vfloat sign = side ? winding_of(*side, other->side, cosine) : splat(0);
        const vfloat weight = keep(negate(less(with_sign_of(cosine, sign), splat(crease.cosine))),
                                   splat(other->weight));
        sum = add(sum, scale(normal, with_sign_of(weight, sign)));
        total += weight;
        *lowest = minimum(*lowest, cosine);
    }
    sum = scale(sum, 1 / (total + 1e-30F));
    const vfloat length = square_root(dot(sum, sum));
    const vmask is_clear = less(splat(1e-6F), length);
    const vvec3 mean = {sum.x / length, sum.y / length, sum.z / length};
    return add(keep3(is_clear, mean), keep3(negate(is_clear), own));
}

/* Without by_sides, it takes all to be wound alike. Says whether some pair would be within the
 * crease if one were turned over. */
KERNEL bool smooth_with(wedge *wedges, size_t count, const wedge *others, size_t other_count,
                        crease_test crease, bool by_sides) {
    vfloat lowest = splat(1);
    for (size_t first = 0; first < count; first += LANES) {
        wedge *own[LANES];
        const float *normals[LANES];
        int32_t sides[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            own[lane] = &wedges[MIN(first + lane, count - 1)];
            normals[lane] = (const float *)own[lane];
            sides[lane] = by_sides ? own[lane]->side : 0;
        }
        const vint side = load_int(sides);
        const vvec3 means = mean_near(xyz(load_records(normals)), by_sides ? &side : NULL, others,
                                      other_count, crease, &lowest);
        for (size_t lane = 0; lane < LANES; lane++)
            fstore(in_lane(means, lane), own[lane]->smoothed);
    }
    return any(less(lowest, splat(0)) & negate(less(-lowest, splat(crease.cosine))));
}

static size_t cell_of(const float normal[3]) {
    size_t major = fabsf(normal[1]) > fabsf(normal[0]);
    major = fabsf(normal[2]) > fabsf(normal[major]) ? 2 : major;
    size_t cell = 2 * major + (normal[major] < 0);
    for (size_t minor = 1; minor < 3; minor++) {
        const double across =
            normal[(major + minor) % 3] / fmax(fabsf(normal[major]), 0.5); /* -1 to 1 */
        cell = cell * CELLS_ACROSS + (size_t)((across + 1) * (CELLS_ACROSS / 2.0 - 1e-3));
    }
    return cell;
}

static uint64_t scrambled(uint32_t vertex) {
    const uint64_t product = vertex * 0x9e3779b97f4a7c15U;
    return product ^ product >> 29;
}

/* In a closed fan that is wound one way, each neighbour comes once before and once after. */
static bool is_wound_one_way(const wedge *wedges, size_t count) {
    uint64_t balance = 0;
    for (const wedge *each = wedges; each < wedges + count; each++)
        balance += scrambled(each->next) - scrambled(each->previous);
    return balance == 0;
}

static void smooth_by_cells(wedge *wedges, size_t count, crease_test crease) {
    const int32_t side = is_wound_one_way(wedges, count) ? 0 : NO_SHEET;
    dvec3 sums[CELLS] = {0};
    for (size_t i = 0; i < count; i++) {
        dvec3 *sum = &sums[cell_of(wedges[i].normal)];
        *sum = dstep(*sum, dvec3_from(wedges[i].normal), wedges[i].weight);
        wedges[i].side = side;
    }
    wedge cells[CELLS];
    size_t used = 0;
    for (size_t cell = 0; cell < CELLS; cell++)
        if (!dzero(sums[cell])) {
            cells[used] = (wedge){.weight = (float)dlength(sums[cell])};
            dvec3_store(dnormalize(sums[cell]), cells[used++].normal);
        }
    (void)smooth_with(wedges, count, cells, used, crease, true);
}

/* Among no more than EXACT_LIMIT. */
static void find_repeats(wedge *wedges, size_t count) {
    uint32_t hashes[EXACT_LIMIT];
    memset(hashes + (count - 1) / AT_ONCE * AT_ONCE, 0, sizeof(uint32_t[AT_ONCE]));
    for (size_t i = 0; i < count; i++)
        hashes[i] = hash_xyz(wedges[i].smoothed);
    for (size_t i = 0; i < count; i++) {
        const size_t first = (size_t)__builtin_ctzll(find_equal(hashes, count, hashes[i]));
        wedges[i].repeats =
            same_xyz(wedges[first].smoothed, wedges[i].smoothed) ? (uint32_t)(i - first) : 0;
    }
}

void ph_smooth_fan(wedge *wedges, size_t count, crease_test crease) {
    if (count > EXACT_LIMIT) {
        smooth_by_cells(wedges, count, crease);
    } else if (!is_wound_one_way(wedges, count) ||
               smooth_with(wedges, count, wedges, count, crease, false)) {
        find_sheets(wedges, count); /* which otherwise would change nothing */
        (void)smooth_with(wedges, count, wedges, count, crease, true);
    }
    for (size_t first = 0; first < count; first += EXACT_LIMIT)
        find_repeats(wedges + first, MIN(count - first, EXACT_LIMIT));
}
