/* Takes the clusters of a tile to snapped triangles, and drops those that cannot show. */
#include "cpu/simd/queue.h"
#include "kernel/clip.h"

/* What the primitives of one cluster have in common. */
typedef struct setup {
    tile *workspace;
    const view_constants *view;
    rect area;
    int32_t inset;
    float large_size;
    float centre_x, centre_y; /* of the picture, in subpixels from the tile's corner */
    bool culled, defers;      /* back faces */
} setup;

/* Subpixels. A smaller back face is drawn as quickly as it is tested. */
static const float LEAST_DEFERRED = 3 * SUBPIXELS;

/* The corners of the active lanes are in bounds. */
KERNEL void draw_in_bounds(const setup *job, const vvec4 corners[3], vint ids, vint surfaces,
                           vmask active) {
    tile *workspace = job->workspace;
    const triangles some = {snap(corners, job->centre_x, job->centre_y), ids, surfaces};
    const pixel_range x = pixels_under(some.screen.x, job->inset, job->area.x0, job->area.x1),
                      y = pixels_under(some.screen.y, job->inset, job->area.y0, job->area.y1);
    const vfloat size = small_area(&some.screen), seen = job->culled ? size : absolute(size);
    active &= negate(less(x.last, x.first) | less(y.last, y.first) | less(seen, splat(0)));

    const vfloat span = maximum(x.span, y.span);
    if (job->defers) {
        const vmask waits = active & less(size, splat(0)) & less(splat(LEAST_DEFERRED), span);
        if (any(waits)) {
            enqueue(&workspace->back_faces, &some, waits);
            if (workspace->back_faces.count > QUEUE_SIZE - 2 * LANES)
                draw_back_faces(workspace);
        }
        active &= negate(waits);
    }
    const vmask small = is_small(span, seen, job->large_size);
    /* A large triangle's area may have been rounded to zero, but not past it. */
    draw_by_size(workspace, &some, active & small & less(splat(0), seen), active & negate(small),
                 job->culled);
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
    const float left = -SUBPIXELS - job->centre_x, right = left + (TILE + 2) * SUBPIXELS;
    const float top = -SUBPIXELS - job->centre_y, bottom = top + (TILE + 2) * SUBPIXELS;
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

/* Of the primitives in a vector of a cluster's rows, with each corner's column in order. */
KERNEL void read_clip_corners(const visible_cluster *seen, const instance_constants *placed,
                              const uint32_t *const columns[3], size_t row, vvec4 corners[3]) {
    const vmask active = first_lanes((int32_t)(seen->count - row));
    uint32_t padded[3][LANES];
    const uint32_t *offsets[3] = {columns[0] + row, columns[1] + row, columns[2] + row};
    if (row + LANES > seen->count) {
        UNROLLED
        for (int k = 0; k < 3; k++) {
            store_int(padded[k],
                      choose_int(active, load_int(offsets[k]), splat_int((int32_t)columns[0][0])));
            offsets[k] = padded[k];
        }
    }
    UNROLLED
    for (int k = 0; k < 3; k++)
        corners[k] = to_clip_space(placed, xyz(gather_records(seen->positions, 1, offsets[k])));
}

KERNEL void draw_rows(const setup *job, const visible_cluster *seen, const draw *what,
                      uint32_t first_id, bool plain) {
    const instance_constants own = *what->instance, *placed = plain ? &own : what->instance;
    const size_t count = seen->count, swap = placed->mirrored && what->kind == TRIANGLES;
    const uint32_t *columns[3] = {seen->columns + CORNER_COLUMN * count,
                                  seen->columns + (CORNER_COLUMN + 1 + swap) * count,
                                  seen->columns + (CORNER_COLUMN + 2 - swap) * count};
    const uint32_t *numbers = seen->columns + NUMBER_COLUMN * count;
    const uint32_t *labels =
        shares_shading(what->view) ? seen->columns + SURFACE_COLUMN * count : numbers;
    for (size_t row = 0; row < count; row += LANES) {
        const vmask active = first_lanes((int32_t)(count - row));
        vvec4 corners[3];
        read_clip_corners(seen, placed, columns, row, corners);
        const vint ids = (vint)((vuint)load_int(numbers + row) + first_id),
                   surfaces = (vint)((vuint)load_int(labels + row) + first_id);
        if (plain)
            draw_in_bounds(job, corners, ids, surfaces, active);
        else if (what->kind == TRIANGLES)
            draw_with_clipping(job, corners, ids, surfaces, active);
        else
            draw_marks(job, placed, what->kind, corners, ids, active);
    }
}

static void draw_cluster(setup *job, const visible_cluster *seen, const draw *what,
                         uint32_t first_id) {
    job->culled = seen->culled;
    job->defers = !seen->culled && !job->workspace->collecting;
    const setup fixed = *job; /* so that the compiler knows that drawing does not change it */
    if (what->kind == TRIANGLES && !seen->needs_clipping)
        draw_rows(&fixed, seen, what, first_id, true);
    else
        draw_rows(job, seen, what, first_id, false);
}

static void draw_cut_out(setup *job, const visible_cluster *seen, const draw *what,
                         uint32_t first_id) {
    tile *workspace = job->workspace;
    draw_small(workspace, true);
    workspace->collecting = true;
    draw_cluster(job, seen, what, first_id);
    draw_small(workspace, true);
    workspace->collecting = false;
    keep_solid_hits(workspace, what, first_id);
}

/* Whether every sample of some blocks already holds something nearer than a depth key. */
KERNEL bool all_nearer(const tile *workspace, rect blocks, float key, int samples_per_pixel) {
    for (int y = blocks.y0; y <= blocks.y1; y++) {
        vfloat furthest = splat(HUGE_VALF);
        for (int x = blocks.x0; x <= blocks.x1; x++)
            furthest = minimum(furthest, furthest_in_block(workspace, x, y, samples_per_pixel));
        if (!all(less(splat(key), furthest)))
            return false;
    }
    return true;
}

/* Two samples tell most cases. */
static bool is_hidden(const tile *workspace, rect blocks, float key) {
    const int count = workspace->frame->view.samples;
    return *keys_of_block(workspace, blocks.x0, blocks.y0, count) > key &&
           *keys_of_block(workspace, blocks.x1, blocks.y1, count) > key &&
           WITH_SAMPLES(workspace, all_nearer, workspace, blocks, key);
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
    const size_t per_line = 64 / sizeof(uint32_t);
    const size_t words = (shares_shading(view) ? COLUMNS : COLUMNS - 1) * (size_t)seen->count;
    for (const uint32_t *at = seen->columns; !seen->faces_away && at < seen->columns + words;
         at += 4 * per_line) {
        UNROLLED
        for (size_t line = 0; line < 4; line++)
            __builtin_prefetch(at + line * per_line);
    }
}

/* Every other first corner is enough to reach most of the cache lines. */
static void prefetch_positions(const visible_cluster *seen) {
    for (size_t i = 0; !seen->faces_away && i < seen->count; i += 16) {
        UNROLLED
        for (size_t step = 0; step < 16; step += 2)
            __builtin_prefetch(seen->positions + seen->columns[i + step]);
    }
}

bool draw_clusters(tile *workspace, const tile_row *row, size_t begin, size_t end,
                   size_t max_hits) {
    enum { AT_A_TIME = 256 };
    const view_constants *view = &workspace->frame->view;
    const int column = workspace->x / TILE;
    setup job = {.workspace = workspace,
                 .view = view,
                 .area = workspace->area,
                 .inset = view->sample_inset,
                 .large_size = least_large_size(view->samples),
                 .centre_x = (float)(view->width - 2 * workspace->x) * (SUBPIXELS / 2.0F),
                 .centre_y = (float)(view->height - 2 * workspace->y) * (SUBPIXELS / 2.0F)};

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
    draw_back_faces(workspace);
    draw_small(workspace, true);
    return workspace->collected.count <= max_hits;
}
