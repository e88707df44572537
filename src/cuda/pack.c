/* Gathers the constants of a portion's views in one block, with the addresses that it will have on
 * the GPU. */
#include "base/memory.h"
#include "cuda/portion.h"
#include "kernel/face.h"

enum { FRAME_KINDS = 3 };

typedef struct packer {
    cuda_device *device;
    const portion *work; /* NULL for faces of maps */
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

/* Apart from its lights. */
static size_t view_bytes(const phong_scene *scene) {
    return on_boundary(scene->instance_count * sizeof(instance_constants)) +
           FRAME_KINDS *
               (sizeof(gpu_view) + on_boundary(scene->material_count * sizeof(material_constants)));
}

size_t ph_most_views(const phong_scene *scene) {
    return MIN(
        MIN(MAX_CONSTANT_BYTES / view_bytes(scene), MAX_CLUSTERS / (scene->cluster_count + 1)) + 1,
        MAX_VIEWS);
}

static size_t shadow_bytes(const frame *view) {
    return view->view.effects.shadows ? view->view.lighting.light_count * sizeof(shadow_constants)
                                      : 0;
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
    if (needs.mode != PHONG_PHONG || needs.colors || needs.blended)
        packed->shader = KERNEL_shade_any;
    else if ((needs.quads || needs.maps) && packed->shader == KERNEL_shade_plain)
        packed->shader = KERNEL_shade_mapped;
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
    *packed =
        (packed_frames){shared, &frame_at(work, 0, offset)->view, .shader = KERNEL_shade_plain};
    if (offset != offsetof(frame_set, color))
        packed->views = append(self, on_host(self, shared), work->count * sizeof *shared);
    gpu_view *views = on_host(self, packed->views);
    for (size_t i = 0; i < work->count; i++) {
        const frame *view = frame_at(work, i, offset);
        if (offset != offsetof(frame_set, color))
            views[i].constants.effects = view->view.effects;
        else if (work->views[i].frames.planned.map_count > 0)
            packed->shader = KERNEL_shade_any;

        if (i > 0 && draw_alike(view, frame_at(work, i - 1, offset)))
            views[i].materials = views[i - 1].materials;
        else
            TRY(pack_materials(self, view, &views[i], packed, error));
    }
    return PHONG_OK;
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
        if (!ph_add_delivery(self->through, whole))
            return false;
    }
    return true;
}

/* Makes room for that many bytes, after the scene's instances. */
static phong_status start_packing(packer *self, size_t bytes, packed_launch *packed,
                                  phong_error *error) {
    cuda_device *device = self->device;
    const size_t instances = packed->scene->instance_count * sizeof(gpu_instance);
    TRY(ph_card_reserve(&device->gpu, &self->through->constants, on_boundary(instances) + bytes,
                        error));
    TRY(ph_card_reserve(&device->gpu, &device->scratch[CONSTANTS], on_boundary(instances) + bytes,
                        error));
    packed->instances = append(self, device->copy.instances, instances);
    return PHONG_OK;
}

static phong_status finish_packing(const packer *self, phong_error *error) {
    return CUDA(cuMemcpyHtoDAsync, self->device->scratch[CONSTANTS].bytes,
                self->through->constants.bytes, self->used, self->device->gpu.stream);
}

static gpu_view pack_view(packer *self, const frame *view) {
    gpu_view result = {view->view};
    result.instances =
        append(self, view->instances, view->scene->instance_count * sizeof *view->instances);
    result.constants.lighting.lights = append(self, view->lights, light_bytes(view));
    if (view->view.effects.shadows)
        result.constants.effects.shadows =
            append(self, view->view.effects.shadows, shadow_bytes(view));
    return result;
}

