#include "job/montage.h"

#include "base/gamma.h"

/* ---- Options ---- */

static image_grid grid_of(const job_options *options) {
    return ph_grid_for(count_views(options), options->sheet_columns, options->view.width,
                       options->view.height);
}

static const char *find_obstacle(const job_options *options) {
    if (options->passes != 1 << PASS_COLOR || options->dialect != DIALECT_NONE)
        return "holds only color, with no other passes or camera files";
    for (size_t i = 0; i < options->cameras.count; i++) {
        const phong_intrinsics *lens = &options->cameras.items[i].intrinsics;
        if (lens->width != options->view.width || lens->height != options->view.height)
            return "needs cameras of one size; give --size";
    }
    return NULL;
}

static phong_status finish_sheet(job_options *options, phong_error *error) {
    if (options->fps > 0)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--sheet cannot go with --fps");
    if (find_obstacle(options))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a sheet %s", find_obstacle(options));
    const image_grid grid = grid_of(options);
    int width, height;
    TRY(ph_grid_size(&grid, &width, &height, error));
    options->sheet_columns = grid.columns;
    return ph_format_check_size(options->encoding.format, width, height, error);
}

/* Unless --fps says, views that could be one animation are, but a folder is for separate files. */
static bool animates_unasked(const job_options *options) {
    const bool names_folder =
        options->command != JOB_BATCH && options->output && !*basename(options->output);
    return !ph_was_given(options, "fps") && format_animates(options->encoding.format) &&
           count_views(options) > 1 && !find_obstacle(options) && !names_folder;
}

phong_status ph_finish_montage_options(job_options *options, phong_error *error) {
    if (ph_was_given(options, "sheet"))
        return finish_sheet(options, error);
    if (animates_unasked(options))
        options->fps = DEFAULT_FPS;
    if (options->fps == 0)
        return PHONG_OK;
    const phong_status status = ph_check_animation(options->encoding.format, options->fps, error);
    if (status != PHONG_OK)
        return FAIL_IN(error, status, "--fps");
    if (count_views(options) == 1)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--fps needs several views, such as --views 60");
    if (find_obstacle(options))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "an animation %s", find_obstacle(options));
    return PHONG_OK;
}

/* ---- Pictures ---- */

/* Cells that are left over show the background. */
static phong_status start_sheet(montage *self, const job_options *options, phong_error *error) {
    const phong_color *color = &options->background.color;
    const float channels[3] = {color->r, color->g, color->b};
    uint8_t fill[4] = {[3] = options->background.is_set ? UINT8_MAX : 0};
    for (int i = 0; i < 3; i++)
        fill[i] = (uint8_t)lround(
            255 * (color->encoded ? channels[i] : gamma_encode(channels[i], options->view.gamma)));
    self->grid = grid_of(options);
    return ph_grid_create(&self->grid, fill, &self->sheet, error);
}

phong_status ph_montage_start(montage *self, view_group *group, const view_plan *plan,
                              phong_renderer *renderer, phong_error *error) {
    const job_options *options = plan->options;
    if (options->sheet_columns)
        return start_sheet(self, options, error);
    self->movie = (animation){options->encoding, options->fps, count_views(options),
                              &group->destination->output};
    self->frames = ph_alloc(group->capacity, sizeof *self->frames);
    if (!self->frames)
        return FAIL_MEMORY(error);
    for (size_t i = 0, view; (view = ph_animation_sample(&self->movie, i)) < count_views(options);
         i++) {
        TRY(ph_group_aim(group, plan, view, error));
        TRY(phong_render_passes(renderer, plan->scene, group->views, group->targets, 1, error));
        TRY(ph_animation_study(&self->movie, &group->targets[0].color, error));
    }
    return PHONG_OK;
}

static phong_status write_sheet(const montage *self, destination *to, pool *workers,
                                phong_error *error) {
    file_parts file = {0};
    phong_status status = ph_pass_encode(
        &(pass_pixels){PASS_COLOR, self->sheet.pixels, self->sheet.width, self->sheet.height},
        to->options, workers, &file, error);
    if (status == PHONG_OK)
        status = ph_destination_append(to, &file, error);
    free(file.head.data);
    return status;
}

phong_status ph_montage_add(montage *self, const view_group *group, pool *workers,
                            phong_error *error) {
    if (self->frames) {
        for (size_t i = 0; i < group->count; i++)
            self->frames[i] = group->targets[i].color;
        return ph_animation_add(&self->movie, self->frames, group->count, workers, error);
    }
    for (size_t i = 0; i < group->count; i++) {
        const phong_image cell = ph_grid_cell(&self->grid, &self->sheet, group->first + i);
        ph_image_paste(&cell, &group->targets[i].color);
    }
    if (group->first + group->count < count_views(group->destination->options))
        return PHONG_OK;
    return write_sheet(self, group->destination, workers, error);
}

void ph_montage_free(montage *self) {
    ph_animation_free(&self->movie);
    phong_image_free(&self->sheet);
    free(self->frames);
}
