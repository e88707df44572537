/* A glTF file that is being read: its JSON, what has been made of that, and what it may cost. */
#ifndef PHONG_FORMATS_GLTF_DOCUMENT_H
#define PHONG_FORMATS_GLTF_DOCUMENT_H

#include "formats/load.h"

#include <cjson/cJSON.h>
#include <stdatomic.h>

typedef enum list_name {
    ACCESSORS,
    BUFFERS,
    VIEWS,
    IMAGES,
    LIGHTS,
    MATERIALS,
    MESHES,
    NODES,
    SAMPLERS,
    SCENES,
    SKINS,
    TEXTURES,
    LISTS
} list_name;

/* A JSON value, and the entry of a top-level list in which it lies. */
typedef struct item {
    const cJSON *json; /* NULL if the file leaves it out */
    list_name list;    /* LISTS outside all of them */
    uint32_t index;
} item;

/* A file may name the same bytes many times, or none at all, so its size does not bound the work.
 * Each stage has an account, in numbers of four bytes, from which it pays before it allocates. */
typedef enum account { UNPACKING, BUILDING, ACCOUNTS } account;

enum {
    FREE_NUMBERS = 32000000, /* in each account */
    NUMBERS_PER_BYTE = 32,   /* more for each byte of the file and its buffers */
    COST_OF_INSTANCE = 16,
    COST_OF_NODE = 32,
    COST_OF_PRIMITIVE = 256
};

typedef struct document {
    model_load *load;
    cJSON *root;
    input binary; /* a GLB file's second chunk */
    struct {
        item *items;
        size_t count;
    } lists[LISTS];
    item mistyped; /* the first value that was ignored for its type */

    uint64_t allowance;
    _Atomic uint64_t spent[ACCOUNTS];
    LIST_OF(void *) blocks; /* freed with the document */

    /* One for each entry of a list. Most are filled in when first needed. */
    struct accessor *accessors;
    struct buffer *buffers;
    input *unpacked_views;
    struct image *images;
    struct material *materials;
    struct gltf_mesh *meshes;
    struct node *nodes;
    struct skin *skins;

    index_list renumbering; /* all NO_INDEX between primitives */
} document;

/* Parses the JSON of a .gltf or .glb file, and checks its version and required extensions. */
phong_status ph_document_open(document *doc);
void ph_document_free(document *doc);

/* Has a block freed with the document, or at once if memory runs out. */
bool ph_document_keep(document *doc, void *block);
/* Zeroed, and freed with the document. */
void *ph_document_alloc(document *doc, size_t count, size_t size);
#define ONE_FOR_EACH(doc, array, list)                                                             \
    NEED((doc)->array = ph_document_alloc(doc, (doc)->lists[list].count, sizeof *(doc)->array))

/* For any thread. False once the account is overdrawn. */
bool ph_document_pay(document *doc, account from, double numbers);
/* The same, with a message. */
phong_status ph_document_charge(document *doc, account from, double numbers);

/* A damaged model. The message names the entry, as in "accessors[3]: ". */
#define FAIL_ITEM(doc, place, ...) (ph_item_complain(doc, place, __VA_ARGS__), PHONG_ERROR_FORMAT)
PRINTF_LIKE(3) void ph_item_complain(document *doc, item place, const char *format, ...);
PRINTF_LIKE(3) phong_status ph_item_warn(document *doc, item place, const char *format, ...);

const char *ph_list_key(list_name list);

/* Puts the file's name in front of the message, if a call to the scene's builder has failed. */
static inline phong_status in_file(const document *doc, phong_status status) {
    return status ? FAIL_IN(doc->load->error, status, doc->load->file.name) : PHONG_OK;
}

/* A range of bytes, which must not be closed. */
static inline input part_of_input(const input *whole, uint64_t offset, uint64_t size) {
    input part = *whole;
    part.start += offset;
    part.size = size;
    return part;
}

#endif
