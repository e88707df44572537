/* Makes a scene fit to draw, the first time that it is framed or drawn after a change. */
#include "base/memory.h"
#include "scene/reach.h"

/* Threads share a mesh of more primitives, and take smaller ones whole. */
enum { SHARED_FROM = 1 << 15 };

typedef struct complete_job {
    phong_scene *scene;
    atomic_bool out_of_memory;
} complete_job;

static uint64_t next_revision(void) {
    static _Atomic uint64_t last;
    return ++last;
}

static bool is_waiting(const mesh *each) { return each->source && each->is_placed; }

static void complete_mesh(complete_job *job, mesh *each, pool *workers) {
    if (!is_waiting(each))
        return;
    each->revision = next_revision();
    if (!ph_mesh_complete(each, workers))
        job->out_of_memory = true;
}

static void complete_if_small(void *context, size_t index, int thread) {
    complete_job *job = context;
    (void)thread;
    if (job->scene->meshes[index].primitive_count < SHARED_FROM)
        complete_mesh(job, &job->scene->meshes[index], NULL);
}

static bool complete_meshes(phong_scene *scene, pool *workers) {
    size_t waiting = 0;
    for (size_t i = 0; i < scene->mesh_count; i++)
        waiting += is_waiting(&scene->meshes[i]);
    complete_job job = {scene};
    if (waiting > 1)
        ph_pool_run(workers, scene->mesh_count, complete_if_small, &job);
    for (size_t i = 0; i < scene->mesh_count; i++)
        complete_mesh(&job, &scene->meshes[i], workers);
    return !job.out_of_memory;
}

static bool has_invisible_material(const phong_scene *scene) {
    for (size_t i = 0; i < scene->material_count; i++)
        if (is_invisible(&scene->materials[i]))
            return true;
    return false;
}

static void measure(phong_scene *scene) {
    const affine unturned = affine_scaling(1, (dvec3){0});
    scene->nothing_shows = false;
    dbox box = ph_scene_box(scene, &unturned);
    scene->nothing_shows = box.min.x > box.max.x;
    if (scene->nothing_shows)
        box = ph_scene_whole_box(scene);
    const bool hides_some = has_invisible_material(scene);
    if (scene->has_moved)
        scene->bounds = hides_some ? ph_scene_whole_box(scene) : box;
    const double radius = dlength(dbox_half(box));
    scene->centre = dbox_centre(box);
    /* A camera must be able to stand back by more than doubles round away there. */
    scene->radius = fmax(radius > 0 ? radius : 1, 1e-12 * dlargest(scene->centre));
    const gauge outward = {.origin = scene->centre, .spherical = true, .takes_all = true};
    scene->outer_radius = fmax(scene->radius, hides_some ? ph_scene_reach(scene, &outward) : 0);
}

static bool complete_all(phong_scene *scene, pool *workers) {
    if (!complete_meshes(scene, workers))
        return false;
    scene->revision = next_revision();
    scene->cluster_count = 0;
    for (size_t i = 0; i < scene->instance_count; i++) {
        instance *placed = &scene->instances[i];
        placed->first_cluster = (uint32_t)scene->cluster_count;
        scene->cluster_count += scene->meshes[placed->mesh].cluster_count;
    }
    measure(scene);
    return true;
}

phong_status ph_scene_complete(const phong_scene *scene, pool *workers, phong_error *error) {
    if (scene->state == SCENE_CHANGED) {
        phong_scene *changed = (phong_scene *)scene; /* only in what callers cannot see */
        pthread_mutex_lock(&changed->lock);
        if (scene->state == SCENE_CHANGED) {
            pool *own =
                !workers && scene->load_threads > 1 ? ph_pool_create(scene->load_threads) : NULL;
            changed->state =
                complete_all(changed, own ? own : workers) ? SCENE_COMPLETE : SCENE_BROKEN;
            ph_pool_destroy(own);
        }
        pthread_mutex_unlock(&changed->lock);
    }
    return scene->state == SCENE_COMPLETE ? PHONG_OK : FAIL_MEMORY(error);
}
