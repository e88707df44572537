/* phong: draws 3D models with the Phong reflection model, with no display or graphics driver.
 *
 * A scene holds what there is, a view says how to look at it, and a renderer draws that:
 *
 *     phong_scene *scene = phong_scene_create();
 *     phong_renderer *renderer = phong_renderer_create(NULL, NULL);
 *     phong_view view = {.width = 512, .height = 512};
 *     phong_image image = {0};
 *     phong_error error;
 *     if (phong_scene_load(scene, "part.stl", NULL, &error) ||
 *         phong_render(renderer, scene, &view, &image, &error) ||
 *         phong_image_save(&image, view.gamma, "part.png", &error))
 *         puts(error.message);
 *
 * Throughout:
 * - A zero field means its default. Where zero is a real value, start from phong_default_*.
 * - Angles are degrees, and lengths are in the model's own units.
 * - Matrices are 4x4, row after row, and multiply column vectors. Pictures start at the top row.
 * - Calls copy what they keep, and never print, exit or abort.
 * - Any number of threads may draw one scene at once, each with its own renderer. */
#ifndef PHONG_H
#define PHONG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PHONG_VERSION "0.1.0"

#define PHONG_MAX_SIZE 32768         /* pixels along a side of a picture */
#define PHONG_MAX_TEXTURE_SIZE 16384 /* texels along a side */
#define PHONG_MAX_EDGE_WIDTH 64      /* pixels */

/* ---- Errors ---- */

typedef enum phong_status {
    PHONG_OK,
    PHONG_ERROR_ARGUMENT,   /* the caller's description makes no sense */
    PHONG_ERROR_FILE,       /* a file could not be read or written */
    PHONG_ERROR_FORMAT,     /* a model is damaged, or holds nothing to draw */
    PHONG_ERROR_LIMIT,      /* past a stated limit */
    PHONG_ERROR_MEMORY,     /* an allocation failed */
    PHONG_ERROR_UNSUPPORTED /* not in this build, or not on this machine */
} phong_status;

/* Filled in when a call fails. Every call accepts NULL instead. */
typedef struct phong_error {
    phong_status status;
    char message[1024]; /* one line that names the file, the place and the cause */
} phong_error;

/* ---- Vectors, colours and pictures ---- */

typedef struct phong_vec3 {
    double x, y, z;
} phong_vec3;

typedef struct phong_color {
    float r, g, b;
    bool encoded; /* display values, which the view's gamma decodes; otherwise linear light */
} phong_color;

/* The encoded colour that CSS writes as #rrggbb. */
phong_color phong_hex(uint32_t rrggbb);

/* RGBA bytes with straight alpha. */
typedef struct phong_image {
    uint8_t *pixels;
    int width, height;
    size_t stride; /* bytes from row to row; default 4 * width */
} phong_image;

/* Frees pixels that the library has allocated. */
void phong_image_free(phong_image *image);

/* ---- Materials ---- */

/* The highlight is (R.V)^shininess, or Blinn's (N.H)^shininess. */
typedef enum phong_highlight { PHONG_HIGHLIGHT_PHONG, PHONG_HIGHLIGHT_BLINN } phong_highlight;

/* Each map multiplies its own term. The first three are display values, and the rest are data. */
typedef enum phong_map_kind {
    PHONG_MAP_DIFFUSE,
    PHONG_MAP_SPECULAR, /* with PHONG_SPECULAR_GLOSSINESS, its alpha multiplies the glossiness */
    PHONG_MAP_EMISSIVE,
    PHONG_MAP_OPACITY, /* its alpha, or else its grey, replaces the diffuse map's alpha */
    PHONG_MAP_NORMAL,  /* in tangent space, with green toward the top of the picture */
    PHONG_MAP_BUMP,    /* heights, where white stands 1% of the map's width above black */
    PHONG_MAP_METALLIC_ROUGHNESS, /* in blue and green */
    PHONG_MAP_OCCLUSION,          /* red multiplies the ambient light */
    PHONG_MAP_KINDS
} phong_map_kind;

