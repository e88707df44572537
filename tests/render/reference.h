/* A slow renderer that states what the real one must draw. It casts a ray for every sample, in
 * double precision, and shades each on its own.
 *
 * It fills in no defaults: meshes need a material, indices, face_sizes and double_positions, and
 * the view a size, samples, an ambient colour, lights of a given intensity, no rig and a camera. */
#ifndef PHONG_TESTS_RENDER_REFERENCE_H
#define PHONG_TESTS_RENDER_REFERENCE_H

#include "render/reference_texture.h"

enum { REFERENCE_MAX_CORNERS = 16 };

typedef struct vertex {
    vec position, normal, color, uvs[2];
} vertex;

/* A polygon of one instance, in the world. Its normals point to its front. */
typedef struct polygon {
    const phong_material *material;
    const pyramid *maps; /* one for each kind */
    uint32_t count;
    vertex corners[REFERENCE_MAX_CORNERS];
    vertex mean; /* of the corners, with the Newell normal */
    bool mirrored, convex, has_uvs[2];
} polygon;

typedef struct triangle {
    const polygon *polygon;
    uint32_t corners[3];
    double left, top, right, bottom; /* pixels outside these cannot see it */
} triangle;

typedef struct reference {
    const phong_view *view;
    vec right, up, back; /* the camera's axes */
    double pixel_size;   /* at any depth if the camera is orthographic, and otherwise at depth 1 */
    pyramid *maps;       /* each kind for each mesh */
    size_t map_count;
    polygon *polygons;
    size_t polygon_count;
    triangle *triangles; /* in the order of the meshes, instances and faces */
    size_t triangle_count;
    const triangle ***rows; /* for each row of pixels, those that it may see, and then NULL */
} reference;

typedef struct hit {
    const triangle *triangle;
    vec position, barycentric;
    vec rightward, downward; /* how fast the barycentric coordinates change, per pixel */
    double depth;
    bool from_behind;
} hit;

/* The light that a surface sends to the eye. */
typedef struct radiance {
    vec body, highlight;
} radiance;

/* The meshes and the view must outlast it. Texture number 1 is textures[0]. */
reference reference_create(const phong_mesh *meshes, size_t count, const phong_image *textures,
                           const phong_view *view);
void reference_destroy(reference *r);

/* RGBA from 0 to 255, not yet rounded, with the samples moved by dx and dy pixels. */
void reference_pixel(const reference *r, int x, int y, double dx, double dy, double rgba[4]);

/* A unit normal for each corner of each face, like phong_vertex_normals. Free it with test_free. */
vec *reference_normals(const phong_mesh *mesh);

/* The parts that those are made of. */
static inline bool is_two_sided(const phong_view *view, const polygon *p) {
    return view->cull == PHONG_CULL_AUTO ? !p->material->single_sided
                                         : view->cull == PHONG_CULL_NONE;
}

void reference_add_mesh(reference *r, const phong_mesh *mesh, const pyramid *maps);
vec reference_decode(const reference *r, phong_color color);
/* Whether a ray from a hit meets a surface within a distance. L has unit length. */
bool reference_is_shadowed(const reference *r, const hit *from, vec L, double distance);
radiance reference_shade(const reference *r, const hit *h);

void reference_load_maps(const reference *r, const phong_material *m, const phong_image *textures,
                         pyramid *maps);
/* Opaque white where the material has no such map. */
texel reference_map(const hit *h, phong_map_kind kind);
double reference_alpha(const hit *h);
double reference_occlusion(const hit *h);
/* N is the unit shading normal, on the polygon's front. */
vec reference_mapped_normal(const hit *h, vec N);

#endif
