/* Sorts a mesh's primitives along a space-filling curve, and cuts that into clusters. */
#include "scene/draft.h"

#include <string.h>

enum { AXIS_BITS = 10, DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS, TWIN_REACH = 16 };

/* A primitive's number in the low half, and its place on the curve in the high half. */
typedef uint64_t sort_item;

static const sort_item NOT_DRAWN = UINT64_MAX;
static const sort_item HAS_TWIN = (sort_item)1 << 63;

typedef struct cluster_job {
    mesh *mesh;
    const uint32_t *surfaces;
    sort_item *items;
    size_t count;
} cluster_job;

/* Morton's order. The stored positions span under 4 units, so the grid may wrap round. */
static uint32_t curve_place(float4 position) {
    int4 bits = __builtin_convertvector((position + 8) * (1 << AXIS_BITS >> 2), int4) &
                ((1 << AXIS_BITS) - 1);
    bits = (bits | bits << 16) & 0x030000ff; /* these put two zeros after each */
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    bits = (bits | bits << 2) & 0x09249249;
    return (uint32_t)(bits[0] | bits[1] << 1 | bits[2] << 2);
}

/* The position index that makes a quad of a triangle, or else its first again. */
static uint32_t fourth_corner(const mesh *owner, size_t primitive) {
    const uint32_t *indices = owner->geometry.attributes[POSITIONS].indices,
                   *partners = owner->geometry.partners;
    return partners && partners[primitive] != primitive
               ? indices[3 * (size_t)partners[primitive] + 1]
               : indices[3 * primitive];
}

static void make_items(void *context, size_t begin, size_t end) {
    const cluster_job *job = context;
    const mesh *owner = job->mesh;
    const part *run = part_of(owner, (uint32_t)begin);
    for (size_t i = begin; i < end; i++) {
        run += run[1].first == i;
        const uint32_t *at = owner->geometry.attributes[POSITIONS].indices + 3 * i;
        const float4 a = stored_position(owner, at[0]), b = stored_position(owner, at[1]),
                     c = stored_position(owner, at[2]);
        const float4 d = stored_position(owner, fourth_corner(owner, i));
        const float4 middle = 0.5F * (fminimum4(fminimum4(a, b), fminimum4(c, d)) +
                                      fmaximum4(fmaximum4(a, b), fmaximum4(c, d)));
        const bool collapsed =
            run->kind == TRIANGLES && (at[0] == at[1] || at[1] == at[2] || at[2] == at[0]);
        const bool drawn =
            isfinite(fdot(a + b + c, (float4){1, 1, 1})) && !collapsed && owner->drawn[run->kind];
        job->items[i] = drawn ? (sort_item)curve_place(middle) << 32 | i : NOT_DRAWN;
    }
}

/* Stable, by the bits of each item from the 32nd up to the given number more. */
static void radix_sort(sort_item **items, sort_item **spare, size_t count, int bits) {
    for (int shift = 32; shift < 32 + bits; shift += DIGIT_BITS) {
        const sort_item *from = *items;
        sort_item *to = *spare;
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
        *spare = *items;
        *items = to;
    }
}

/* Whether two triangles, or the quads that they are halves of, have the same corners in reverse. */
static bool are_twins(const mesh *owner, uint32_t first, uint32_t second) {
    const uint32_t *indices = owner->geometry.attributes[POSITIONS].indices;
    const uint32_t *i = indices + 3 * (size_t)first, *j = indices + 3 * (size_t)second;
    const uint32_t a[4] = {i[0], i[1], i[2], fourth_corner(owner, first)},
                   b[4] = {j[0], j[1], j[2], fourth_corner(owner, second)};
    const int size = a[3] == a[0] ? 3 : 4;
    int start = 0;
    while (start < size && b[start] != a[0])
        start++;
    bool reversed = start < size && a[1] != a[2] && (b[3] == b[0]) == (size == 3);
    for (int k = 1; reversed && k < size; k++)
        reversed = a[k] == b[(start + size - k) % size];
    return reversed;
}

/* A face that is listed with both windings needs no back faces, and would blend twice with them.
 * The two share their place on the curve. */
static bool mark_twins(const cluster_job *job) {
    sort_item *items = job->items;
    bool found = false;
    for (size_t i = 1; i < job->count; i++)
        for (size_t j = i; j-- > i - MIN(i, TWIN_REACH) && (items[i] ^ items[j]) << 1 >> 33 == 0;)
            if (are_twins(job->mesh, (uint32_t)items[i], (uint32_t)items[j])) {
                items[i] |= HAS_TWIN;
                items[j] |= HAS_TWIN;
                found = true;
            }
    return found;
}

