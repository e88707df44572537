/* Draws edges over a finished tile, as strokes whose coverage comes from their distance.
 *
 * The tile is rasterised again at the pixels' centres to tell what hides them. Each cluster then
 * gives the edges of its own triangles, so that nothing is binned or stored for an instance. */
#include "cpu/simd/canvas.h"
#include "kernel/clip.h"
#include "scene/neighbours.h"

KERNEL vvec2 block_centres(int block, int pixel) {
    const vint place = lane_numbers() + pixel;
    return (vvec2){to_float(x_in_block(place) + block % BLOCKS_ACROSS * BLOCK) + 0.5F,
                   to_float(y_in_block(place) + block / BLOCKS_ACROSS * BLOCK) + 0.5F};
}

/* ---- Strokes ---- */

/* Whether nothing at some places is nearer than a key. What is outside the tile is not known. */
KERNEL vmask is_clear(const edge_canvas *canvas, vvec2 place, vfloat key, vmask if_unknown) {
    const vint x = round_to_int(round_down(place.x)), y = round_to_int(round_down(place.y));
    const vmask known = equal_int((x | y) >> TILE_BITS, splat_int(0));
    uint32_t places[LANES];
    store_int(places, place_in_tile(x & (TILE - 1), y & (TILE - 1)));
    return (known & less(gather_records(canvas->keys, 1, places).x, key)) |
           (negate(known) & if_unknown);
}

/* An outline also shows on its own side where the other side is clear. */
KERNEL void stroke_block(edge_canvas *canvas, const view_constants *view, const stroke *line,
                         bool outline, int block) {
    canvas->inked[block] = true;
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES) {
        const int place = block * BLOCK_PIXELS + pixel;
        const backdrop behind = {load(canvas->keys + place),
                                 {load(canvas->slope_x + place), load(canvas->slope_y + place)}};
        const vvec2 centres = block_centres(block, pixel);
        const stroke_point at = meet_stroke(line, view->edges.reach, centres, &behind);
        vmask shows = stroke_shows(&at, &behind);
        if (outline) {
            const vfloat floor = behind.key - outline_allowance(view, behind.key, at.rise);
            const vmask is_steep = less(3.0F * pixel_in_keys(view, behind.key),
                                        absolute(behind.slope.x) + absolute(behind.slope.y));
            shows |= less(maximum(floor, splat(0)), at.key) &
                     is_clear(canvas, across_stroke(line, centres, &at), at.key, is_steep);
        }
        store(canvas->cover + place, maximum(keep(shows, at.cover), load(canvas->cover + place)));
    }
}

/* The blocks that hold pixel centres from low to high, within the tile. */
KERNEL int first_block(float low) { return (int)MIN(MAX(low + 0.5F, 0), TILE) / BLOCK; }
KERNEL int last_block(float high) {
    return (int)MIN(MAX(high + (BLOCK - 0.5F), 0), TILE + BLOCK - 1) / BLOCK - 1;
}

/* The ends are x, y and the depth key, in pixels from the tile's corner. */
KERNEL void draw_stroke(edge_canvas *canvas, const view_constants *view, bool outline,
                        const float a[3], const float b[3]) {
    const float reach = view->edges.reach;
    const float dx = b[0] - a[0], dy = b[1] - a[1], nearest = MAX(a[2], b[2]);
    const float square = dx * dx + dy * dy + TINY;
    const stroke line = {a[0], a[1], a[2], dx, dy, b[2] - a[2], 1 / square};
    /* Beyond this, times the length, a block's middle is too far to the side. */
    const float aside = reach * sqrtf(square) + (BLOCK - 1) / 2.0F * (fabsf(dx) + fabsf(dy));
    const rect blocks = {first_block(MIN(a[0], b[0]) - reach), first_block(MIN(a[1], b[1]) - reach),
                         last_block(MAX(a[0], b[0]) + reach), last_block(MAX(a[1], b[1]) + reach)};
    for (int y = blocks.y0; y <= blocks.y1; y++)
        for (int x = blocks.x0; x <= blocks.x1; x++) {
            const float side =
                (((float)x + 0.5F) * BLOCK - a[0]) * dy - (((float)y + 0.5F) * BLOCK - a[1]) * dx;
            if (fabsf(side) <= aside && canvas->floors[y * BLOCKS_ACROSS + x] < nearest)
                stroke_block(canvas, view, &line, outline, y * BLOCKS_ACROSS + x);
        }
}

