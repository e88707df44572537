/* What the kernel knows of one view, in floats.
 *
 * View space has the eye at its origin, X to the right and Y up, looks along -Z, and measures in
 * units of about the scene's radius. Clip space is (x, y, z, w): x/w and y/w are subpixels from the
 * picture's centre, with y down, and z/w is the depth key, which falls to 0 at the far plane. */
#ifndef PHONG_KERNEL_CONSTANTS_H
#define PHONG_KERNEL_CONSTANTS_H

#include "kernel/effect_constants.h"
#include "kernel/geometry.h"
#include "kernel/mipmap.h"
#include "phong.h"

enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS, MAX_SAMPLES = 16 };

/* So that a GPU can load four of its numbers at a time. */
#define QUAD_ALIGNED __attribute__((aligned(16)))

typedef struct QUAD_ALIGNED light_constants {
    phong_light_kind kind;
    float position[3];
    float backward[3]; /* against the way that a directional or spot light shines; unit length */
    float color[3];    /* times the intensity */
    float attenuation[3];
    float falloff_gain; /* the part of color that comes of scaling the attenuation to view space */
    /* A spot's t is (outer_versine - the versine of the angle off its axis) * cone_scale. */
    float outer_versine, cone_scale;
} light_constants;

typedef struct map_constants {
    const mipmap *mipmap; /* NULL if there is no such map */
    float transform[6], strength;
    phong_wrap wrap_u, wrap_v;
    int uv_set;
    bool nearest;
} map_constants;

typedef struct highlight_constants {
    phong_highlight kind;
    float shininess;
    float reach;         /* the versine beyond which it is too faint to count; 0 if there is none */
    float least_R_dot_V; /* within that reach, which is quicker to test */
} highlight_constants;

typedef struct QUAD_ALIGNED material_constants {
    float emissive[3], diffuse[3], specular[3];
    float ambient[3]; /* Ka, if it is set, for explaining */
    bool has_own_ambient;
    float own_ambient[3];     /* Ka Ia, if Ka is set */
    float diffuse_ambient[3]; /* Ia, if Ka follows Kd; 1 if the material is unlit */
    highlight_constants gloss;
    bool unlit, culled;
    bool takes_occlusion;     /* it is lit by the ambient light, if by no other */
    bool takes_vertex_colors; /* Kd is white where a mesh has them */

    float opacity, body_opacity; /* the second dims all but the highlight */
    phong_alpha alpha;
    float alpha_cutoff;
    bool maps_alpha; /* a map may give less than 1 */

    phong_workflow workflow;
    float metallic, roughness, reflectance[3];
    bool derives_specular, derives_shininess;
    bool only_specular; /* Kd is 0, once Ks has been derived from it */

    bool follows_uvs[2]; /* some map follows that set */
    map_constants maps[PHONG_MAP_KINDS];
} material_constants;

/* How a material hides what is behind it on some mesh. */
typedef enum solidity { SOLID, CUT_OUT, BLENDED } solidity;

static inline solidity solidity_of(const material_constants *material, const geometry *shape) {
    const bool varies = material->maps_alpha || shape->has_alpha;
    if (material->opacity * material->body_opacity < 1 ||
        (varies && material->alpha == PHONG_ALPHA_BLEND))
        return BLENDED;
    return varies && material->alpha == PHONG_ALPHA_CUT_OUT ? CUT_OUT : SOLID;
}

typedef struct lighting_constants {
    const light_constants *lights;
    size_t light_count;
    bool ortho;
    bool has_positions; /* some light is not directional */
    float ambient[3];   /* Ia, for explaining; materials hold their products with it */
} lighting_constants;

typedef struct QUAD_ALIGNED instance_constants {
    float to_clip[4][4], to_view[3][4];
    float normals_to_view[3][4];
    float eye[4];  /* in the mesh's coordinates, homogeneous */
    float w_per_z; /* the ratio of the last two rows of to_clip, but for their constants */
    bool mirrored;
    bool distorted;     /* the transform changes the lengths of normals unequally */
    float point_radius; /* subpixels, at w = 1 */
} instance_constants;

typedef struct edge_constants {
    phong_edges kind;
    float reach;    /* pixels from a stroke's middle to where it has faded; 0 if there are none */
    float strength; /* below 1 for a stroke narrower than a pixel */
    float crease_versine, color[3];
} edge_constants;

typedef struct QUAD_ALIGNED view_constants {
    int width, height, samples;
    int32_t sample_x[MAX_SAMPLES], sample_y[MAX_SAMPLES]; /* subpixels from the pixel's corner */
    int32_t sample_inset; /* no sample is nearer to the pixel's edge; subpixels */
    /* The ray through (x, y) pixels from the picture's centre passes, at w = 1, through
     * (x, y) * pixel_size + ray_centre in view space. */
    float pixel_size[2], ray_centre[2];
    float unit, eye_step;    /* the depth of a point in the file's units is eye_step - z * unit */
    float normals_out[3][4]; /* from view space to that of the normal pass */
    float guard_x, guard_y;  /* subpixels; triangles are clipped here */
    float near_key;          /* the depth key of the near plane */
    /* Samples lie close together if their keys differ by under key * close_scale + close_offset. */
    float close_scale, close_offset;
    float min_point_radius, max_point_radius, line_radius; /* subpixels */
    phong_shading shading;
    phong_quads quads;
    phong_term term;
    float gamma;
    float background[4]; /* linear, with an alpha of 0 or 1 */
    uint32_t background_pixel;
    lighting_constants lighting;
    edge_constants edges;
    effect_constants effects;
} view_constants;

/* What all the lanes of a vector have in common. */
typedef struct draw {
    const view_constants *view;
    const instance_constants *instance;
    const material_constants *material;
    const geometry *geometry;
    primitive_kind kind;
} draw;

#endif
