/* Rasterises small triangles, one in each lane. */
#include "cpu/simd/stages.h"

/* Bit 4 y + x is set if the sample of that pixel is covered. The first is at (x, y) in subpixels.
 */
KERNEL vint covered_samples(const screen_triangle *t, const edge edges[3], vint x, vint y,
                            int span) {
    vint rows[3], outside = splat_int(0);
    UNROLLED
    for (int k = 0; k < 3; k++)
        rows[k] = edge_at(t, k, &edges[k], x, y);
    int32_t tested = 0;
    UNROLLED
    for (int row = 0; row < span; row++) {
        vint values[3] = {rows[0], rows[1], rows[2]};
        UNROLLED
        for (int column = 0; column < span; column++) {
            const int bit = SMALL_PIXELS * row + column;
            outside |= (vint)((vuint)(values[0] | values[1] | values[2]) >> (31 - bit)) &
                       splat_int(1 << bit);
            tested |= 1 << bit;
            UNROLLED
            for (int k = 0; k < 3; k++)
                values[k] += edges[k].a;
        }
        UNROLLED
        for (int k = 0; k < 3; k++)
            rows[k] += edges[k].b;
    }
    return outside ^ tested;
}

KERNEL void find_hits(tile *workspace, const triangles *some, vmask active, int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    const rect area = workspace->area;
    const screen_triangle *t = &some->screen;
    const vfloat size = signed_area(t);
    const edge edges[3] = {edge_of(t, 0, size), edge_of(t, 1, size), edge_of(t, 2, size)};
    const depth_plane plane = depth_plane_of(t, size);
    const vint left = maximum_int(least_of(t->x), splat_int(area.x0 * SUBPIXELS));
    const vint top = maximum_int(least_of(t->y), splat_int(area.y0 * SUBPIXELS));
    const vint extent = maximum_int(most_of(t->x) - left, most_of(t->y) - top);
    const bool tiny = !any(active & less_int(splat_int(2 * SUBPIXELS - 1), extent));
    samples hits = workspace->hits;

    for (int sample = 0; sample < samples_per_pixel; sample++) {
        const vint first_x = (left + (SUBPIXELS - 1 - view->sample_x[sample])) >> SUBPIXEL_BITS;
        const vint first_y = (top + (SUBPIXELS - 1 - view->sample_y[sample])) >> SUBPIXEL_BITS;
        const vint x = first_x * SUBPIXELS + view->sample_x[sample],
                   y = first_y * SUBPIXELS + view->sample_y[sample];
        vint covered = keep_int(active, tiny ? covered_samples(t, edges, x, y, 2)
                                             : covered_samples(t, edges, x, y, SMALL_PIXELS));
        for (vmask left_over; any(left_over = less_int(splat_int(0), covered));
             covered &= covered - 1) {
            const vint bit = (bits_of(to_float(covered & -covered)) >> 23) - 127;
            const vint dx = bit & (SMALL_PIXELS - 1), dy = bit >> 2;
            const vint pixel_x = first_x + dx, pixel_y = first_y + dy;
            const vfloat key = depth_at(&plane, to_float(x - t->x[0] + dx * SUBPIXELS),
                                        to_float(y - t->y[0] + dy * SUBPIXELS));
            const vint block = (pixel_y >> 2) * BLOCKS_ACROSS + (pixel_x >> 2);
            const vint place = (block * samples_per_pixel + sample) * BLOCK_PIXELS +
                               place_in_block(pixel_x, pixel_y);
            const vmask in_area = less_int(pixel_x, splat_int(area.x1 + 1)) &
                                  less_int(pixel_y, splat_int(area.y1 + 1));
            append_hits(&hits, left_over & in_area, place, key, some->ids, some->surfaces);
        }
    }
    workspace->hits.count = hits.count;
}

static void test_hits(tile *workspace) {
    const samples hits = workspace->hits, nearest = workspace->nearest;
    samples *collected = &workspace->collected;
    workspace->hits.count = 0;
    if (!workspace->collecting) {
        for (size_t i = 0; i < hits.count; i++)
            if (hit_wins(&hits, i, &nearest))
                copy_sample(&hits, i, &nearest, hits.places[i]);
    } else if (reserve_collected(workspace, hits.count)) {
        for (size_t i = 0; i < hits.count; i++) {
            copy_sample(&hits, i, collected, collected->count);
            collected->places[collected->count] = hits.places[i];
            collected->count += hit_wins(&hits, i, &nearest);
        }
    }
}

void draw_queue(tile *workspace, bool to_the_end) {
    triangle_queue *queue = &workspace->queue;
    while (queue->count >= LANES || (to_the_end && queue->count > 0)) {
        const uint32_t count = MIN(queue->count, LANES), first = queue->count - count;
        const vmask active = first_lanes((int32_t)count);
        triangles some = {.ids = load_int(queue->ids + first),
                          .surfaces = load_int(queue->surfaces + first)};
        UNROLLED
        for (int k = 0; k < 3; k++) {
            some.screen.x[k] = keep_int(active, load_int(queue->x[k] + first));
            some.screen.y[k] = keep_int(active, load_int(queue->y[k] + first));
            some.screen.key[k] = load(queue->keys[k] + first);
        }
        queue->count = first;
        WITH_SAMPLES(workspace, find_hits, workspace, &some, active);
        test_hits(workspace);
    }
}