/* From clip space to what draw_stroke takes. */
KERNEL vvec3 in_tile(const tile *workspace, vvec4 p) {
    const vvec2 corner = pixel_corners(workspace, splat_int(0));
    const vfloat inverse_w = 1.0F / p.w;
    return (vvec3){p.x * inverse_w * (1.0F / SUBPIXELS) - corner.x,
                   p.y * inverse_w * (1.0F / SUBPIXELS) - corner.y, p.z * inverse_w};
}

/* Cuts each of some lanes to the near plane and the guard band, and gives those that are left. */
static uint32_t clip_edges(const view_constants *view, vvec4 ends[2], uint32_t lanes) {
    float values[2][4][LANES];
    memcpy(values, ends, sizeof values);
    for (uint32_t left = lanes; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        clip_polygon cut = {.count = 2};
        for (int i = 0; i < 2 * 4; i++)
            cut.corners[i / 4][i % 4] = values[i / 4][i % 4][lane];
        clip_to_view(view, &cut);
        /* What is left runs to the other end and back, and repeats some corners. */
        int other = 0;
        for (int k = 1; k < cut.count; k++)
            for (int i = 0; i < 4; i++)
                other = cut.corners[k][i] != cut.corners[0][i] ? k : other;
        for (int i = 0; i < 2 * 4; i++)
            values[i / 4][i % 4][lane] = (float)cut.corners[i < 4 ? 0 : other][i % 4];
        lanes &= ~((uint32_t)(cut.count == 0) << lane);
    }
    memcpy(ends, values, sizeof values);
    return lanes;
}

KERNEL void draw_strokes(const tile *workspace, const draw *what, bool needs_clipping, vvec3 from,
                         vvec3 to, vmask wanted, vmask outline) {
    const view_constants *view = what->view;
    const float reach = view->edges.reach;
    vvec4 ends[2] = {to_clip_space(what->instance, from), to_clip_space(what->instance, to)};
    uint32_t lanes = mask_bits(wanted);
    const uint32_t outside =
        needs_clipping
            ? lanes & ~mask_bits(is_in_bounds(view, ends[0]) & is_in_bounds(view, ends[1]))
            : 0;
    if (outside)
        lanes = (lanes & ~outside) | clip_edges(view, ends, outside);
    const vvec3 a = in_tile(workspace, ends[0]), b = in_tile(workspace, ends[1]);
    lanes &= mask_bits(less(splat(-reach), minimum(maximum(a.x, b.x), maximum(a.y, b.y))) &
                       less(maximum(minimum(a.x, b.x), minimum(a.y, b.y)), splat(TILE + reach)));
    float at[2][3][LANES];
    memcpy(at[0], &a, sizeof a);
    memcpy(at[1], &b, sizeof b);
    for (; lanes; lanes &= lanes - 1) {
        const int i = __builtin_ctz(lanes);
        draw_stroke(workspace->canvas, view, mask_bits(outline) >> i & 1,
                    (float[]){at[0][0][i], at[0][1][i], at[0][2][i]},
                    (float[]){at[1][0][i], at[1][1][i], at[1][2][i]});
    }
}

/* ---- The edges of clusters ---- */