typedef enum phong_wrap { PHONG_REPEAT, PHONG_CLAMP, PHONG_MIRROR } phong_wrap;

/* (u, v) is (0, 0) at the bottom left of a texture, and (1, 1) at its top right. */
typedef struct phong_map {
    uint32_t texture; /* from phong_scene_add_texture; 0 for none */
    phong_wrap wrap_u, wrap_v;
    bool nearest;       /* enlarged texels stay square */
    bool second_uvs;    /* follows the mesh's second set of coordinates */
    float transform[6]; /* a 2x3 matrix for (u, v, 1); default: no change */
    float strength;     /* of a normal, bump or occlusion map; default 1 */
} phong_map;

/* What the alpha of maps and of vertex colours does. */
typedef enum phong_alpha {
    PHONG_ALPHA_BLEND,   /* it multiplies the opacity */
    PHONG_ALPHA_IGNORE,  /* nothing */
    PHONG_ALPHA_CUT_OUT, /* the surface has holes where it is below alpha_cutoff */
    PHONG_ALPHA_DECAL    /* it lays the diffuse map over the diffuse colour */
} phong_alpha;

/* The last two are glTF's, from which each pixel derives Kd, Ks and a Blinn exponent. */
typedef enum phong_workflow {
    PHONG_CLASSIC,            /* the colours and the shininess as they are */
    PHONG_METALLIC_ROUGHNESS, /* from diffuse, metallic and roughness */
    PHONG_SPECULAR_GLOSSINESS /* from diffuse, specular and a glossiness of 1 - roughness */
} phong_workflow;

typedef struct phong_material {
    phong_color diffuse, specular, emissive;
    phong_color ambient; /* counts only with has_ambient; otherwise it follows diffuse */
    bool has_ambient;
    float shininess;
    phong_highlight highlight;
    float transparency; /* 1 - opacity */
    float transmission; /* 1 takes three quarters off the opacity, but nothing off highlights */
    bool unlit;         /* shows diffuse + emissive, whatever the lights */
    bool single_sided;  /* PHONG_CULL_AUTO drops its back faces */
    phong_workflow workflow;
    float metallic, roughness; /* from 0 to 1, in the workflows that use them */
    phong_alpha alpha;
    float alpha_cutoff;
    phong_map maps[PHONG_MAP_KINDS];
} phong_material;

/* Pale grey, with a faint highlight. */
phong_material phong_default_material(void);

/* ---- Lights ---- */

typedef enum phong_light_kind { PHONG_DIRECTIONAL, PHONG_POINT, PHONG_SPOT } phong_light_kind;

/* Camera space has X to the right and Y up, and looks along -Z. */
typedef enum phong_space { PHONG_WORLD, PHONG_CAMERA } phong_space;

/* The intensity that delivers 1 at the scene's centre, or at half its radius if that is further. */
#define PHONG_AUTO_INTENSITY (-1.0)

typedef struct phong_light {
    phong_light_kind kind;
    phong_space space;
    phong_vec3 position;  /* point and spot lights */
    phong_vec3 direction; /* the way the light travels; zero aims a spot at the scene's centre */
    phong_color color;
    double intensity;      /* multiplies the colour; or PHONG_AUTO_INTENSITY */
    double attenuation[3]; /* c, l, q: light falls as 1 / (c + l d + q d^2) */
    double inner, outer;   /* a spot's half-angles: full light inside inner, none outside outer */
} phong_light;

/* White, of automatic intensity, with inverse-square fall-off and a cone of 20 to 30 degrees. */
phong_light phong_default_light(phong_light_kind kind);

/* ---- Making a scene ---- */

/* How the polygons round a vertex are weighed. AUTO takes the model's own normals where it has
 * them, and weighs by angle times area elsewhere. */
typedef enum phong_normals {
    PHONG_NORMALS_AUTO,
    PHONG_NORMALS_UNIFORM,
    PHONG_NORMALS_ANGLE,
    PHONG_NORMALS_AREA
} phong_normals;

