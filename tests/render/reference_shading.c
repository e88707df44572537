/* The reflection equation, and where each mode evaluates it. */
#include "render/reference.h"

/* The material at one pixel, with its maps. */
typedef struct finish {
    const phong_material *material;
    const hit *seen; /* where shadows are sampled */
    vec Ke, Kd, Ks, Ia;
    texel decal; /* lies over Kd and the vertex colour */
    double n;
    bool blinn;
    bool has_vertex_color; /* already, in Kd */
} finish;

vec reference_decode(const reference *r, phong_color c) {
    if (!c.encoded)
        return (vec){c.r, c.g, c.b};
    const double gamma = r->view->gamma;
    return (vec){reference_decode_channel(c.r, gamma), reference_decode_channel(c.g, gamma),
                 reference_decode_channel(c.b, gamma)};
}

static vec toward_eye(const reference *r, vec P) {
    return r->view->camera->ortho ? r->back : unit(minus(r->view->camera->eye, P));
}

static vec position_of(const reference *r, const phong_light *light) {
    return light->space == PHONG_CAMERA
               ? plus(r->view->camera->eye, combine(light->position, r->right, r->up, r->back))
               : light->position;
}

/* The unit vector L from P toward a light, and the share f of the light that arrives. */
static double arriving(const reference *r, const phong_light *light, vec P, vec *L) {
    const vec position = position_of(r, light);
    vec axis = unit(light->direction);
    if (light->space == PHONG_CAMERA)
        axis = combine(axis, r->right, r->up, r->back);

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

static bool is_shadowed(const reference *r, const phong_light *light, const hit *h) {
    vec L;
    arriving(r, light, h->position, &L);
    const double distance = length(minus(position_of(r, light), h->position));
    return r->view->shadows &&
           reference_is_shadowed(r, h, L, light->kind == PHONG_DIRECTIONAL ? HUGE_VAL : distance);
}

static vec mix(vec a, vec b, double share) { return plus(times(1 - share, a), times(share, b)); }

static vec mapped(const reference *r, const hit *h, phong_color color, phong_map_kind kind) {
    return product(reference_decode(r, color), reference_map(h, kind).color);
}

/* The product's own choice of Kd, Ks and n for glTF's materials. */
static void apply_workflow(const reference *r, const hit *h, vec vertex_color, finish *f) {
    const phong_material *m = f->material;
    const vec plastic = {0.04, 0.04, 0.04}, base = product(f->Kd, vertex_color);
    vec F0 = f->Ks, scattered = base;
    double roughness = 1 - (1.0 - m->roughness) * reference_map(h, PHONG_MAP_SPECULAR).alpha;
    if (m->workflow == PHONG_METALLIC_ROUGHNESS) {
        const vec map = reference_map(h, PHONG_MAP_METALLIC_ROUGHNESS).color;
        roughness = m->roughness * map.y;
        F0 = mix(plastic, base, m->metallic * map.z);
        scattered = times(1 - m->metallic * map.z, base);
    }
    if (r->view->shading != PHONG_PHONG)
        roughness = m->roughness;
    f->n = fmax(2 / pow(fmax(roughness, 0.25), 4) - 2, 1);
    f->Ks = times(fmin(f->n / 8 + 1, 0.7 / largest(F0)) * fmin(f->n / 10, 1), F0);
    f->Kd = plus(scattered, times(0.75, clamped(minus(F0, plastic))));
    f->blinn = f->has_vertex_color = true;
}

static finish finish_at(const reference *r, const hit *h, vec vertex_color) {
    const phong_material *m = h->triangle->polygon->material;
    finish f = {m,
                h,
                .Ke = mapped(r, h, m->emissive, PHONG_MAP_EMISSIVE),
                .Kd = mapped(r, h, m->diffuse, PHONG_MAP_DIFFUSE),
                .Ks = mapped(r, h, m->specular, PHONG_MAP_SPECULAR),
                .Ia = times(reference_occlusion(h), reference_decode(r, *r->view->ambient)),
                .n = m->shininess,
                .blinn = m->highlight == PHONG_HIGHLIGHT_BLINN};
    if (m->alpha == PHONG_ALPHA_DECAL && m->maps[PHONG_MAP_DIFFUSE].texture) {
        f.Kd = reference_decode(r, m->diffuse);
        f.decal = (texel){reference_map(h, PHONG_MAP_DIFFUSE).color, reference_alpha(h)};
    }
    if (m->workflow != PHONG_CLASSIC && !m->unlit)
        apply_workflow(r, h, vertex_color, &f);
    return f;
}

static double highlight(const finish *k, vec N, vec L, vec V) {
    const vec R = minus(times(2 * dot(N, L), N), L), H = unit(plus(L, V));
    const double base = k->blinn ? dot(N, H) : dot(R, V);
    return base > 0 ? pow(base, k->n) : 0;
}

/* I = Ke + Ka Ia + sum of f I (Kd N.L + Ks S). side is -1 on a back face. */
static radiance intensity(const reference *r, const finish *k, vertex at, double side) {
    const phong_material *m = k->material;
    const vec N = times(side, unit(at.normal)), V = toward_eye(r, at.position);
    const vec tinted = k->has_vertex_color ? k->Kd : product(k->Kd, at.color);
    const vec Kd = mix(tinted, k->decal.color, k->decal.alpha);
    const vec Ka = m->has_ambient ? reference_decode(r, m->ambient) : Kd;
    if (m->unlit)
        return (radiance){plus(k->Ke, Kd)};
    radiance I = {plus(k->Ke, product(Ka, k->Ia))};
    for (size_t j = 0; j < r->view->light_count; j++) {
        const phong_light *light = &r->view->lights[j];
        vec L;
        const double f = arriving(r, light, at.position, &L);
        if (dot(N, L) <= 0 || is_shadowed(r, light, k->seen))
            continue;
        const vec Ij = times(light->intensity, reference_decode(r, light->color));
        I.body = plus(I.body, times(f * dot(N, L), product(Ij, Kd)));
        I.highlight = plus(I.highlight, times(f * highlight(k, N, L, V), product(Ij, k->Ks)));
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

radiance reference_shade(const reference *r, const hit *h) {
    const polygon *p = h->triangle->polygon;
    if (r->view->shading == PHONG_FLAT) {
        const finish k = finish_at(r, h, p->mean.color);
        const bool faces_eye = dot(p->mean.normal, toward_eye(r, p->mean.position)) >= 0;
        return intensity(r, &k, p->mean, faces_eye || !is_two_sided(r->view, p) ? 1 : -1);
    }
    double weights[REFERENCE_MAX_CORNERS] = {0};
    weights[h->triangle->corners[0]] = h->barycentric.x;
    weights[h->triangle->corners[1]] = h->barycentric.y;
    weights[h->triangle->corners[2]] = h->barycentric.z;
    if (p->count == 4 && p->convex && r->view->quads == PHONG_QUADS_BILINEAR)
        bilinear_weights(p, h->position, weights);

    vertex between = {h->position};
    for (uint32_t i = 0; i < p->count; i++) {
        between.normal = plus(between.normal, times(weights[i], p->corners[i].normal));
        between.color = plus(between.color, times(weights[i], p->corners[i].color));
    }
    const finish k = finish_at(r, h, between.color);
    const double side = h->from_behind ? -1 : 1;
    if (r->view->shading == PHONG_GOURAUD) {
        radiance I = {0};
        for (uint32_t i = 0; i < p->count; i++) {
            const radiance corner = intensity(r, &k, p->corners[i], side);
            I.body = plus(I.body, times(weights[i], corner.body));
            I.highlight = plus(I.highlight, times(weights[i], corner.highlight));
        }
        return I;
    }
    between.normal = reference_mapped_normal(h, unit(between.normal));
    return intensity(r, &k, between, side);
}