KERNEL vmask is_wanted(const draw *what, bool culled, bool has_holes, vint roles, fold meeting) {
    const vmask border = equal_int(roles, splat_int(BORDER_EDGE)),
                diagonal = equal_int(roles, splat_int(DIAGONAL_EDGE));
    const vmask own = negate(equal_int(roles, splat_int(REPEATED_EDGE))) | meeting.outline;
    const vmask shown = culled ? own & meeting.faces_eye : own;
    if (what->view->edges.kind == PHONG_EDGES_POLYGON)
        return shown & negate(diagonal);
    /* The border of a card that holds a cut-out leaf is not the border of what is seen. */
    return shown & ((border & mask_if(!has_holes)) |
                    (negate(border) & (meeting.outline | (meeting.crease & negate(diagonal)))));
}

KERNEL void gather_threes(const uint32_t *words, const uint32_t numbers[LANES], vint result[3]) {
    const vvec4 records = gather_records((const float *)words, 3, numbers);
    result[0] = bits_of(records.x);
    result[1] = bits_of(records.y);
    result[2] = bits_of(records.z);
}

static void draw_cluster_edges(const tile *workspace, const visible_cluster *seen) {
    const phong_scene *scene = workspace->frame->scene;
    const mesh *owner = &scene->meshes[scene->instances[seen->instance].mesh];
    const draw what = draw_of(workspace->frame, seen->instance, &owner->parts[seen->part]);
    const bool has_holes = what.material->maps_alpha && what.material->alpha == PHONG_ALPHA_CUT_OUT;
    const size_t count = seen->count;
    for (size_t done = 0; what.kind == TRIANGLES && done < count; done += LANES) {
        const vmask active = first_lanes((int32_t)(count - done));
        uint32_t numbers[LANES], indices[LANES];
        vint vertices[3], across[3];
        vvec3 corners[3];
        store_int(numbers,
                  keep_int(active, load_int(seen->columns + NUMBER_COLUMN * count + done)));
        gather_threes(owner->geometry.attributes[POSITIONS].indices, numbers, vertices);
        gather_threes(owner->neighbours, numbers, across);
        for (int k = 0; k < 3; k++) {
            store_int(indices, vertices[k]);
            corners[k] = xyz(gather_records(seen->positions, 3, indices));
        }
        for (int k = 0; k < 3; k++) {
            const vvec3 a = corners[k], b = corners[(k + 1) % 3];
            store_int(indices, across[k] & FAR_CORNER_MASK);
            const fold meeting = fold_at(&what, a, b, corners[(k + 2) % 3],
                                         xyz(gather_records(seen->positions, 3, indices)));
            const vint roles = (vint)((vuint)across[k] >> ROLE_SHIFT);
            const vmask wanted = active & is_wanted(&what, seen->culled, has_holes, roles, meeting);
            if (any(wanted))
                draw_strokes(workspace, &what, seen->needs_clipping, a, b, wanted,
                             meeting.outline & negate(equal_int(roles, splat_int(BORDER_EDGE))));
        }
    }
}

static bool may_show(const tile *workspace, const visible_cluster *seen) {
    const rect pixels = {MAX(seen->x0 - workspace->x, 0), MAX(seen->y0 - workspace->y, 0),
                         MIN(seen->x1 - workspace->x, TILE - 1),
                         MIN(seen->y1 - workspace->y, TILE - 1)};
    for (int y = pixels.y0 / BLOCK; y <= pixels.y1 / BLOCK; y++)
        for (int x = pixels.x0 / BLOCK; x <= pixels.x1 / BLOCK; x++)
            if (workspace->canvas->floors[y * BLOCKS_ACROSS + x] < seen->nearest_key)
                return true;
    return false;
}

void draw_edges(tile *workspace, const frame *centres, const tile_row *row) {
    edge_canvas canvas;
    const int column = workspace->x / TILE;
    workspace->frame = centres;
    workspace->canvas = &canvas;
    prepare_canvas(workspace, row);
    for (const row_entry *entry = row->entries; entry < row->entries + row->count; entry++)
        if (entry->first_column <= column && column <= entry->last_column &&
            may_show(workspace, &row->visible[entry->visible]))
            draw_cluster_edges(workspace, &row->visible[entry->visible]);
    ink_canvas(workspace);
    workspace->canvas = NULL;
}
