/* Gathers the constants of a portion's views in one block, with the addresses that it will have on
 * the GPU. */
#include "base/memory.h"
#include "cuda/portion.h"
#include "kernel/face.h"

enum { FRAME_KINDS = 3, DELIVERY_BYTES = 1 << 18 /* for one thread to copy at a time */ };

typedef struct packer {
    cuda_device *device;
    const portion *work;
    tray *through;
    size_t used;
} packer;

/* Gives the address that the copy will have. */
static const void *append(packer *self, const void *items, size_t size) {
    const size_t offset = self->used;
    if (items && size > 0)
        memcpy(self->through->constants.bytes + offset, items, size);
    self->used += on_boundary(size);
    return self->device->scratch[CONSTANTS].bytes + offset;
}

/* Where the host writes what the GPU will find at an address. */
static void *on_host(const packer *self, const void *address) {
    return self->through->constants.bytes +
           ((const uint8_t *)address - self->device->scratch[CONSTANTS].bytes);
}

size_t ph_packed_view_size(const phong_scene *scene) {
    return on_boundary(scene->instance_count * sizeof(instance_constants)) +
           FRAME_KINDS *
               (sizeof(gpu_view) + on_boundary(scene->material_count * sizeof(material_constants)));
}

static size_t light_bytes(const frame *view) {
    return view->view.lighting.light_count * sizeof(light_constants);
}

/* Padding may differ, which only costs a copy. */
static bool draw_alike(const frame *a, const frame *b) {
    const phong_scene *scene = a->scene;
    bool alike = a->view.shading == b->view.shading && a->view.quads == b->view.quads;
    for (size_t i = 0; alike && i < scene->material_count; i++)
        alike = !scene->materials[i].is_used ||
                memcmp((const char *)&a->materials[i], (const char *)&b->materials[i],
                       sizeof *a->materials) == 0;
    return alike;
}

static void note_needs(packed_frames *packed, const draw *what) {
    const shading_needs needs = needs_of(what);
    packed->cuts |= solidity_of(what->material, what->geometry) == CUT_OUT;
    packed->blends |= needs.blended;
    packed->needs_general_shading |=
        needs.mode != PHONG_PHONG || needs.colors || needs.quads || needs.maps || needs.blended;
}

static phong_status pack_materials(packer *self, const frame *view, gpu_view *to,
                                   packed_frames *packed, phong_error *error) {
    const phong_scene *scene = view->scene;
    cuda_device *device = self->device;
    to->materials = append(self, NULL, scene->material_count * sizeof *view->materials);
    material_constants *copies = on_host(self, to->materials);
    for (size_t i = 0; i < scene->material_count; i++) {
        if (!scene->materials[i].is_used)
            continue;
        note_needs(packed, &(draw){&view->view, NULL, &view->materials[i], &device->copy.uses[i]});
        copies[i] = view->materials[i];
        TRY(ph_mirror_maps(&device->copy, &device->gpu, &copies[i], error));
    }
    return PHONG_OK;
}

static const frame *frame_at(const portion *work, size_t view, size_t offset) {
    return (const void *)((const char *)&work->views[view].frames + offset);
}

/* offset is that of the frame in a frame_set. Each starts as a copy of shared, which is the colour
 * frame with its lights, instances and planes in place. */
static phong_status pack_frames(packer *self, size_t offset, const gpu_view *shared,
                                packed_frames *packed, phong_error *error) {
    const portion *work = self->work;
    packed->views = shared;
    if (offset != offsetof(frame_set, color))
        packed->views = append(self, on_host(self, shared), work->count * sizeof *shared);
    gpu_view *views = on_host(self, packed->views);
    for (size_t i = 0; i < work->count; i++) {
        const frame *view = frame_at(work, i, offset);
        if (i > 0 && draw_alike(view, frame_at(work, i - 1, offset)))
            views[i].materials = views[i - 1].materials;
        else
            TRY(pack_materials(self, view, &views[i], packed, error));
    }
    return PHONG_OK;
}

