/* Cuts a mesh's primitives, in the order of a space-filling curve, into clusters. */
#include "scene/baseline_lanes.h"

#include "scene/curve.h"
#include "scene/surfaces.h"

typedef struct cluster_job {
    mesh *mesh;
    const uint32_t *labels;
    curve_item *items; /* once the clusters are cut, each has its label in place of its place */
    size_t count;
} cluster_job;

/* A cluster ends where the style changes, or else at the curve's longest jump in its second half.
 */
static size_t cluster_length(const mesh *owner, const curve_item *items, size_t left, size_t most) {
    size_t longest = MIN(left, most + 1);
    const uint32_t style = style_of(owner, items[0]);
    while (style_of(owner, items[longest - 1]) != style)
        longest--;
    if (longest <= most)
        return longest;
    uint64_t best = 0; /* the jump, and below it the length */
    for (size_t length = most; length > most / 2; length--)
        best = MAX(best, (items[length - 1] ^ items[length]) >> 32 << 32 | length);
    return (uint32_t)best;
}

static bool cut_clusters(const cluster_job *job) {
    mesh *owner = job->mesh;
    const size_t most = largest_cluster(owner);
    size_t capacity = 0;
    for (size_t first = 0, count; first < job->count; first += count) {
        if (!RESERVE(owner->clusters, capacity, owner->cluster_count + 1))
            return false;
        count = cluster_length(owner, job->items + first, job->count - first, most);
        owner->clusters[owner->cluster_count++] = (cluster){
            .part = (uint32_t)(part_of(owner, (uint32_t)job->items[first]) - owner->parts),
            .first = (uint32_t)first,
            .count = (uint32_t)count,
            .has_twins = job->items[first] >= HAS_TWIN};
    }
    return true;
}

static void attach_labels(void *context, size_t begin, size_t end) {
    const cluster_job job = *(const cluster_job *)context;
    for (curve_item *item = job.items + begin; item < job.items + end; item++)
        *item = (curve_item)job.labels[(uint32_t)*item] << 32 | (uint32_t)*item;
}

/* A cluster's columns, with its last primitive repeated to fill a vector. */
typedef struct padded_columns {
    uint32_t of[COLUMNS][CLUSTER_SIZE + LANES];
} padded_columns;

/* Surfaces are cut wherever the normal enters another cell of a coarse grid, so the more it changes
 * within a pixel, the more often that is shaded. */
KERNEL vint label_by_normal(vint labels, vvec3 normal) {
    const float steps = 7;
    const vint x = round_to_int(normal.x * steps + 15), y = round_to_int(normal.y * steps + 15),
               z = round_to_int(normal.z * steps + 15);
    return labels ^ (labels >> 31 & (x << 10 | y << 5 | z) & 0x7fff);
}

static void list_primitives(const cluster_job *job, const cluster *group, size_t padded,
                            padded_columns *columns) {
    const uint32_t *indices = job->mesh->geometry.attributes[POSITIONS].indices;
    const curve_item *items = job->items + group->first;
    for (size_t i = 0, count = group->count; i < padded; i++) {
        const curve_item item = items[MIN(i, count - 1)];
        const uint32_t *at = indices + 3 * (size_t)(uint32_t)item;
        for (size_t k = 0; k < 3; k++)
            columns->of[CORNER_COLUMN + k][i] = 3 * at[k];
        columns->of[NUMBER_COLUMN][i] = (uint32_t)item;
        columns->of[SURFACE_COLUMN][i] = (uint32_t)(item >> 32);
    }
}

/* Then a face that is listed twice has the same depths, whichever corner each starts at. */
static void start_at_lowest_corners(padded_columns *columns, size_t count) {
    uint32_t *first = columns->of[CORNER_COLUMN], *second = columns->of[CORNER_COLUMN + 1],
             *third = columns->of[CORNER_COLUMN + 2];
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = first[i], b = second[i], c = third[i];
        const bool from_c = (c < a) & (c < b), from_b = b < a;
        first[i] = from_c ? c : from_b ? b : a;
        second[i] = from_c ? a : from_b ? c : b;
        third[i] = from_c ? b : from_b ? a : c;
    }
}

static void bound_positions(cluster *group, vvec3 lows, vvec3 highs) {
    float4 low = in_lane(lows, 0), high = in_lane(highs, 0);
    for (size_t lane = 1; lane < LANES; lane++) {
        low = fminimum4(low, in_lane(lows, lane));
        high = fmaximum4(high, in_lane(highs, lane));
    }
    const float4 centre = 0.5F * (low + high),
                 half = fmaximum4(high - centre, centre - low) * (1 + 1e-6F);
    fstore(centre, group->centre);
    fstore(half, group->half);
    group->radius = sqrtf(fdot(half, half));
}

