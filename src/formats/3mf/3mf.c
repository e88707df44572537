/* The 3D Manufacturing Format: its core, and the materials and production extensions. */
#include "formats/3mf/document.h"
#include "formats/readers.h"

bool ph_is_3mf(const input *file, text head) {
    (void)file;
    return head.end - head.at >= 4 && memcmp(head.at, "PK\3\4", 4) == 0;
}

typedef struct parts_job {
    document *file;
    index_list entries;
} parts_job;

static void read_part(void *context, size_t index, int thread) {
    const parts_job *job = context;
    ph_part_read(job->file->uses[job->entries.items[index]].part, &job->file->zip, thread);
}

static phong_status report(model_load *load, const model_part *part) {
    if (part->error.message[0])
        *load->error = part->error;
    TRY(part->error.status);
    if (!part->unknown_extension)
        return PHONG_OK;
    return ph_load_warn(load, 0, "what the extension %.*s adds is not drawn",
                        SHOWN(word_of(part->unknown_extension)));
}

static phong_status read_new_parts(parts_job *job, const uint32_t *entries, size_t count) {
    entry_use *uses = job->file->uses;
    for (size_t i = 0; i < count; i++) {
        if (uses[entries[i]].part)
            continue;
        NEED(uses[entries[i]].part = ph_alloc_zeroed(1, sizeof(model_part)));
        uses[entries[i]].part->entry = entries[i];
        NEED(PUSH(job->entries, entries[i]));
    }
    ph_pool_run(job->file->load->workers, job->entries.count, read_part, job);
    for (size_t i = 0; i < job->entries.count; i++)
        TRY(report(job->file->load, uses[job->entries.items[i]].part));
    return PHONG_OK;
}

phong_status ph_read_parts(document *file, const uint32_t *entries, size_t count) {
    parts_job job = {file};
    const phong_status status = read_new_parts(&job, entries, count);
    free(job.entries.items);
    return status;
}

static phong_status start_relationship(xml_reader *xml) {
    uint32_t *root = xml->context;
    if (*root == NO_INDEX && word_ends(word_of(ph_xml_text(xml, "Type")), "/3dmodel"))
        *root = ph_package_find(xml->zip, ph_xml_text(xml, "Target"));
    return PHONG_OK;
}

static phong_status read_root(document *file) {
    enum { IN_RELATIONSHIPS = 1 };
    static const xml_rule rules[] = {
        {XML_TOP, IN_RELATIONSHIPS, "Relationships"},
        {IN_RELATIONSHIPS, XML_LEAF, "Relationship", start_relationship},
        {0}};
    const uint32_t relationships = ph_package_find(&file->zip, "_rels/.rels");
    uint32_t root = NO_INDEX;
    xml_reader xml = {&file->zip, rules, &root, file->load->error};
    if (relationships != NO_INDEX)
        TRY(ph_xml_read(&xml, relationships, 0));
    if (root == NO_INDEX)
        root = ph_package_find(&file->zip, "3D/3dmodel.model");
    if (root == NO_INDEX)
        return FAIL_AT(file->load, 0, "a ZIP archive with no 3MF model in it");
    TRY(ph_read_parts(file, &root, 1));
    file->root = file->uses[root].part;
    return PHONG_OK;
}

static phong_status read_document(document *file) {
    model_load *load = file->load;
    const scene_mark mark = ph_scene_mark(load->scene);
    TRY(ph_package_open(&file->zip, load));
    NEED(file->uses = ph_alloc_zeroed(file->zip.names.count, sizeof *file->uses));
    TRY(read_root(file));
    if (file->root->items.count == 0)
        return FAIL_AT(load, 0, "nothing to draw: its build lists no object");
    TRY(ph_slicer_read(&file->project, &file->zip));
    TRY(ph_slicer_keep_plate(&file->project, load, &file->root->items));
    TRY(ph_place_build(file));
    if (file->meshes.count == 0 && file->root->unknown_extension)
        return FAIL_AT(load, 0, "nothing to draw without the extension %.*s",
                       SHOWN(word_of(file->root->unknown_extension)));
    return ph_scene_require_drawn(load->scene, mark, load->file.name, load->error);
}

phong_status ph_read_3mf(model_load *load) {
    document file = {.load = load};
    const phong_status status = read_document(&file);
    for (size_t i = 0; file.uses && i < file.zip.names.count; i++) {
        if (file.uses[i].part)
            ph_part_free(file.uses[i].part);
        free(file.uses[i].part);
    }
    free(file.uses);
    ph_map_free(&file.meshes);
    ph_slicer_free(&file.project);
    ph_package_close(&file.zip);
    return status;
}