typedef struct phong_smoothing {
    phong_normals normals;
    double crease;   /* polygons further apart keep a sharp edge; counts only with has_crease */
    bool has_crease; /* the default is 40 for files and 180 for arrays */
} phong_smoothing;

/* A mesh in the caller's arrays. Polygons meet where they share an index. */
typedef struct phong_mesh {
    size_t vertex_count;
    const float *positions;         /* x, y, z for each vertex */
    const double *double_positions; /* instead of positions, for models far from the origin */
    const float *normals;           /* optional: x, y, z for each vertex */
    const float *colors;            /* optional: linear r, g, b for each vertex */
    const float *uvs[2];            /* optional: u, v for each vertex */
    size_t face_count;
    const uint32_t *indices;        /* face after face, anticlockwise; NULL counts 0, 1, 2, ... */
    const uint32_t *face_sizes;     /* optional: the corners of each face */
    uint32_t face_size;             /* or else of all: 3 by default, 2 for lines, 1 for points */
    bool deforms;                   /* keep what phong_scene_deform needs */
    const phong_material *material; /* optional */
    phong_smoothing smoothing;
    size_t instance_count;    /* 0 places the mesh once, as it is */
    const double *transforms; /* an affine matrix for each instance */
} phong_mesh;

#define PHONG_ALL_PLATES (-1)

typedef struct phong_load_options {
    phong_smoothing smoothing;
    bool literal_mtl;       /* follow the MTL specification, not what exporters mean by it */
    const char *asset_root; /* side files may come from under this folder, too */
    int plate;              /* of a slicer's 3MF file, from 1, or PHONG_ALL_PLATES; default 1 */
    int threads;            /* default: all usable cores */
} phong_load_options;

typedef struct phong_scene phong_scene;

/* An empty scene, or NULL when memory runs out. */
phong_scene *phong_scene_create(void);
void phong_scene_destroy(phong_scene *scene);

/* The next five calls add to a scene, and leave it as it was when they fail. What only drawing
 * needs, such as normals and mip-maps, is made when the scene is next framed or drawn. */

/* Gives the number by which a phong_map names the texture. */
phong_status phong_scene_add_texture(phong_scene *scene, const phong_image *image, uint32_t *number,
                                     phong_error *error);

phong_status phong_scene_add_mesh(phong_scene *scene, const phong_mesh *given, phong_error *error);

/* "sphere", "torus", "cube", "knot" or "plane"; "sphere:8" sets the number of segments. */
phong_status phong_scene_add_shape(phong_scene *scene, const char *shape,
                                   const phong_smoothing *smoothing, phong_error *error);

/* A model file; "-" is standard input and "@sphere" a shape. options may be NULL. */
phong_status phong_scene_load(phong_scene *scene, const char *path,
                              const phong_load_options *options, phong_error *error);

/* A model file's bytes. name, which may be NULL, appears in messages, and its extension tells the
 * format. Side files are read only from options->asset_root. */
phong_status phong_scene_load_memory(phong_scene *scene, const void *bytes, size_t size,
                                     const char *name, const phong_load_options *options,
                                     phong_error *error);

/* ---- Changing a scene ---- */

/* Each mesh, shape or model that is added becomes one object, and objects are numbered from 0. The
 * next three calls are cheap enough for every frame, but nothing may be drawing the scene. */

/* Adds an object that shares the meshes of another, and stands where that one was added. */
phong_status phong_scene_repeat(phong_scene *scene, size_t number, phong_error *error);

/* Moves count objects from where they were added, each by its own affine matrix. */
phong_status phong_scene_move(phong_scene *scene, size_t first_object, size_t count,
                              const double *transforms, phong_error *error);

/* Gives new vertices to a mesh that deforms, and so to its repeats. Of given, it reads only the
 * vertex count, which must be the same, the positions and the normals. */
phong_status phong_scene_deform(phong_scene *scene, size_t number, const phong_mesh *given,
                                phong_error *error);

/* The axis that cameras keep upright. The default comes from the first model's format. */
phong_status phong_scene_set_up(phong_scene *scene, phong_vec3 up, phong_error *error);

