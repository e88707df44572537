#include "scene/curve.h"

#include "scene/baseline_lanes.h"
#include "scene/radix.h"

enum {
    AXIS_BITS = 10,
    PLACE_BITS = 3 * AXIS_BITS,
    MAX_BUCKET_BITS = 12,
    BUCKET_ITEMS = 256, /* if there are buckets enough */
    MAX_SHARES = 16,
    TWIN_REACH = CLUSTER_SIZE / 2 /* items; no unsorted cell has more */
};

static const curve_item NOT_DRAWN = UINT64_MAX;

/* Threads deal shares of the items into buckets by the top digit of their places, and then sort
 * each bucket in cache. Until twins are marked, the bits between an item's number and its place
 * hold a hash of its vertices. */
typedef struct curve_job {
    const mesh *mesh;
    curve_item *items, *spare;
    int number_bits, bucket_bits;
    size_t share, share_count; /* items in each, and how many there are */
    uint32_t *starts;          /* for each share and bucket */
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

/* Of the middle of a box round some corners; negative unless they are finite. */
KERNEL vint curve_places(const float *positions, uint32_t corners[4][LANES], int count) {
    vvec3 low = xyz(gather_records(positions, 3, corners[0])), high = low, sum = low;
    UNROLLED
    for (int k = 1; k < count; k++) {
        const vvec3 at = xyz(gather_records(positions, 3, corners[k]));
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

static inline outline outline_of(const uint32_t *indices, const uint32_t *partners,
                                 size_t primitive) {
    const uint32_t *at = indices + 3 * primitive;
    const bool is_quad = partners && partners[primitive] != primitive;
    return (outline){
        {at[0], at[1], at[2], is_quad ? indices[3 * (size_t)partners[primitive] + 1] : at[0]},
        3 + is_quad};
}

static size_t bucket_of(const curve_job *job, curve_item item) {
    return item >> (32 + PLACE_BITS - job->bucket_bits);
}

static uint32_t *starts_of_share(const curve_job *job, size_t share) {
    return job->starts + (share << job->bucket_bits);
}

/* Of LANES primitives of one part, the last of which stands for those from end on. */
KERNEL void make_lanes(const curve_job *job, attribute positions, const uint32_t *partners,
                       bool are_triangles, size_t first, size_t end) {
    uint32_t corners[4][LANES], sums[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        const outline own = outline_of(positions.indices, partners, MIN(first + lane, end - 1));
        for (int k = 0; k < 4; k++)
            corners[k][lane] = own.corners[k];
        sums[lane] =
            own.corners[0] + own.corners[1] + own.corners[2] + (own.size == 4 ? own.corners[3] : 0);
    }
    const vint a = load_int(corners[0]), b = load_int(corners[1]), c = load_int(corners[2]);
    const vmask collapsed =
        mask_if(are_triangles) & (equal_int(a, b) | equal_int(b, c) | equal_int(c, a));
    int32_t places[LANES];
    store_int(places, curve_places(positions.values, corners, partners ? 4 : 3) | collapsed);
    for (size_t lane = 0; lane < MIN(LANES, end - first); lane++)
        job->items[first + lane] =
            places[lane] < 0
                ? NOT_DRAWN
                : (curve_item)places[lane] << 32 | sums[lane] << job->number_bits | (first + lane);
}

static void make_items(void *context, size_t begin, size_t end) {
    const curve_job job = *(const curve_job *)context;
    const attribute positions = job.mesh->geometry.attributes[POSITIONS];
    const uint32_t *partners = job.mesh->geometry.partners;
    uint32_t *counts = starts_of_share(&job, begin / job.share);
    const part *run = part_of(job.mesh, (uint32_t)begin);
    for (size_t first = begin, past; first < end; first = past, run += first == run[1].first) {
        past = MIN(MIN(end, run[1].first), first + GRAIN / 4);
        if (job.mesh->drawn[run->kind] == 0)
            memset(job.items + first, 0xff, (past - first) * sizeof *job.items);
        else if (partners)
            for (size_t i = first; i < past; i += LANES)
                make_lanes(&job, positions, partners, run->kind == TRIANGLES, i, past);
        else
            for (size_t i = first; i < past; i += LANES)
                make_lanes(&job, positions, NULL, run->kind == TRIANGLES, i, past);
        for (size_t i = first; i < past; i++)
            if (job.items[i] != NOT_DRAWN)
                counts[bucket_of(&job, job.items[i])]++;
    }
}

static bool are_twins(const geometry *shape, size_t first, size_t second) {
    const uint32_t *indices = shape->attributes[POSITIONS].indices;
    const outline a = outline_of(indices, shape->partners, first),
                  b = outline_of(indices, shape->partners, second);
    uint32_t start = 0;
    while (start < a.size && b.corners[start] != a.corners[0])
        start++;
    bool reversed = start < a.size && a.corners[1] != a.corners[2] && a.size == b.size;
    for (uint32_t k = 1; reversed && k < a.size; k++)
        reversed = a.corners[k] == b.corners[(start + a.size - k) % a.size];
    return reversed;
}

/* A face that is listed with both windings needs no back faces, and would blend twice with them.
 * The two have the same place and hash, and so lie in one cell. */
static void mark_twins(curve_job *job, curve_item *items, size_t count) {
    enum { SEEN_BITS = 12 };
    const int number_bits = job->number_bits;
    const uint32_t number_mask = (1U << number_bits) - 1;
    uint16_t seen[1 << SEEN_BITS]; /* the low bits of where a key was last */
    memset(seen, 0x80, sizeof seen);
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = items[i] >> number_bits;
        uint16_t *last = &seen[key * 0x9e3779b97f4a7c15U >> (64 - SEEN_BITS)];
        const bool was_near = (uint16_t)(i - *last) <= TWIN_REACH;
        *last = (uint16_t)i;
        for (size_t j = i - MIN(i, TWIN_REACH); was_near && j < i; j++)
            if ((items[j] & ~HAS_TWIN) >> number_bits == key &&
                are_twins(&job->mesh->geometry, items[i] & number_mask, items[j] & number_mask)) {
                items[i] |= HAS_TWIN;
                items[j] |= HAS_TWIN;
                STORE(job->any_twins, true);
            }
    }
}

static void deal_into_buckets(void *context, size_t begin, size_t end) {
    const curve_job job = *(const curve_job *)context;
    uint32_t *next = starts_of_share(&job, begin / job.share);
    for (const curve_item *item = job.items + begin; item < job.items + end; item++)
        if (*item != NOT_DRAWN)
            job.spare[next[bucket_of(&job, *item)]++] = *item;
}

/* Dealing has left the last share's starts at the buckets' ends. */
static void sort_buckets(void *context, size_t begin, size_t end) {
    curve_job *job = context;
    const uint32_t *ends = starts_of_share(job, job->share_count - 1);
    const size_t start = begin > 0 ? ends[begin - 1] : 0, count = ends[end - 1] - start;
    for (size_t bucket = begin, first = start; bucket < end; first = ends[bucket++])
        ph_radix_sort(job->spare + first, job->items + first, ends[bucket] - first,
                      PLACE_BITS - job->bucket_bits, largest_cluster(job->mesh) / 2);
    curve_item *items = job->items + start;
    if (count > 1 && job->mesh->drawn[TRIANGLES] > 0)
        mark_twins(job, items, count);
    const curve_item hash_bits = UINT32_MAX << job->number_bits;
    for (size_t i = 0; i < count; i++)
        items[i] &= ~hash_bits;
}

static size_t sort_in_buckets(curve_job *job, pool *workers) {
    const size_t buckets = (size_t)1 << job->bucket_bits;
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++)
        for (size_t share = 0; share < job->share_count; share++) {
            uint32_t *start = starts_of_share(job, share) + bucket;
            const uint32_t count = *start;
            *start = total;
            total += count;
        }
    ph_pool_run_ranges(workers, job->mesh->primitive_count, job->share, deal_into_buckets, job);
    ph_pool_run_ranges(workers, buckets, total > GRAIN ? MAX(buckets * GRAIN / total, 1) : buckets,
                       sort_buckets, job);
    return total;
}

/* Brings together the items that are drawn alike, and keeps their order otherwise. */
static void group_by_style(const curve_job *job, size_t count) {
    curve_item *keys = job->spare, *order = keys + count;
    uint32_t all_styles = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t style = style_of(job->mesh, job->items[i]);
        all_styles |= style;
        keys[i] = (curve_item)style << 32 | i;
    }
    ph_radix_sort(keys, order, count, bits_in(all_styles), 1);
    for (size_t i = 0; i < count; i++)
        order[i] = job->items[(uint32_t)order[i]];
    memcpy(job->items, order, count * sizeof *order);
}

curve_item *ph_sort_along_curve(draft *work, size_t *count) {
    const size_t primitives = work->mesh->primitive_count,
                 threads = (size_t)ph_pool_threads(work->workers);
    curve_job job = {work->mesh,
                     ph_alloc(primitives, sizeof(curve_item)),
                     ph_draft_scratch(work, 2 * primitives, sizeof(curve_item)),
                     bits_in(primitives),
                     MIN(bits_for_cells(primitives / BUCKET_ITEMS), MAX_BUCKET_BITS),
                     MAX(primitives / MIN(2 * threads, MAX_SHARES) + 1, GRAIN)};
    job.share_count = primitives / job.share + 1;
    job.starts = ph_alloc_zeroed(job.share_count << job.bucket_bits, sizeof *job.starts);
    if (job.items && job.spare && job.starts) {
        ph_pool_run_ranges(work->workers, primitives, job.share, make_items, &job);
        *count = sort_in_buckets(&job, work->workers);
        if (work->mesh->part_count > 1 || job.any_twins)
            group_by_style(&job, *count);
    } else {
        free(job.items);
        job.items = NULL;
    }
    free(job.starts);
    return job.items;
}
