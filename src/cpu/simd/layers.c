/* Transparency, ordered for each sample.
 *
 * Blended faces leave hits in front of the opaque ones. These are stacked by sample, sorted, and
 * shaded layer after layer from the front. */
#include "cpu/simd/stages.h"

/* An area with more hits than this is drawn in halves, which bounds the memory. */
enum { MAX_HITS = 1 << 19 };

/* Each block has as many layers as its deepest sample needs, laid out like the tile's own block. */
typedef struct stacks {
    size_t starts[TILE_BLOCKS];
    uint32_t depths[TILE_BLOCKS], deepest;
    size_t per_layer; /* samples of a block */
} stacks;

static bool stack_hits(tile *workspace, stacks *found) {
    const samples hits = workspace->collected;
    const size_t per_layer = found->per_layer;
    const int block_shift = __builtin_ctzl(per_layer);
    uint32_t *counts = workspace->layer_counts;
    memset(counts, 0, TILE_BLOCKS * per_layer * sizeof *counts);
    for (size_t i = 0; i < hits.count; i++)
        counts[hits.places[i]]++;
    size_t total = 0;
    for (size_t block = 0; block < TILE_BLOCKS; block++) {
        uint32_t depth = 0;
        for (size_t i = block * per_layer; i < (block + 1) * per_layer; i++)
            depth = MAX(depth, counts[i]);
        found->starts[block] = total;
        found->depths[block] = depth;
        found->deepest = MAX(found->deepest, depth);
        total += depth * per_layer;
    }
    if (!ph_samples_reserve(&workspace->layers, total))
        return false;
    const samples layers = workspace->layers;
    memset(layers.keys, 0, total * sizeof *layers.keys);
    for (size_t i = 0; i < hits.count; i++) {
        const size_t place = hits.places[i], layer = --counts[place];
        put_hit(&layers,
                found->starts[place >> block_shift] + layer * per_layer + (place & (per_layer - 1)),
                hit_at(&hits, i));
    }
    return true;
}

KERNEL void swap_where(vmask mask, void *first, void *second) {
    const vint a = load_int(first), b = load_int(second);
    store_int(first, choose_int(mask, b, a));
    store_int(second, choose_int(mask, a, b));
}

static void order_two_layers(const samples *layers, size_t front, size_t back, size_t per_layer) {
    for (const size_t end = front + per_layer; front < end; front += LANES, back += LANES) {
        const vmask swap =
            less_int(splat_int(-1),
                     margin_of_win(load(layers->keys + back), load_int(layers->ids + back),
                                   load(layers->keys + front), load_int(layers->ids + front)));
        swap_where(swap, layers->keys + front, layers->keys + back);
        swap_where(swap, layers->ids + front, layers->ids + back);
        swap_where(swap, layers->surfaces + front, layers->surfaces + back);
    }
}

/* Batcher's merge exchange (Knuth, volume 3, 5.2.2 M): a fixed network, so every lane can follow
 * it. */
static void sort_layers(const samples *layers, size_t start, size_t count, size_t per_layer) {
    size_t top = 1;
    while (2 * top < count)
        top *= 2;
    for (size_t p = top; p > 0; p /= 2)
        for (size_t q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p)
            for (size_t i = 0; i + d < count; i++)
                if ((i & p) == r)
                    order_two_layers(layers, start + i * per_layer, start + (i + d) * per_layer,
                                     per_layer);
}

void drop_hidden_fragments(tile *workspace, bool shows[TILE_BLOCKS]) {
    const fragments list = workspace->list;
    const size_t fours = fours_in_pixel(workspace), count = workspace->fragment_count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t spot = list.spots[i];
        const bool seen = pass_through(workspace, fours, spot, 0) > FAINTEST_LAYER;
        list.ids[kept] = list.ids[i];
        list.spots[kept] = spot;
        kept += seen;
        if (shows)
            shows[spot / TILE % TILE / BLOCK * BLOCKS_ACROSS + spot % TILE / BLOCK] |= seen;
    }
    workspace->fragment_count = kept;
}

static void shade_layers(tile *workspace) {
    stacks found = {.per_layer = (size_t)workspace->frame->view.samples * BLOCK_PIXELS};
    if (!stack_hits(workspace, &found)) {
        workspace->out_of_memory = true;
        return;
    }
    for (int block = 0; block < TILE_BLOCKS; block++)
        sort_layers(&workspace->layers, found.starts[block], found.depths[block], found.per_layer);
    for (uint32_t layer = 0; layer < found.deepest; layer++) {
        for (int block = 0; block < TILE_BLOCKS; block++) {
            const int x = block % BLOCKS_ACROSS, y = block / BLOCKS_ACROSS;
            if (layer < found.depths[block])
                add_fragments(workspace, &workspace->layers,
                              found.starts[block] + layer * found.per_layer, (rect){x, y, x, y},
                              false);
        }
        bool shows[TILE_BLOCKS] = {0};
        drop_hidden_fragments(workspace, shows);
        take_batches(workspace, shade_behind);
        for (int block = 0; block < TILE_BLOCKS;
             block++) /* nothing shows behind a layer that is hidden */
            found.depths[block] = shows[block] ? found.depths[block] : 0;
    }
}

/* Pushes the halves of an area, which is more than a block, cut between blocks. */
static void push_halves(rect area, rect *stack, size_t *count) {
    rect first = area, second = area;
    if (area.x1 - area.x0 >= area.y1 - area.y0) {
        second.x0 = (area.x0 / BLOCK + area.x1 / BLOCK + 1) / 2 * BLOCK;
        first.x1 = second.x0 - 1;
    } else {
        second.y0 = (area.y0 / BLOCK + area.y1 / BLOCK + 1) / 2 * BLOCK;
        first.y1 = second.y0 - 1;
    }
    stack[(*count)++] = first;
    stack[(*count)++] = second;
}

bool blend_layers(tile *workspace, const tile_row *row) {
    const rect whole = workspace->area;
    rect areas[2 * TILE_BITS] = {whole};
    bool found = false;
    workspace->collecting = true;
    for (size_t count = 1; count > 0;) {
        const rect area = workspace->area = areas[--count];
        const bool one_block = area.x1 - area.x0 < BLOCK && area.y1 - area.y0 < BLOCK;
        if (!draw_clusters(workspace, row, row->opaque_count, row->count,
                           one_block ? SIZE_MAX : MAX_HITS)) {
            push_halves(area, areas, &count);
        } else if (workspace->collected.count > 0) {
            for (size_t i = 0; !found && i < fours_in_pixel(workspace) * TILE_PIXELS; i++)
                workspace->transmittance[i] = (float4){1, 1, 1, 1};
            found = true;
            shade_layers(workspace);
        }
        workspace->collected.count = 0;
    }
    workspace->collecting = false;
    workspace->area = whole;
    return found;
}