/* Moves the scene so that its bounds are centred on the origin, their longest side is 1, and Z is
 * up. transform, which may be NULL, gets the matrix that did so. */
phong_status phong_scene_normalize(phong_scene *scene, double transform[16], phong_error *error);

/* ---- Describing a scene ---- */

typedef struct phong_names {
    size_t count;
    const char *const *items;
} phong_names;

/* Counts include every instance. The pointers last until the scene changes. */
typedef struct phong_scene_info {
    uint64_t vertices, polygons, triangles, lines, points;
    size_t objects, meshes, lights;
    phong_vec3 min, max; /* bounds of the vertices that faces use */
    phong_vec3 up;
    phong_names instances; /* by their numbers in the id pass; "" for one with no name */
    phong_names materials, textures, warnings;
    phong_names inputs; /* every file that the models name, loaded or not, and the models */
} phong_scene_info;

phong_scene_info phong_scene_describe(const phong_scene *scene);

/* ---- Cameras ---- */

/* In pixels, as OpenCV has them: the first pixel's centre is (0, 0). */
typedef struct phong_intrinsics {
    double fx, fy, cx, cy;
    int width, height; /* that they are for; they scale with a picture of another size */
} phong_intrinsics;

typedef struct phong_camera {
    phong_vec3 eye, target;
    phong_vec3 up; /* default: the scene's */
    double fov;    /* vertical; default 30 */
    bool ortho;
    double ortho_height;         /* default: what fov spans at the target */
    double near, far;            /* distances along the axis; default: none */
    phong_intrinsics intrinsics; /* instead of fov, unless the focal lengths are 0 */
} phong_camera;

/* From a camera-to-world matrix in OpenGL's axes: X right, Y up, looking along -Z. */
phong_camera phong_camera_at(const double to_world[16]);

typedef struct phong_calibration {
    double to_world[16];         /* as for phong_camera_at */
    phong_intrinsics intrinsics; /* if orthographic, fx and fy are pixels for each unit of length */
} phong_calibration;

/* The numbers by which a camera projects, at a size of picture. */
phong_status phong_calibrate(const phong_scene *scene, const phong_camera *camera, int width,
                             int height, phong_calibration *result, phong_error *error);

/* A request for a camera. What it leaves open is fitted so that the scene fills the picture. */
typedef struct phong_framing {
    phong_camera camera;      /* the lens; also the eye and target, if the flags say so */
    bool has_eye, has_target; /* an eye replaces azimuth, elevation and distance */
    double azimuth;           /* 0 faces the front, and it grows toward +X */
    double elevation;         /* -90 to 90 */
    double distance;          /* from the target; default: fitted */
    bool turntable;           /* leave room for every angle of phong_turn_camera */
    bool every_side;          /* leave room for any azimuth and elevation round the target */
    bool ground;              /* leave room for the shadow of the view's ground */
    double radius;            /* fit a ball this large round the target, whatever the scene */
} phong_framing;

/* From azimuth 35 and elevation 25. */
phong_framing phong_default_framing(void);

/* aspect is the picture's width over its height. */
phong_status phong_frame_scene(const phong_scene *scene, const phong_framing *framing,
                               double aspect, phong_camera *camera, phong_error *error);

/* The camera moved round the scene's up axis through its target, as azimuth grows. */
phong_camera phong_turn_camera(const phong_scene *scene, phong_camera camera, double degrees);

/* ---- Views ---- */

/* The light is worked out at each pixel, at each corner, or once for each polygon. */
typedef enum phong_shading { PHONG_PHONG, PHONG_GOURAUD, PHONG_FLAT } phong_shading;

/* A quad is interpolated from all four corners, or as two triangles. */
typedef enum phong_quads { PHONG_QUADS_BILINEAR, PHONG_QUADS_SPLIT } phong_quads;

/* Which back faces are dropped: those of single-sided materials, none, or all. */
typedef enum phong_cull { PHONG_CULL_AUTO, PHONG_CULL_NONE, PHONG_CULL_BACK } phong_cull;

