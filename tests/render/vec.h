/* The tests' own vectors, so that they share no arithmetic with the renderer. */
#ifndef PHONG_TESTS_RENDER_VEC_H
#define PHONG_TESTS_RENDER_VEC_H

#include "phong.h"

#include <math.h>

#define DEGREE (M_PI / 180)

/* Also a linear colour, with r, g, b as x, y, z. */
typedef phong_vec3 vec;

static inline vec plus(vec a, vec b) { return (vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec minus(vec a, vec b) { return (vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec times(double s, vec a) { return (vec){s * a.x, s * a.y, s * a.z}; }
static inline vec product(vec a, vec b) { return (vec){a.x * b.x, a.y * b.y, a.z * b.z}; }
static inline double dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(vec a) { return sqrt(dot(a, a)); }
static inline vec unit(vec a) { return length(a) > 0 ? times(1 / length(a), a) : a; }
static inline double saturate(double x) { return fmin(fmax(x, 0), 1); }
static inline vec clamped(vec a) { return (vec){saturate(a.x), saturate(a.y), saturate(a.z)}; }
static inline double largest(vec a) { return fmax(a.x, fmax(a.y, a.z)); }

static inline vec cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* v.x a + v.y b + v.z c */
static inline vec combine(vec v, vec a, vec b, vec c) {
    return plus(times(v.x, a), plus(times(v.y, b), times(v.z, c)));
}

static inline vec vec_at(const float *xyz, size_t i) {
    return (vec){xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]};
}

static inline vec position_at(const phong_mesh *mesh, size_t i) {
    const double *xyz = mesh->double_positions + 3 * i;
    return (vec){xyz[0], xyz[1], xyz[2]};
}

#endif
