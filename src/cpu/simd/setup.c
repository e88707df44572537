/* Takes the clusters of a tile to snapped triangles, and drops those that cannot show. */
#include "cpu/simd/stages.h"
#include "kernel/clip.h"

/* What the primitives of one cluster have in common. */
typedef struct setup {
    tile *workspace;
    const view_constants *view;
    int32_t centre_x, centre_y; /* of the picture, in subpixels from the tile's corner */
    bool culled;
} setup;

KERNEL void enqueue(triangle_queue *queue, const triangles *some, vmask mask) {
    const uint32_t end = queue->count;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        store_packed_int(queue->x[k] + end, mask, some->screen.x[k]);
        store_packed_int(queue->y[k] + end, mask, some->screen.y[k]);
        store_packed(queue->keys[k] + end, mask, some->screen.key[k]);
    }
    store_packed_int(queue->ids + end, mask, some->ids);
    store_packed_int(queue->surfaces + end, mask, some->surfaces);
    queue->count = end + count_lanes(mask);
}

/* The pixels from low to high whose samples three coordinates may span. Also gives their span. */
KERNEL vint pixel_range(const setup *job, const vint at[3], int32_t low, int32_t high, vint *first,
                        vint *last) {
    const vint least = least_of(at), most = most_of(at);
    *first = maximum_int((least + (job->view->sample_inset - 1)) >> SUBPIXEL_BITS, splat_int(low));
    *last = minimum_int((most - job->view->sample_inset) >> SUBPIXEL_BITS, splat_int(high));
    return most - least;
}

/* The corners of the active lanes are in bounds. */
KERNEL void draw_in_bounds(const setup *job, const vvec4 corners[3], vint ids, vint surfaces,
                           vmask active) {
    tile *workspace = job->workspace;
    const rect *area = &workspace->area;
    const triangles some = {snap(corners, job->centre_x, job->centre_y), ids, surfaces};
    vint bounds[4];
    const vint width = pixel_range(job, some.screen.x, area->x0, area->x1, &bounds[0], &bounds[2]);
    const vint height = pixel_range(job, some.screen.y, area->y0, area->y1, &bounds[1], &bounds[3]);
    const vfloat size = signed_area(&some.screen);
    active &= less(splat(0), job->culled ? size : absolute(size));
    active &= negate(less_int(bounds[2], bounds[0]) | less_int(bounds[3], bounds[1]));

    const vmask small = less_int(maximum_int(width, height), splat_int(SMALL_PIXELS * SUBPIXELS));
    if (any(active & small)) {
        enqueue(&workspace->queue, &some, active & small);
        if (workspace->queue.count >= LANES)
            draw_queue(workspace, false);
    }
    if (any(active & negate(small))) {
        const triangles copy = some; /* so that only this branch needs it in memory */
        draw_large(workspace, &copy, (vint[]){bounds[0], bounds[1], bounds[2], bounds[3]},
                   mask_bits(active & negate(small)));
    }
}

static void draw_clipped(const setup *job, clip_polygon *polygon, int32_t id, int32_t surface) {
    clip_to_view(job->view, polygon);
    for (int first = 1; first + 1 < polygon->count; first += LANES) {
        float fan[3][4][LANES];
        for (int lane = 0; lane < LANES; lane++) {
            const int second = MIN(first + lane, polygon->count - 2),
                      picks[3] = {0, second, second + 1};
            for (int i = 0; i < 3 * 4; i++)
                fan[i / 4][i % 4][lane] = (float)polygon->corners[picks[i / 4]][i % 4];
        }
        vvec4 corners[3];
        memcpy(corners, fan, sizeof fan);
        draw_in_bounds(job, corners, splat_int(id), splat_int(surface),
                       first_lanes(polygon->count - 1 - first));
    }
}

/* Whether all three corners are beyond one side of the tile, or in front of the near plane. */
KERNEL vmask misses_tile(const setup *job, const vvec4 corners[3]) {
    const float left = (float)(-SUBPIXELS - job->centre_x), right = left + (TILE + 2) * SUBPIXELS;
    const float top = (float)(-SUBPIXELS - job->centre_y), bottom = top + (TILE + 2) * SUBPIXELS;
    vmask beyond[5] = {mask_if(true), mask_if(true), mask_if(true), mask_if(true), mask_if(true)};
    for (const vvec4 *p = corners; p < corners + 3; p++) {
        beyond[0] &= less(p->x, left * p->w);
        beyond[1] &= less(right * p->w, p->x);
        beyond[2] &= less(p->y, top * p->w);
        beyond[3] &= less(bottom * p->w, p->y);
        beyond[4] &= less(job->view->near_key * p->w, p->z);
    }
    return beyond[0] | beyond[1] | beyond[2] | beyond[3] | beyond[4];
}