static uint32_t style_of(const mesh *owner, sort_item item) {
    const part *run = part_of(owner, (uint32_t)item);
    return 2 * (run->material * PRIMITIVE_KINDS + run->kind) + (item >= HAS_TWIN);
}

/* Brings together the items that are drawn alike, and keeps their order otherwise. */
static bool group_by_style(const cluster_job *job, sort_item **spare) {
    sort_item *order = ph_alloc(job->count, sizeof *order);
    if (!order)
        return false;
    uint32_t all_styles = 1;
    for (size_t i = 0; i < job->count; i++) {
        const uint32_t style = style_of(job->mesh, job->items[i]);
        all_styles |= style;
        order[i] = (sort_item)style << 32 | i;
    }
    radix_sort(&order, spare, job->count, 32 - __builtin_clz(all_styles));
    for (size_t i = 0; i < job->count; i++)
        order[i] = job->items[(uint32_t)order[i]];
    memcpy(job->items, order, job->count * sizeof *order);
    free(order);
    return true;
}

static bool sort_items(cluster_job *job) {
    for (size_t i = 0; i < job->mesh->primitive_count; i++)
        if (job->items[i] != NOT_DRAWN)
            job->items[job->count++] = job->items[i];
    sort_item *spare = ph_alloc(job->count, sizeof *spare);
    if (!spare)
        return false;
    radix_sort(&job->items, &spare, job->count, 3 * AXIS_BITS);
    const bool any_twins = job->mesh->drawn[TRIANGLES] > 0 && mark_twins(job);
    const bool done = (job->mesh->part_count <= 1 && !any_twins) || group_by_style(job, &spare);
    free(spare);
    return done;
}

/* A cluster ends where the style changes, or else at the curve's longest jump in its second half.
 */
static size_t cluster_length(const mesh *owner, const sort_item *items, size_t left) {
    size_t longest = MIN(left, CLUSTER_SIZE + 1);
    const uint32_t style = style_of(owner, items[0]);
    while (style_of(owner, items[longest - 1]) != style)
        longest--;
    if (longest <= CLUSTER_SIZE)
        return longest;
    size_t best = CLUSTER_SIZE;
    for (size_t length = best; length > CLUSTER_SIZE / 2; length--)
        if ((items[length - 1] ^ items[length]) >> 32 > (items[best - 1] ^ items[best]) >> 32)
            best = length;
    return best;
}

static bool cut_clusters(const cluster_job *job) {
    mesh *owner = job->mesh;
    size_t capacity = 0;
    for (size_t first = 0, count; first < job->count; first += count) {
        if (!RESERVE(owner->clusters, capacity, owner->cluster_count + 1))
            return false;
        count = cluster_length(owner, job->items + first, job->count - first);
        owner->clusters[owner->cluster_count++] = (cluster){
            .part = (uint32_t)(part_of(owner, (uint32_t)job->items[first]) - owner->parts),
            .first = (uint32_t)first,
            .count = (uint32_t)count,
            .has_twins = job->items[first] >= HAS_TWIN};
    }
    return true;
}

static void bound_normals(cluster *group, const float4 *normals) {
    float4 sum = {0};
    for (uint32_t i = 0; i < group->count; i++)
        sum += normals[i];
    const float4 axis = fnormalize(sum);
    float cosine = fdot(axis, axis);
    for (uint32_t i = 0; i < group->count; i++) {
        const float each = fdot(axis, normals[i]);
        if (each < cosine && fdot(normals[i], normals[i]) > 0)
            cosine = each;
    }
    fstore(axis, group->axis);
    group->spread = cosine > 0 ? sqrtf(fmaxf(1 - cosine * cosine, 0)) : 2;
}

/* Smooth surfaces are cut wherever the normal or the colour enters another cell of a coarse grid,
 * so the more those change within a pixel, the more often it is shaded. The label is a hash, with
 * the top bit set to tell it from a primitive's number. */
static uint32_t surface_label(const cluster_job *job, const uint32_t at[3], size_t primitive,
                              float4 normal) {
    enum { NORMAL_STEPS = 7, COLOR_STEPS = 16 };
    const uint32_t *surfaces = job->surfaces;
    if (MAX(MAX(surfaces[at[0]], surfaces[at[1]]), surfaces[at[2]]) == NO_INDEX)
        return (uint32_t)primitive;
    const int4 cell = __builtin_convertvector(normal * (float)NORMAL_STEPS + 15.5F, int4);
    uint32_t cells = (uint32_t)(cell[0] << 10 | cell[1] << 5 | cell[2]);
    const attribute *colors = &job->mesh->geometry.attributes[COLORS];
    for (size_t i = 0; colors->values && i < 3; i++)
        cells = cells << 5 ^
                (uint32_t)(COLOR_STEPS *
                           sqrtf(colors->values[4 * (size_t)colors->indices[3 * primitive] + i]));
    return (surfaces[at[0]] + cells * 0x9e3779b1U) * 0x85ebca6bU | 0x80000000U;
}

