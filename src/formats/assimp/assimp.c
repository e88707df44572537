/* FBX, DAE and 3DS files, which Assimp reads in a program of its own. */
#include "formats/assimp/helper.h"
#include "formats/assimp/locate.h"
#include "formats/readers.h"

/* The helper's limits grow with the file. */
enum { BASE_SECONDS = 10, SECONDS_PER_MIB = 1, BASE_MIB = 1024, MEMORY_PER_BYTE = 128 };
enum { HEAD_BYTES = 4096 };

bool ph_is_fbx(const input *file, text head) {
    (void)file;
    const word start = word_between(head.at, head.end);
    return word_starts(start, "kaydara fbx binary") || word_starts(start, "; fbx ") ||
           word_find(start, "FBXHeaderExtension:");
}

bool ph_is_dae(const input *file, text head) {
    (void)file;
    return word_find(word_between(head.at, head.end), "<COLLADA") != NULL;
}

/* The main chunk, which starts with that of the version or of the editor. */
bool ph_is_3ds(const input *file, text head) {
    (void)file;
    return head.end - head.at > 8 && memcmp(head.at, "MM", 2) == 0 &&
           (memcmp(head.at + 6, "\2\0", 2) == 0 || memcmp(head.at + 6, "==", 2) == 0);
}

/* By the contents, or else by the extension. */
static wire_format format_of(const input *file, text head) {
    if (ph_is_3ds(file, head))
        return WIRE_3DS;
    if (ph_is_fbx(file, head))
        return WIRE_FBX;
    if (ph_is_dae(file, head) || word_ends(word_of(file->name), ".dae"))
        return WIRE_DAE;
    return word_ends(word_of(file->name), ".3ds") ? WIRE_3DS : WIRE_FBX;
}

static phong_status write_request(model_load *load, wire_request *request) {
    const uint64_t size = load->file.size;
    byte_list buffer = {0};
    text head;
    const phong_status status =
        ph_text_read_head(&load->file, HEAD_BYTES, &buffer, &head, load->error);
    if (status == PHONG_OK)
        *request = (wire_request){format_of(&load->file, head), size,
                                  BASE_SECONDS + SECONDS_PER_MIB * (size >> 20),
                                  ((uint64_t)BASE_MIB << 20) + MEMORY_PER_BYTE * size};
    free(buffer.items);
    return status;
}

phong_status ph_read_assimp(model_load *load) {
    char program[PATH_MAX];
    if (!ph_locate_helper(program))
        return FAIL(load->error, PHONG_ERROR_UNSUPPORTED,
                    "%s: FBX, DAE and 3DS files need the program " HELPER_NAME
                    ", which is missing; it is built with phong where Assimp is installed",
                    load->file.name);
    wire_request request;
    TRY(write_request(load, &request));
    const scene_mark mark = ph_scene_mark(load->scene);
    helper run;
    phong_status status = ph_helper_start(&run, load, program, request);
    if (status == PHONG_OK)
        status = ph_helper_read_answer(&run);
    ph_helper_stop(&run);
    TRY(status);
    return ph_scene_require_drawn(load->scene, mark, load->file.name, load->error);
}
