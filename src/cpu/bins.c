#include "cpu/bins.h"

#include "base/memory.h"

#include <string.h>

enum {
    CULL_GRAIN = 2048, /* clusters for each task */
    DEPTH_RANKS = 128,
    RANKS = 3 * DEPTH_RANKS /* facing the eye, facing away, and blended */
};

typedef struct cull_job {
    bins *sorted;
    const backend *code;
    const frame *view;
} cull_job;

static void cull_range(void *context, size_t begin, size_t end) {
    const cull_job *job = context;
    const phong_scene *scene = job->view->scene;
    size_t index = 0, found = 0;
    for (size_t left = scene->instance_count; left > 1; left -= left / 2)
        index += scene->instances[index + left / 2].first_cluster <= begin ? left / 2 : 0;
    for (size_t next = begin; next < end; index++) {
        const instance *placed = &scene->instances[index];
        const mesh *owner = &scene->meshes[placed->mesh];
        const size_t first = next - placed->first_cluster,
                     count = MIN(end - next, owner->cluster_count - first);
        found += job->code->cull(job->view, (uint32_t)index, owner->clusters + first, count,
                                 job->sorted->visible + begin + found);
        next += count;
    }
    job->sorted->range_counts[begin / CULL_GRAIN] = (uint32_t)found;
}

/* A float's bits rise with its logarithm, which suits depth keys. */
static uint32_t key_bits(const visible_cluster *seen) {
    uint32_t bits;
    memcpy(&bits, &seen->nearest_key, sizeof bits);
    return bits;
}

typedef struct ranking {
    uint32_t nearest;
    int shift;
} ranking;

static uint32_t rank_of(const visible_cluster *seen, ranking scale) {
    const uint32_t group = seen->blended ? 2 : seen->faces_away;
    const uint32_t depth =
        seen->needs_clipping ? 0 : (scale.nearest - key_bits(seen)) >> scale.shift;
    return group * DEPTH_RANKS + depth;
}

/* Writes count indices of visible clusters, nearest first, and uses as many places after them. */
static void sort_by_depth(const bins *sorted, size_t ranges, size_t count) {
    uint32_t *unsorted = sorted->order + count, nearest = 0, furthest = UINT32_MAX;
    for (size_t range = 0, next = 0; range < ranges; range++)
        for (size_t i = range * CULL_GRAIN; i < range * CULL_GRAIN + sorted->range_counts[range];
             i++) {
            unsorted[next++] = (uint32_t)i;
            if (!sorted->visible[i].needs_clipping) {
                nearest = MAX(nearest, key_bits(&sorted->visible[i]));
                furthest = MIN(furthest, key_bits(&sorted->visible[i]));
            }
        }
    ranking scale = {nearest, 0};
    while ((nearest - furthest) >> scale.shift >= DEPTH_RANKS)
        scale.shift++;
    uint32_t starts[RANKS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[rank_of(&sorted->visible[unsorted[i]], scale) + 1]++;
    for (int rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < count; i++)
        sorted->order[starts[rank_of(&sorted->visible[unsorted[i]], scale)]++] = unsorted[i];
}

static bool fill_rows(bins *sorted, int row_count, size_t count) {
    size_t next[MAX_TILE_ROWS], total = 0;
    for (int row = 0; row < row_count; row++)
        sorted->rows[row] = (row_bin){.first_column = INT16_MAX, .last_column = -1};
    for (size_t i = 0; i < count; i++) {
        const visible_cluster *seen = &sorted->visible[sorted->order[i]];
        for (row_bin *bin = &sorted->rows[seen->y0 / TILE]; bin <= &sorted->rows[seen->y1 / TILE];
             bin++) {
            bin->clusters.count++;
            bin->clusters.opaque_count += !seen->blended;
            bin->first_column = MIN(bin->first_column, seen->x0 / TILE);
            bin->last_column = MAX(bin->last_column, seen->x1 / TILE);
        }
    }
    for (int row = 0; row < row_count; row++) {
        next[row] = total;
        total += sorted->rows[row].clusters.count;
    }
    if (!RESERVE(sorted->entries, sorted->entry_capacity, total + 1))
        return false;
    for (int row = 0; row < row_count; row++) {
        sorted->rows[row].clusters.visible = sorted->visible;
        sorted->rows[row].clusters.entries = sorted->entries + next[row];
    }
    for (size_t i = 0; i < count; i++) {
        const visible_cluster *seen = &sorted->visible[sorted->order[i]];
        const row_entry entry = {(uint16_t)(seen->x0 / TILE), (uint16_t)(seen->x1 / TILE),
                                 sorted->order[i]};
        for (int row = seen->y0 / TILE; row <= seen->y1 / TILE; row++)
            sorted->entries[next[row]++] = entry;
    }
    return true;
}

bool ph_bins_fill(bins *sorted, const backend *code, const frame *view, pool *workers) {
    const size_t clusters = view->scene->cluster_count;
    const size_t ranges = (clusters + CULL_GRAIN - 1) / CULL_GRAIN;
    if (!RESERVE(sorted->visible, sorted->visible_capacity, clusters) ||
        !RESERVE(sorted->range_counts, sorted->range_capacity, ranges) ||
        !RESERVE(sorted->order, sorted->order_capacity, 2 * clusters + 1))
        return false;
    ph_pool_run_ranges(workers, clusters, CULL_GRAIN, cull_range, &(cull_job){sorted, code, view});
    size_t count = 0;
    for (size_t range = 0; range < ranges; range++)
        count += sorted->range_counts[range];
    sort_by_depth(sorted, ranges, count);
    return fill_rows(sorted, tiles_across(view->view.height), count);
}

void ph_bins_free(bins *sorted) {
    free(sorted->visible);
    free(sorted->range_counts);
    free(sorted->order);
    free(sorted->entries);
}
