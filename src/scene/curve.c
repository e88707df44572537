#include "scene/curve.h"

#include "scene/face_lanes.h"

enum {
    AXIS_BITS = 10,
    PLACE_BITS = 3 * AXIS_BITS,
    MAX_DIGIT_BITS = 10,
    BUCKET_BITS = 12, /* at the top of a place; each bucket is then sorted by itself, in cache */
    BUCKETS = 1 << BUCKET_BITS,
    SHARES = 16, /* of the items, which threads deal into buckets side by side */
    TWIN_REACH = 16
};

static const curve_item NOT_DRAWN = UINT64_MAX;

typedef struct curve_job {
    const mesh *mesh;
    curve_item *items, *spare;
    uint8_t *signatures;         /* for each primitive; twins have the same, below 64 */
    size_t share;                /* items in each */
    uint32_t (*starts)[BUCKETS]; /* for each share */
    atomic_bool any_twins;
} curve_job;

/* Morton's order. The stored positions span under 4 units, so the grid may wrap round. */
KERNEL vint spread_on_curve(vfloat coordinate) {
    vint bits = round_to_int(coordinate * (1 << AXIS_BITS >> 2)) & ((1 << AXIS_BITS) - 1);
    bits = (bits | bits << 16) & 0x030000ff; /* these put two zeros after each */
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

/* Of the middle of a box round four corners; negative unless they are finite. */
KERNEL vint curve_places(const mesh *owner, uint32_t corners[4][LANES]) {
    vvec3 low = grey(splat(HUGE_VALF)), high = grey(splat(-HUGE_VALF)), sum = {0};
    UNROLLED
    for (int k = 0; k < 4; k++) {
        const vvec3 at =
            xyz(gather_records(owner->geometry.attributes[POSITIONS].values, 3, corners[k]));
        low = minimum3(low, at);
        high = maximum3(high, at);
        sum = add(sum, at);
    }
    const vvec3 middle = scale(add(low, high), splat(0.5F));
    const vmask finite = less(absolute(sum.x + sum.y + sum.z), splat(HUGE_VALF));
    return spread_on_curve(middle.x) | spread_on_curve(middle.y) << 1 |
           spread_on_curve(middle.z) << 2 | negate(finite);
}

/* The position indices of a triangle, with its first again, or of the quad that it is half of. */
typedef struct outline {
    uint32_t corners[4], size;
} outline;

static inline outline outline_of(const mesh *owner, size_t primitive) {
    const uint32_t *indices = owner->geometry.attributes[POSITIONS].indices,
                   *partners = owner->geometry.partners, *at = indices + 3 * primitive;
    const bool is_quad = partners && partners[primitive] != primitive;
    return (outline){
        {at[0], at[1], at[2], is_quad ? indices[3 * (size_t)partners[primitive] + 1] : at[0]},
        3 + is_quad};
}

static size_t bucket_of(curve_item item) { return item >> (32 + PLACE_BITS - BUCKET_BITS); }

static void make_items(void *context, size_t begin, size_t end) {
    const curve_job job = *(const curve_job *)context;
    const mesh owner = *job.mesh;
    const part *run = part_of(&owner, (uint32_t)begin);
    uint32_t *counts = job.starts ? job.starts[begin / job.share] : NULL;
    for (size_t first = begin; first < end; first += LANES) {
        uint32_t corners[4][LANES];
        bool collapsed[LANES];
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t primitive = MIN(first + lane, end - 1);
            const outline own = outline_of(&owner, primitive);
            const uint32_t *at = own.corners;
            for (int k = 0; k < 4; k++)
                corners[k][lane] = at[k];
            collapsed[lane] = (at[0] == at[1]) | (at[1] == at[2]) | (at[2] == at[0]);
            job.signatures[primitive] =
                (uint8_t)((at[0] + at[1] + at[2] + (own.size == 4) * at[3]) * 0x9e3779b1U >> 26);
        }
        int32_t places[LANES];
        store_int(places, curve_places(&owner, corners));
        for (size_t lane = 0, i = first; i < MIN(first + LANES, end); lane++, i++) {
            run += run[1].first == i;
            const bool drawn = places[lane] >= 0 && !(run->kind == TRIANGLES && collapsed[lane]) &&
                               owner.drawn[run->kind];
            const curve_item item = job.spare[i] =
                drawn ? (curve_item)places[lane] << 32 | i : NOT_DRAWN;
            if (counts && drawn)
                counts[bucket_of(item)]++;
        }
    }
}

/* Stable, by some bits of each item from the 32nd up. */
static void radix_sort(curve_item *items, curve_item *spare, size_t count, int bits) {
    const int widest = count < 256 ? 6 : MAX_DIGIT_BITS;
    const int passes = (bits + widest - 1) / widest, width = (bits + passes - 1) / passes;
    const uint32_t mask = (1U << width) - 1;
    curve_item *from = items, *to = spare;
    for (int shift = 32; shift < 32 + bits; shift += width) {
        uint32_t starts[(1 << MAX_DIGIT_BITS) + 1];
        memset(starts, 0, (mask + 2) * sizeof *starts);
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift & mask) + 1]++;
        for (uint32_t digit = 1; digit <= mask; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & mask]++] = from[i];
        to = from;
        from = from == items ? spare : items;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}