static bool add_deliveries(tray *through, delivery whole) {
    const size_t most_rows = DELIVERY_BYTES / whole.row_bytes + 1;
    for (size_t row = 0; row < whole.rows; row += most_rows) {
        if (!RESERVE(through->deliveries, through->delivery_capacity, through->delivery_count + 1))
            return false;
        through->deliveries[through->delivery_count++] =
            (delivery){whole.from + row * whole.row_bytes,
                       {whole.to.rows + row * whole.to.stride, whole.to.stride},
                       whole.row_bytes,
                       MIN(most_rows, whole.rows - row)};
    }
    return true;
}

static size_t row_bytes(const portion *work, plane_name name) {
    return work->views->targets[name].rows
               ? pixel_bytes(name) * (size_t)work->views->frames.color.view.width
               : 0;
}

/* Results for the host pass through RESULTS, of which *used bytes are taken. */
static bool place_planes(const packer *self, const ready_view *view, plane_rows planes[PLANES],
                         size_t *used) {
    const portion *work = self->work;
    for (plane_name name = 0; name < PLANES; name++) {
        plane_rows to = view->targets[name];
        if (to.rows)
            to.rows += (size_t)work->top * to.stride;
        planes[name] = to;
        if (!to.rows || work->order->on_device)
            continue;
        const delivery whole = {self->through->results.bytes + *used, to, row_bytes(work, name),
                                (size_t)work->rows};
        planes[name] = (plane_rows){self->device->scratch[RESULTS].bytes + *used, whole.row_bytes};
        *used += on_boundary(whole.rows * whole.row_bytes);
        if (!add_deliveries(self->through, whole))
            return false;
    }
    return true;
}

static phong_status make_room(const packer *self, phong_error *error) {
    const portion *work = self->work;
    const phong_scene *scene = work->order->scene;
    const card *gpu = &self->device->gpu;
    size_t constants = on_boundary(scene->instance_count * sizeof(gpu_instance)), results = 0;
    for (size_t i = 0; i < work->count; i++)
        constants +=
            ph_packed_view_size(scene) + on_boundary(light_bytes(&work->views[i].frames.color));
    TRY(ph_card_reserve(gpu, &self->through->constants, constants, error));
    TRY(ph_card_reserve(gpu, &self->device->scratch[CONSTANTS], constants, error));
    if (work->order->on_device)
        return PHONG_OK;
    for (plane_name name = 0; name < PLANES; name++)
        results += work->count * on_boundary((size_t)work->rows * row_bytes(work, name));
    TRY(ph_card_reserve(gpu, &self->through->results, results, error));
    return ph_card_reserve(gpu, &self->device->scratch[RESULTS], results, error);
}

phong_status ph_pack_portion(cuda_device *device, const portion *work, tray *through,
                             packed_portion *packed, phong_error *error) {
    const size_t instances = work->order->scene->instance_count;
    packer self = {device, work, through};
    TRY(make_room(&self, error));
    *packed =
        (packed_portion){append(&self, device->copy.instances, instances * sizeof(gpu_instance))};
    const gpu_view *shared = append(&self, NULL, work->count * sizeof *shared);
    for (size_t i = 0; i < work->count; i++) {
        const frame *color = &work->views[i].frames.color;
        gpu_view *to = on_host(&self, shared + i);
        to->constants = color->view;
        to->constants.lighting.lights = append(&self, color->lights, light_bytes(color));
        to->instances = append(&self, color->instances, instances * sizeof *color->instances);
        if (!place_planes(&self, &work->views[i], to->planes, &packed->result_bytes))
            return FAIL_MEMORY(error);
    }
    const plane_rows *wanted = work->views->targets;
    if (wanted[COLOR_PLANE].rows || wanted[ALBEDO_PLANE].rows)
        TRY(pack_frames(&self, offsetof(frame_set, color), shared, &packed->color, error));
    if (wanted[ALBEDO_PLANE].rows)
        TRY(pack_frames(&self, offsetof(frame_set, albedo), shared, &packed->albedo, error));
    if (wanted[NORMAL_PLANE].rows || wanted[DEPTH_PLANE].rows || wanted[MASK_PLANE].rows ||
        wanted[ID_PLANE].rows)
        TRY(pack_frames(&self, offsetof(frame_set, centres), shared, &packed->centres, error));
    return CUDA(cuMemcpyHtoDAsync, device->scratch[CONSTANTS].bytes, through->constants.bytes,
                self.used, device->gpu.stream);
}