/* A ready-made set of lights. */
typedef enum phong_rig {
    PHONG_RIG_AUTO,   /* STUDIO, unless the view has lights of its own */
    PHONG_RIG_STUDIO, /* follows the camera */
    PHONG_RIG_FIXED,  /* stays in the world and lights every side */
    PHONG_RIG_HEAD,   /* one light along the camera's axis */
    PHONG_RIG_FILE,   /* the models' own, with the exposure normalised; STUDIO if they have none */
    PHONG_RIG_NONE,
    PHONG_RIG_SOFT /* follows the camera, with less contrast and more ambient light */
} phong_rig;

typedef enum phong_edges {
    PHONG_EDGES_NONE,
    PHONG_EDGES_POLYGON, /* the sides of the file's own polygons, with no diagonals */
    PHONG_EDGES_FEATURE  /* only creases, borders and outlines */
} phong_edges;

/* A part of the reflection model. AMBIENT includes the emissive colour, and unlit materials. */
typedef enum phong_term {
    PHONG_TERM_ALL,
    PHONG_TERM_AMBIENT,
    PHONG_TERM_DIFFUSE,
    PHONG_TERM_SPECULAR
} phong_term;

/* Bits that choose fields of a material. OPACITY stands for transparency. */
enum {
    PHONG_SET_AMBIENT = 1,
    PHONG_SET_DIFFUSE = 2,
    PHONG_SET_SPECULAR = 4,
    PHONG_SET_EMISSIVE = 8,
    PHONG_SET_SHININESS = 16,
    PHONG_SET_HIGHLIGHT = 32,
    PHONG_SET_OPACITY = 64
};

#define PHONG_GAMMA_SRGB 0.0F
#define PHONG_GAMMA_NONE 1.0F

/* How to draw a scene. Every pointer may be NULL. */
typedef struct phong_view {
    int width, height; /* default: the image's, or else 1024 */
    int samples;       /* in each pixel: 1, 4 or 16; default 4 */
    phong_shading shading;
    phong_quads quads;
    phong_cull cull;
    float gamma;      /* PHONG_GAMMA_SRGB, PHONG_GAMMA_NONE, or an exponent like 2.2 */
    float point_size; /* pixels across points and lines; default: from their spacing */

    const phong_camera *camera;    /* default: fitted by phong_default_framing */
    const phong_color *background; /* default: transparent */
    const phong_color *color;      /* of surfaces to which the model gives none */

    const phong_color *ambient; /* default: a dim grey that suits the rig */
    const phong_light *lights;  /* these shine as well as the rig */
    size_t light_count;
    phong_rig rig;

    unsigned material_fields; /* PHONG_SET_* bits */
    phong_material material;  /* those of its fields replace every material's */

    bool world_normals; /* the normal pass is in world space, not the camera's */
    bool shadows;       /* every light casts them */
    bool occlusion;     /* surfaces near each other dim the ambient light */
    bool ground;        /* a soft shadow under the scene, on the background */
    phong_term term;    /* the picture shows only this */

    phong_edges edges;             /* drawn over the colour picture, and in no other pass */
    float edge_width;              /* pixels; default: from the picture's size */
    float edge_angle;              /* polygons further apart make a crease; default 40 */
    const phong_color *edge_color; /* default: nearly black */
} phong_view;

/* ---- Rendering ---- */

typedef struct phong_renderer_options {
    int threads;        /* default: all usable cores */
    const char *isa;    /* "scalar", "sse", "avx2", "avx512" or "neon"; default: the best here */
    const char *device; /* "cpu", the default; "cuda", or "cuda:N" for one of several GPUs */
} phong_renderer_options;

/* Holds threads and working memory, for one caller at a time. On the CPU, it works on after
 * fork(). On a GPU, it keeps a copy of the last scene that it drew. */
typedef struct phong_renderer phong_renderer;

/* options may be NULL. Returns NULL on failure. */
phong_renderer *phong_renderer_create(const phong_renderer_options *options, phong_error *error);
void phong_renderer_destroy(phong_renderer *renderer);