/* For any triangles: slower than draw_in_bounds. */
static void draw_with_clipping(const setup *job, const vvec4 corners[3], vint ids, vint surfaces,
                               vmask active) {
    const vmask in_bounds = is_in_bounds(job->view, corners[0]) &
                            is_in_bounds(job->view, corners[1]) &
                            is_in_bounds(job->view, corners[2]);
    vvec4 safe[3]; /* the other lanes would overflow */
    for (int k = 0; k < 3; k++)
        safe[k] = with_w(choose3(in_bounds, xyz(corners[k]), grey(splat(0))),
                         choose(in_bounds, corners[k].w, splat(1)));
    draw_in_bounds(job, safe, ids, surfaces, active & in_bounds);

    float values[3][4][LANES];
    int32_t lane_ids[LANES], lane_surfaces[LANES];
    memcpy(values, corners, sizeof values);
    store_int(lane_ids, ids);
    store_int(lane_surfaces, surfaces);
    const vmask to_clip = active & negate(in_bounds | misses_tile(job, corners));
    for (uint32_t lanes = mask_bits(to_clip); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        clip_polygon polygon;
        polygon.count = 3;
        for (int i = 0; i < 3 * 4; i++)
            polygon.corners[i / 4][i % 4] = values[i / 4][i % 4][lane];
        draw_clipped(job, &polygon, lane_ids[lane], lane_surfaces[lane]);
    }
}

static void draw_marks(const setup *job, const instance_constants *placed, primitive_kind kind,
                       const vvec4 ends[2], vint ids, vmask active) {
    vvec4 quad[4];
    if (kind == POINTS)
        point_quad(job->view, placed, ends[0], quad);
    else
        line_quad(job->view, ends[0], ends[1], quad);
    draw_with_clipping(job, quad, ids, ids, active);
    draw_with_clipping(job, (vvec4[]){quad[2], quad[3], quad[0]}, ids, ids, active);
}

static bool shares_shading(const view_constants *view) {
    return view->samples > 1 && view->shading != PHONG_FLAT;
}

static void draw_cluster(setup *job, const visible_cluster *seen, const draw *what,
                         uint32_t first_id) {
    const instance_constants *placed = what->instance;
    const size_t count = seen->count, swap = placed->mirrored && what->kind == TRIANGLES;
    const size_t corner_columns[3] = {CORNER_COLUMN, CORNER_COLUMN + 1 + swap,
                                      CORNER_COLUMN + 2 - swap};
    const size_t label_column = shares_shading(what->view) ? SURFACE_COLUMN : NUMBER_COLUMN;
    job->culled = seen->culled;

    for (size_t done = 0; done < count; done += LANES) {
        const uint32_t *row = seen->columns + done;
        const vmask active = first_lanes((int32_t)(count - done));
        uint32_t offsets[3][LANES];
        vvec4 corners[3];
        UNROLLED
        for (int k = 0; k < 3; k++) {
            store_int(offsets[k], choose_int(active, load_int(row + corner_columns[k] * count),
                                             splat_int((int32_t)row[0])));
            corners[k] = to_clip_space(placed, xyz(gather_records(seen->positions, 1, offsets[k])));
        }
        const vint ids =
            keep_int(active, load_int(row + NUMBER_COLUMN * count)) + (int32_t)first_id;
        const vint surfaces =
            keep_int(active, load_int(row + label_column * count)) + (int32_t)first_id;
        if (what->kind != TRIANGLES)
            draw_marks(job, placed, what->kind, (vvec4[]){corners[0], corners[1]}, ids, active);
        else if (seen->needs_clipping)
            draw_with_clipping(job, (vvec4[]){corners[0], corners[1], corners[2]}, ids, surfaces,
                               active);
        else
            draw_in_bounds(job, corners, ids, surfaces, active);
    }
}

static void draw_cut_out(setup *job, const visible_cluster *seen, const draw *what,
                         uint32_t first_id) {
    tile *workspace = job->workspace;
    draw_queue(workspace, true);
    workspace->collecting = true;
    draw_cluster(job, seen, what, first_id);
    draw_queue(workspace, true);
    workspace->collecting = false;
    keep_solid_hits(workspace, what, first_id);
}