static void bound_normals(cluster *group, const vvec3 *normals, size_t vectors) {
    vvec3 sums = {0};
    float4 sum = {0};
    for (size_t v = 0; v < vectors; v++)
        sums = add(sums, normals[v]);
    for (size_t lane = 0; lane < LANES; lane++)
        sum += in_lane(sums, lane);
    const float4 axis = fnormalize(sum);
    fstore(axis, group->axis);
    float cosine = fdot(axis, axis);
    vfloat cosines = splat(cosine);
    for (size_t v = 0; v < vectors; v++) {
        const vmask has_none = equal(dot(normals[v], normals[v]), splat(0));
        cosines = minimum(cosines, dot(splat3(group->axis), normals[v]) + keep(has_none, splat(1)));
    }
    for (size_t lane = 0; lane < LANES; lane++)
        cosine = MIN(cosine, in_lane(grey(cosines), lane)[0]);
    group->spread = cosine > 0 ? sqrtf(MAX(1 - cosine * cosine, 0)) : 2;
}

static void fill_cluster(const cluster_job *job, cluster *group) {
    const float *positions = job->mesh->geometry.attributes[POSITIONS].values;
    const size_t vectors = (group->count + LANES - 1) / LANES;
    padded_columns columns;
    list_primitives(job, group, vectors * LANES, &columns);
    if (job->mesh->parts[group->part].kind == TRIANGLES)
        start_at_lowest_corners(&columns, vectors * LANES);
    vvec3 normals[CLUSTER_SIZE / LANES], low = grey(splat(HUGE_VALF)),
                                         high = grey(splat(-HUGE_VALF));
    for (size_t v = 0; v < vectors; v++) {
        vvec3 at[3];
        UNROLLED
        for (size_t k = 0; k < 3; k++) {
            at[k] = xyz(gather_records(positions, 1, columns.of[CORNER_COLUMN + k] + v * LANES));
            low = minimum3(low, at[k]);
            high = maximum3(high, at[k]);
        }
        normals[v] = normalize(cross(sub(at[1], at[0]), sub(at[2], at[0])));
        uint32_t *labels = columns.of[SURFACE_COLUMN] + v * LANES;
        store_int(labels, label_by_normal(load_int(labels), normals[v]));
    }
    bound_positions(group, low, high);
    bound_normals(group, normals, vectors);
    for (size_t column = 0; column < COLUMNS; column++)
        memcpy(cluster_column(job->mesh, group, column), columns.of[column],
               group->count * sizeof(uint32_t));
}

static void fill_block(void *context, size_t begin, size_t end) {
    const cluster_job *job = context;
    const uint32_t *indices = job->mesh->geometry.attributes[POSITIONS].indices;
    dbox box = dbox_empty();
    for (size_t i = begin; i < end; i++) {
        const cluster *next = &job->mesh->clusters[MIN(i + 1, end - 1)];
        for (uint32_t j = next->first; j < next->first + next->count; j++)
            __builtin_prefetch(indices + 3 * (size_t)(uint32_t)job->items[j]);
        cluster *group = &job->mesh->clusters[i];
        fill_cluster(job, group);
        const dvec3 centre = dvec3_from(group->centre), half = dvec3_from(group->half);
        box = dbox_union(box, (dbox){dsub(centre, half), dadd(centre, half)});
    }
    job->mesh->blocks[begin / BLOCK_CLUSTERS] = box;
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

static bool fill_clusters(draft *work, cluster_job *job) {
    mesh *owner = work->mesh;
    const size_t blocks = (owner->cluster_count + BLOCK_CLUSTERS - 1) / BLOCK_CLUSTERS;
    owner->blocks = ph_alloc(blocks, sizeof *owner->blocks);
    job->labels = ph_label_surfaces(work);
    if (!owner->blocks || !job->labels)
        return false;
    ph_pool_run_ranges(work->workers, job->count, GRAIN, attach_labels, job);
    owner->columns =
        ph_draft_scratch(work, COLUMNS * job->count + CLUSTER_PADDING, sizeof(uint32_t));
    if (!owner->columns)
        return false;
    work->scratch = NULL;
    memset(owner->columns + COLUMNS * job->count, 0, CLUSTER_PADDING * sizeof(uint32_t));
    ph_pool_run_ranges(work->workers, owner->cluster_count, BLOCK_CLUSTERS, fill_block, job);
    owner->box = dbox_empty();
    for (size_t i = 0; i < blocks; i++)
        owner->box = dbox_union(owner->box, owner->blocks[i]);
    owner->point_spacing = owner->drawn[POINTS] ? point_spacing(owner) : 0;
    return true;
}

bool ph_draft_clusters(draft *work) {
    cluster_job job = {work->mesh};
    job.items = ph_sort_along_curve(work, &job.count);
    const bool done = job.items && cut_clusters(&job) && fill_clusters(work, &job);
    free(job.items);
    return done;
}
