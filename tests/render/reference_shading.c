/* The reflection equation, and where each mode evaluates it. */
#include "render/reference.h"

static double decode_channel(double c, double gamma) {
    if (gamma != PHONG_GAMMA_SRGB)
        return pow(c, gamma);
    return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
}

vec reference_decode(const reference *r, phong_color c) {
    if (!c.encoded)
        return (vec){c.r, c.g, c.b};
    const double gamma = r->view->gamma;
    return (vec){decode_channel(c.r, gamma), decode_channel(c.g, gamma),
                 decode_channel(c.b, gamma)};
}

static vec toward_eye(const reference *r, vec P) {
    return r->view->camera->ortho ? r->back : unit(minus(r->view->camera->eye, P));
}

/* The unit vector L from P toward a light, and the share f of the light that arrives. */
static double arriving(const reference *r, const phong_light *light, vec P, vec *L) {
    vec position = light->position, axis = unit(light->direction);
    if (light->space == PHONG_CAMERA) {
        position = plus(r->view->camera->eye, combine(position, r->right, r->up, r->back));
        axis = combine(axis, r->right, r->up, r->back);
    }
    if (light->kind == PHONG_DIRECTIONAL) {
        *L = times(-1, axis);
        return 1;
    }
    *L = unit(minus(position, P));
    const double d = length(minus(position, P)), *clq = light->attenuation;
    const double f = 1 / (clq[0] + clq[1] * d + clq[2] * d * d);
    if (light->kind == PHONG_POINT)
        return f;
    const double inner = cos(light->inner * DEGREE), outer = cos(light->outer * DEGREE);
    const double t = saturate((-dot(*L, axis) - outer) / (inner - outer));
    return f * t * t;
}

static double highlight(const phong_material *m, vec N, vec L, vec V) {
    const vec R = minus(times(2 * dot(N, L), N), L), H = unit(plus(L, V));
    const double base = m->highlight == PHONG_HIGHLIGHT_BLINN ? dot(N, H) : dot(R, V);
    return base > 0 ? pow(base, m->shininess) : 0;
}

/* I = Ke + Ka Ia + sum of f I (Kd N.L + Ks S). side is -1 on a back face. */
static vec intensity(const reference *r, const phong_material *m, vertex at, double side) {
    const vec N = times(side, unit(at.normal)), V = toward_eye(r, at.position);
    const vec Ke = reference_decode(r, m->emissive), Ks = reference_decode(r, m->specular);
    const vec Kd = product(reference_decode(r, m->diffuse), at.color);
    const vec Ka = m->has_ambient ? reference_decode(r, m->ambient) : Kd;
    if (m->unlit)
        return plus(Ke, Kd);
    vec I = plus(Ke, product(Ka, reference_decode(r, *r->view->ambient)));
    for (size_t j = 0; j < r->view->light_count; j++) {
        const phong_light *light = &r->view->lights[j];
        vec L;
        const double f = arriving(r, light, at.position, &L);
        if (dot(N, L) <= 0)
            continue;
        const vec Ij = times(light->intensity, reference_decode(r, light->color));
        const vec reflected = plus(times(dot(N, L), Kd), times(highlight(m, N, L, V), Ks));
        I = plus(I, times(f, product(Ij, reflected)));
    }
    return I;
}

/* Solves P = (1-u)(1-v) A + u(1-v) B + uv C + (1-u)v D in the Newell plane, by Newton's method. */
static void bilinear_weights(const polygon *quad, vec P, double weights[4]) {
    const vec A = quad->corners[0].position, n = quad->mean.normal;
    const vec AB = minus(quad->corners[1].position, A), AD = minus(quad->corners[3].position, A);
    const vec twist = minus(minus(quad->corners[2].position, A), plus(AB, AD));
    double u = 0.5, v = 0.5;
    for (int step = 0; step < 8; step++) {
        const vec miss = minus(combine((vec){u, v, u * v}, AB, AD, twist), minus(P, A));
        const vec along_u = plus(AB, times(v, twist)), along_v = plus(AD, times(u, twist));
        const double area = dot(cross(along_u, along_v), n);
        u -= dot(cross(miss, along_v), n) / area;
        v -= dot(cross(along_u, miss), n) / area;
    }
    weights[0] = (1 - u) * (1 - v);
    weights[1] = u * (1 - v);
    weights[2] = u * v;
    weights[3] = (1 - u) * v;
}

vec reference_shade(const reference *r, const hit *h) {
    const polygon *p = h->triangle->polygon;
    if (r->view->shading == PHONG_FLAT) {
        const bool faces_eye = dot(p->mean.normal, toward_eye(r, p->mean.position)) >= 0;
        return intensity(r, p->material, p->mean, faces_eye || !is_two_sided(r->view, p) ? 1 : -1);
    }
    double weights[REFERENCE_MAX_CORNERS] = {0};
    weights[h->triangle->corners[0]] = h->barycentric.x;
    weights[h->triangle->corners[1]] = h->barycentric.y;
    weights[h->triangle->corners[2]] = h->barycentric.z;
    if (p->count == 4 && p->convex && r->view->quads == PHONG_QUADS_BILINEAR)
        bilinear_weights(p, h->position, weights);

    const double side = h->from_behind ? -1 : 1;
    if (r->view->shading == PHONG_GOURAUD) {
        vec I = {0};
        for (uint32_t i = 0; i < p->count; i++)
            I = plus(I, times(weights[i], intensity(r, p->material, p->corners[i], side)));
        return I;
    }
    vertex between = {h->position};
    for (uint32_t i = 0; i < p->count; i++) {
        between.normal = plus(between.normal, times(weights[i], p->corners[i].normal));
        between.color = plus(between.color, times(weights[i], p->corners[i].color));
    }
    return intensity(r, p->material, between, side);
}