/* Whether every sample of some blocks already holds something nearer than a depth key. */
static bool is_hidden(const tile *workspace, rect blocks, float key) {
    const int per_block = workspace->frame->view.samples * BLOCK_PIXELS;
    const float *keys = workspace->nearest.keys;
    if (keys[(ptrdiff_t)(blocks.y0 * BLOCKS_ACROSS + blocks.x0) * per_block] <= key ||
        keys[(ptrdiff_t)(blocks.y1 * BLOCKS_ACROSS + blocks.x1) * per_block] <= key)
        return false;
    for (int y = blocks.y0; y <= blocks.y1; y++) {
        const float *row = keys + (ptrdiff_t)y * BLOCKS_ACROSS * per_block;
        vfloat furthest = splat(HUGE_VALF);
        for (int i = blocks.x0 * per_block; i < (blocks.x1 + 1) * per_block; i += LANES)
            furthest = minimum(furthest, load(row + i));
        if (!all(less(splat(key), furthest)))
            return false;
    }
    return true;
}

static void draw_unless_hidden(setup *job, const visible_cluster *seen) {
    tile *workspace = job->workspace;
    const rect area = workspace->area;
    const rect pixels = {
        MAX(seen->x0 - workspace->x, area.x0), MAX(seen->y0 - workspace->y, area.y0),
        MIN(seen->x1 - workspace->x, area.x1), MIN(seen->y1 - workspace->y, area.y1)};
    const rect blocks = {pixels.x0 / BLOCK, pixels.y0 / BLOCK, pixels.x1 / BLOCK,
                         pixels.y1 / BLOCK};
    if (pixels.x0 > pixels.x1 || pixels.y0 > pixels.y1 ||
        is_hidden(workspace, blocks, seen->nearest_key))
        return;
    rect *touched = &workspace->touched;
    *touched = (rect){MIN(touched->x0, blocks.x0), MIN(touched->y0, blocks.y0),
                      MAX(touched->x1, blocks.x1), MAX(touched->y1, blocks.y1)};
    const phong_scene *scene = workspace->frame->scene;
    const instance *placed = &scene->instances[seen->instance];
    const draw what =
        draw_of(workspace->frame, seen->instance, &scene->meshes[placed->mesh].parts[seen->part]);
    if (solidity_of(what.material, what.geometry) == CUT_OUT)
        draw_cut_out(job, seen, &what, placed->first_id);
    else if (what.material->opacity > 0)
        draw_cluster(job, seen, &what, placed->first_id);
}

static void prefetch_cluster(const view_constants *view, const visible_cluster *seen) {
    const size_t words = (shares_shading(view) ? COLUMNS : COLUMNS - 1) * (size_t)seen->count;
    for (size_t i = 0; !seen->faces_away && i < words; i += 64 / sizeof(uint32_t))
        __builtin_prefetch(seen->columns + i);
}

/* Every other first corner is enough to reach most of the cache lines. */
static void prefetch_positions(const visible_cluster *seen) {
    for (size_t i = 0; !seen->faces_away && i < seen->count; i += 2)
        __builtin_prefetch(seen->positions + seen->columns[i]);
}

bool draw_clusters(tile *workspace, const tile_row *row, size_t begin, size_t end,
                   size_t max_hits) {
    enum { AT_A_TIME = 256 };
    const view_constants *view = &workspace->frame->view;
    const int column = workspace->x / TILE;
    setup job = {.workspace = workspace,
                 .view = view,
                 .centre_x = view->width * (SUBPIXELS / 2) - workspace->x * SUBPIXELS,
                 .centre_y = view->height * (SUBPIXELS / 2) - workspace->y * SUBPIXELS};
    for (const row_entry *entry = row->entries + begin; entry < row->entries + end;) {
        const visible_cluster *found[AT_A_TIME];
        size_t count = 0;
        for (; entry < row->entries + end && count < AT_A_TIME; entry++) {
            found[count] = &row->visible[entry->visible];
            count += (entry->first_column <= column) & (column <= entry->last_column);
        }
        for (size_t i = 0; i < count && workspace->collected.count <= max_hits; i++) {
            __builtin_prefetch(found[MIN(i + 4, count - 1)]);
            prefetch_cluster(view, found[MIN(i + 2, count - 1)]);
            prefetch_positions(found[MIN(i + 1, count - 1)]);
            draw_unless_hidden(&job, found[i]);
        }
    }
    draw_queue(workspace, true);
    return workspace->collected.count <= max_hits;
}