static bool are_twins(const mesh *owner, curve_item first, curve_item second) {
    const outline a = outline_of(owner, (uint32_t)first), b = outline_of(owner, (uint32_t)second);
    uint32_t start = 0;
    while (start < a.size && b.corners[start] != a.corners[0])
        start++;
    bool reversed = start < a.size && a.corners[1] != a.corners[2] && a.size == b.size;
    for (uint32_t k = 1; reversed && k < a.size; k++)
        reversed = a.corners[k] == b.corners[(start + a.size - k) % a.size];
    return reversed;
}

static bool share_place(curve_item a, curve_item b) { return (a ^ b) << 1 >> 33 == 0; }

/* A face that is listed with both windings needs no back faces, and would blend twice with them.
 * The two share their place on the curve. */
static void mark_twins(curve_job *job, curve_item *items, size_t count) {
    const uint8_t *signatures = job->signatures;
    uint64_t seen = 0; /* a bit for each signature at this place */
    for (size_t i = 1; job->mesh->drawn[TRIANGLES] > 0 && i < count; i++) {
        const uint8_t own = signatures[(uint32_t)items[i]];
        seen = (seen | (uint64_t)1 << signatures[(uint32_t)items[i - 1]]) &
               -(uint64_t)share_place(items[i], items[i - 1]);
        for (size_t j = i;
             seen >> own & 1 && j-- > i - MIN(i, TWIN_REACH) && share_place(items[i], items[j]);)
            if (signatures[(uint32_t)items[j]] == own && are_twins(job->mesh, items[i], items[j])) {
                items[i] |= HAS_TWIN;
                items[j] |= HAS_TWIN;
                STORE(job->any_twins, true);
            }
    }
}

static void deal_into_buckets(void *context, size_t begin, size_t end) {
    const curve_job *job = context;
    uint32_t *next = job->starts[begin / job->share];
    for (const curve_item *item = job->spare + begin; item < job->spare + end; item++)
        if (*item != NOT_DRAWN)
            job->items[next[bucket_of(*item)]++] = *item;
}

/* Dealing has left the last share's starts at the buckets' ends. */
static void sort_buckets(void *context, size_t begin, size_t end) {
    curve_job *job = context;
    const uint32_t *ends = job->starts[SHARES - 1];
    for (size_t bucket = begin; bucket < end; bucket++) {
        const size_t first = bucket > 0 ? ends[bucket - 1] : 0, count = ends[bucket] - first;
        if (count < 2)
            continue;
        radix_sort(job->items + first, job->spare + first, count, PLACE_BITS - BUCKET_BITS);
        mark_twins(job, job->items + first, count);
    }
}

static size_t sort_in_buckets(curve_job *job, pool *workers) {
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++)
        for (size_t share = 0; share < SHARES; share++) {
            const uint32_t count = job->starts[share][bucket];
            job->starts[share][bucket] = total;
            total += count;
        }
    ph_pool_run_ranges(workers, job->mesh->primitive_count, job->share, deal_into_buckets, job);
    ph_pool_run_ranges(workers, BUCKETS, 16, sort_buckets, job);
    return total;
}

static size_t sort_whole(curve_job *job) {
    size_t count = 0;
    for (size_t i = 0; i < job->mesh->primitive_count; i++)
        if (job->spare[i] != NOT_DRAWN)
            job->items[count++] = job->spare[i];
    radix_sort(job->items, job->spare, count, PLACE_BITS);
    mark_twins(job, job->items, count);
    return count;
}

/* Brings together the items that are drawn alike, and keeps their order otherwise. */
static bool group_by_style(const curve_job *job, size_t count) {
    curve_item *order = ph_alloc(count, sizeof *order);
    if (!order)
        return false;
    uint32_t all_styles = 1;
    for (size_t i = 0; i < count; i++) {
        const uint32_t style = style_of(job->mesh, job->items[i]);
        all_styles |= style;
        order[i] = (curve_item)style << 32 | i;
    }
    radix_sort(order, job->spare, count, 32 - __builtin_clz(all_styles));
    for (size_t i = 0; i < count; i++)
        order[i] = job->items[(uint32_t)order[i]];
    memcpy(job->items, order, count * sizeof *order);
    free(order);
    return true;
}

curve_item *ph_sort_along_curve(const mesh *owner, pool *workers, size_t *count) {
    const size_t primitives = owner->primitive_count;
    const bool in_buckets = primitives > (size_t)SHARES * BUCKETS / 2;
    curve_job job = {owner,
                     ph_alloc(primitives, sizeof(curve_item)),
                     ph_alloc(primitives, sizeof(curve_item)),
                     ph_alloc(primitives, 1),
                     in_buckets ? primitives / SHARES + 1 : GRAIN,
                     in_buckets ? ph_alloc_zeroed(SHARES, sizeof *job.starts) : NULL};
    bool done = job.items && job.spare && job.signatures && (job.starts || !in_buckets);
    if (done) {
        ph_pool_run_ranges(workers, primitives, job.share, make_items, &job);
        *count = in_buckets ? sort_in_buckets(&job, workers) : sort_whole(&job);
        done = (owner->part_count <= 1 && !job.any_twins) || group_by_style(&job, *count);
    }
    free(job.spare);
    free(job.signatures);
    free(job.starts);
    if (done)
        return job.items;
    free(job.items);
    return NULL;
}