/* The threads, instruction set and device in use. The names last as long as the renderer. */
phong_renderer_options phong_renderer_describe(const phong_renderer *renderer);

/* Draws into the caller's pixels. Where they are NULL, allocates them for phong_image_free. */
phong_status phong_render(phong_renderer *renderer, const phong_scene *scene,
                          const phong_view *view, phong_image *image, phong_error *error);

/* The same pictures as count calls of phong_render, sooner when they are small. After a failure,
 * some images may still need freeing. */
phong_status phong_render_views(phong_renderer *renderer, const phong_scene *scene,
                                const phong_view *views, phong_image *images, size_t count,
                                phong_error *error);

/* The caller's memory for what a view shows, at the view's size; what is NULL is not drawn. Depth,
 * normal, mask and id are taken at each pixel's centre, from the nearest surface whose alpha
 * reaches its cut-off, or a half. */
typedef struct phong_passes {
    phong_image color;
    phong_image albedo; /* as color, but only the diffuse colour, unlit */
    phong_image normal; /* n / 2 + 0.5 before normal maps, opaque, with no gamma; 0 where empty */
    float *depth;       /* along the camera's axis; 0 where empty */
    uint8_t *mask;      /* 255, or 0 where empty */
    int32_t *id;        /* the instance, and its face in the file's order; -1, -1 where empty */

    /* Once another thread or a signal handler sets this, the rest of the view is left undrawn. */
    const volatile int *stop;
} phong_passes;

/* Draws count views, each into its own passes. */
phong_status phong_render_passes(phong_renderer *renderer, const phong_scene *scene,
                                 const phong_view *views, const phong_passes *passes, size_t count,
                                 phong_error *error);

/* The same, for passes in the memory of the renderer's GPU. It returns once the work has been
 * queued on stream, a cudaStream_t of that GPU's primary context, or NULL for the default one. */
phong_status phong_render_on_device(phong_renderer *renderer, const phong_scene *scene,
                                    const phong_view *views, const phong_passes *passes,
                                    size_t count, void *stream, phong_error *error);

/* ---- Finished pictures ---- */

/* A picture of the caller's, such as a frame of video. */
typedef struct phong_backdrop {
    uint8_t *pixels;
    size_t stride; /* bytes from row to row; default: no gaps */
    int channels;  /* 3, or by default 4, of which the last is straight alpha */
    bool bgr;      /* blue comes first, as OpenCV has it */
} phong_backdrop;

/* Lays an image over a backdrop of its size, in linear light. Pixels that it leaves uncovered keep
 * their bytes. gamma is the view's. renderer, which lends its threads, may be NULL. */
phong_status phong_composite(phong_renderer *renderer, const phong_image *image, float gamma,
                             const phong_backdrop *backdrop, phong_error *error);

/* Writes a .png, .jpg, .webp, .gif, .ppm or .raw file, whole or not at all. gamma is the view's. A
 * format with no alpha shows the picture on white. */
phong_status phong_image_save(const phong_image *image, float gamma, const char *path,
                              phong_error *error);

typedef struct phong_animation_options {
    double fps;  /* default 25 */
    int quality; /* of a WebP, from 1 to 100; default: lossless */
    int threads; /* default: all usable cores */
} phong_animation_options;

/* Writes frames of one size as a .gif or .webp file that loops. options may be NULL. */
phong_status phong_animation_save(const phong_image *frames, size_t count, const char *path,
                                  const phong_animation_options *options, phong_error *error);

/* Puts pictures of one size in a grid, for phong_image_free. With 0 columns it is near a square. */
phong_status phong_image_sheet(const phong_image *images, size_t count, int columns,
                               phong_image *sheet, phong_error *error);

/* ---- The reflection model itself, through the renderer's own kernel ---- */

/* All that the equation needs, except a point and its normal. */
typedef struct phong_lighting {
    phong_material material; /* classic, and without its maps */
    phong_color ambient;
    const phong_light *lights; /* in world space; an automatic intensity counts as 1 */
    size_t light_count;
    phong_vec3 eye;
    float gamma; /* decodes encoded colours */
} phong_lighting;