/* Starting there, a face that is listed twice has the same depths whichever corner each starts at.
 */
static size_t lowest_corner(const uint32_t at[3]) {
    const size_t lower = at[1] < at[0];
    return at[2] < at[lower] ? 2 : lower;
}

static void fill_cluster(const cluster_job *job, cluster *group) {
    const mesh *owner = job->mesh;
    const size_t count = group->count;
    uint32_t *columns = cluster_column(owner, group, 0);
    const bool is_polygon = owner->parts[group->part].kind == TRIANGLES;
    float4 normals[CLUSTER_SIZE], low = HUGE_VALF + (float4){0}, high = -low;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = (uint32_t)job->items[group->first + i];
        const uint32_t *at = owner->geometry.attributes[POSITIONS].indices + 3 * (size_t)number;
        const float4 a = stored_position(owner, at[0]), b = stored_position(owner, at[1]),
                     c = stored_position(owner, at[2]);
        low = fminimum4(low, fminimum4(a, fminimum4(b, c)));
        high = fmaximum4(high, fmaximum4(a, fmaximum4(b, c)));
        normals[i] = fnormalize(fcross(b - a, c - a));
        columns[SURFACE_COLUMN * count + i] = surface_label(job, at, number, normals[i]);
        columns[NUMBER_COLUMN * count + i] = number;
        const size_t first = is_polygon ? lowest_corner(at) : 0;
        for (size_t k = 0; k < 3; k++)
            columns[(CORNER_COLUMN + k) * count + i] = 3 * at[(first + k) % 3];
    }
    const float4 centre = 0.5F * (low + high),
                 half = fmaximum4(high - centre, centre - low) * (1 + 1e-6F);
    fstore(centre, group->centre);
    fstore(half, group->half);
    group->radius = sqrtf(fdot(half, half));
    bound_normals(group, normals);
}

static void fill_clusters(void *context, size_t begin, size_t end) {
    const cluster_job *job = context;
    const uint32_t *indices = job->mesh->geometry.attributes[POSITIONS].indices;
    for (size_t i = begin; i < end; i++) {
        const cluster *next = &job->mesh->clusters[MIN(i + 1, end - 1)];
        for (uint32_t j = next->first; j < next->first + next->count; j++)
            __builtin_prefetch(indices + 3 * (size_t)(uint32_t)job->items[j]);
        fill_cluster(job, &job->mesh->clusters[i]);
    }
}

/* Points sample a surface, so a cluster's spread over the two longer sides of its box. The mean of
 * the logarithms discounts the clusters of stray points. */
static float point_spacing(const mesh *owner) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < owner->cluster_count; i++) {
        const cluster *group = &owner->clusters[i];
        const dvec3 half = dvec3_from(group->half);
        const double area = 4 * fmax(half.x * half.y, fmax(half.y * half.z, half.z * half.x));
        if (owner->parts[group->part].kind == POINTS && area > 0) {
            sum += log(area / group->count);
            count++;
        }
    }
    return count > 0 ? (float)exp(sum / count / 2) : 0;
}

static dbox box_of_clusters(const mesh *owner) {
    dbox box = dbox_empty();
    for (size_t i = 0; i < owner->cluster_count; i++) {
        const dvec3 centre = dvec3_from(owner->clusters[i].centre),
                    half = dvec3_from(owner->clusters[i].half);
        box = dbox_union(box, (dbox){dsub(centre, half), dadd(centre, half)});
    }
    return box;
}

bool ph_draft_clusters(draft *work) {
    mesh *owner = work->mesh;
    cluster_job job = {owner, work->surfaces, ph_alloc(owner->primitive_count, sizeof(sort_item))};
    if (!job.items)
        return false;
    ph_pool_run_ranges(work->workers, owner->primitive_count, GRAIN, make_items, &job);
    const bool done =
        sort_items(&job) && cut_clusters(&job) &&
        (owner->columns = ph_alloc(COLUMNS * job.count + CLUSTER_PADDING, sizeof(uint32_t)));
    if (done) {
        memset(owner->columns + COLUMNS * job.count, 0, CLUSTER_PADDING * sizeof(uint32_t));
        ph_pool_run_ranges(work->workers, owner->cluster_count, GRAIN / CLUSTER_SIZE, fill_clusters,
                           &job);
        owner->box = box_of_clusters(owner);
        owner->point_spacing = owner->drawn[POINTS] ? point_spacing(owner) : 0;
    }
    free(job.items);
    return done;
}