static phong_status reserve_results(const packer *self, phong_error *error) {
    const portion *work = self->work;
    size_t bytes = 0;
    for (plane_name name = 0; name < PLANES; name++)
        bytes += work->count * on_boundary((size_t)work->rows * row_bytes(work, name));
    TRY(ph_card_reserve(&self->device->gpu, &self->through->results, bytes, error));
    return ph_card_reserve(&self->device->gpu, &self->device->scratch[RESULTS], bytes, error);
}

phong_status ph_pack_portion(cuda_device *device, const portion *work, tray *through,
                             packed_launch *packed, phong_error *error) {
    const view_constants *first = &work->views->frames.color.view;
    const plane_rows *wanted = work->views->targets;
    packer self = {device, work, through};
    *packed = (packed_launch){
        work->order->scene, NULL,      work->count, first->width,
        first->height,      work->top, work->rows,  .shows_color = wanted[COLOR_PLANE].rows};
    size_t bytes = work->count * view_bytes(packed->scene);
    for (const ready_view *view = work->views; view < work->views + work->count; view++)
        bytes += on_boundary(light_bytes(&view->frames.color)) +
                 on_boundary(shadow_bytes(&view->frames.color));
    TRY(start_packing(&self, bytes, packed, error));
    if (!work->order->on_device)
        TRY(reserve_results(&self, error));
    const gpu_view *shared = append(&self, NULL, work->count * sizeof *shared);
    gpu_view *views = on_host(&self, shared);
    for (size_t i = 0; i < work->count; i++) {
        views[i] = pack_view(&self, &work->views[i].frames.color);
        if (!place_planes(&self, &work->views[i], views[i].planes, &packed->result_bytes))
            return FAIL_MEMORY(error);
    }
    if (wanted[COLOR_PLANE].rows || wanted[ALBEDO_PLANE].rows)
        TRY(pack_frames(&self, offsetof(frame_set, color), shared, &packed->color, error));
    if (wanted[ALBEDO_PLANE].rows)
        TRY(pack_frames(&self, offsetof(frame_set, albedo), shared, &packed->albedo, error));
    if (wanted[NORMAL_PLANE].rows || wanted[DEPTH_PLANE].rows || wanted[MASK_PLANE].rows ||
        wanted[ID_PLANE].rows)
        TRY(pack_frames(&self, offsetof(frame_set, centres), shared, &packed->centres, error));
    return finish_packing(&self, error);
}

phong_status ph_pack_faces(cuda_device *device, const cuda_order *order, const map_face *faces,
                           size_t count, tray *through, packed_launch *packed, phong_error *error) {
    packer self = {device, NULL, through};
    *packed = (packed_launch){order->scene, NULL, count, .finds_occlusion = faces->occlusion};
    const size_t search_bytes = faces->occlusion ? on_boundary(sizeof(horizon_search)) : 0;
    TRY(start_packing(&self, count * (view_bytes(order->scene) + search_bytes), packed, error));
    packed->map_faces = (packed_frames){append(&self, NULL, count * sizeof(gpu_view)),
                                        &faces->frames->planned.drawing.view};
    gpu_view *to = on_host(&self, packed->map_faces.views);
    for (const map_face *each = faces; each < faces + count; each++, to++) {
        effect_plans *planned = &each->frames->planned;
        if (!ph_effects_frame(planned, &each->frames->color, plan_of(each), each->face,
                              order->workers))
            return FAIL_MEMORY(error);
        packed->width = MAX(packed->width, plan_of(each)->width);
        packed->height = packed->rows = MAX(packed->height, plan_of(each)->height);
        *to = pack_view(&self, &planned->drawing);
        to->keys = each->keys;
        to->occlusion = each->occlusion;
        if (each->occlusion) {
            planned->search->map.keys = each->keys;
            to->search = append(&self, planned->search, sizeof *planned->search);
        }
        if (each > faces && draw_alike(&planned->drawing, &each[-1].frames->planned.drawing))
            to->materials = to[-1].materials;
        else
            TRY(pack_materials(&self, &planned->drawing, to, &packed->map_faces, error));
    }
    return finish_packing(&self, error);
}