/* Linear r, g, b, unclamped. The total includes the emissive colour. */
typedef struct phong_terms {
    float ambient[3], diffuse[3], specular[3], total[3];
} phong_terms;

/* Lights count points. Normals may have any length; a zero one faces the eye. */
phong_status phong_light_points(const phong_lighting *lighting, const phong_vec3 *positions,
                                const phong_vec3 *normals, size_t count, phong_terms *terms,
                                phong_error *error);

typedef struct phong_quad_point {
    bool inside; /* if not, the rest is 0 */
    float u, v;  /* u runs from corner 0 to corner 1, and v from corner 0 to corner 3 */
    phong_terms terms;
} phong_quad_point;

/* Lights a point of a convex quad, with the normal interpolated from all four corners. */
phong_status phong_light_quad(const phong_lighting *lighting, const phong_vec3 corners[4],
                              const phong_vec3 normals[4], phong_vec3 point,
                              phong_quad_point *result, phong_error *error);

/* The unit normals that the renderer would use: x, y, z for each corner of each face, in the order
 * of the indices, because a vertex on a crease has several. */
phong_status phong_vertex_normals(const phong_mesh *given, float *normals, phong_error *error);

/* ---- Why a pixel has its colour ---- */

/* Here, vectors are in the scene's coordinates, and colours are linear. */

/* One light at one point. */
typedef struct phong_light_working {
    phong_light_kind kind;
    float color[3];     /* times the intensity */
    phong_vec3 L, R, H; /* toward the light; that mirrored about N; halfway between L and V */
    double distance;    /* 0 for a directional light */
    double attenuation, cone, shadow; /* their product is f; each is 1 where it does not apply */
    double N_dot_L, R_dot_V, N_dot_H, S;
    float diffuse[3], specular[3]; /* f color Kd N.L, and f color Ks S */
} phong_light_working;

/* A place where the equation is evaluated. */
typedef struct phong_point_working {
    double weight; /* of its terms in the pixel */
    phong_vec3 P, N, V;
    float Ka[3], Kd[3]; /* with the maps at the pixel, and the vertex colour */
    phong_terms terms;
    size_t light_count; /* 0 if the material is unlit */
    phong_light_working *lights;
} phong_point_working;

/* A surface that the pixel's centre shows. */
typedef struct phong_layer_working {
    int32_t instance, face; /* as in the id pass */
    int32_t material;       /* among phong_scene_info's; -1 for the default */
    bool back, unlit;
    phong_shading shading; /* points and lines are always lit at each pixel */
    size_t corner_count;   /* 4 on a bilinear quad, 3 on a triangle of the face, or 2 or 1 */
    phong_vec3 corners[4], normals[4]; /* on the side that is seen; zero in flat shading */
    double weights[4];
    phong_vec3 P;
    bool has_uv; /* if maps follow the first set of coordinates */
    double uv[2];
    float Ke[3], Ks[3], shininess;
    phong_highlight highlight;
    float occlusion;    /* multiplies the ambient light */
    size_t point_count; /* each corner in Gouraud shading; else 1, at P or the polygon's middle */
    phong_point_working points[4];
    phong_terms terms; /* the points', weighed */
    float color[4];    /* the total, clamped and premultiplied, and the alpha */
    float seen;        /* the share of it that the layers in front let through */
} phong_layer_working;

typedef struct phong_pixel_working {
    float ambient[3];
    size_t layer_count; /* from the front; 0 on the background, and over 1 only with blending */
    phong_layer_working *layers;
    float color[4];      /* the sum of seen times color, before the background */
    uint8_t centre[4];   /* that over the background and any ground, encoded */
    uint8_t rendered[4]; /* the picture's. Only several samples or edges make it differ */
} phong_pixel_working;

/* Draws the view, and works out the centre of the pixel x from the left and y from the top. */
phong_status phong_explain_pixel(phong_renderer *renderer, const phong_scene *scene,
                                 const phong_view *view, int x, int y, phong_pixel_working *result,
                                 phong_error *error);
void phong_pixel_working_free(phong_pixel_working *working);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
