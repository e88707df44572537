/* The ZIP archive that a 3MF file is. Its entries are numbered from 0. */
#ifndef PHONG_FORMATS_3MF_PACKAGE_H
#define PHONG_FORMATS_3MF_PACKAGE_H

#include "base/names.h"
#include "formats/load.h"

#include <stdatomic.h>

typedef struct package {
    model_load *load;
    struct archive *archives; /* one for each thread, as libzip's cannot be shared */
    name_list names;          /* of the entries, as written */
    name_map entries;         /* by their plain names */
    atomic_uint_fast64_t unpacked;
} package;

/* The package needs closing, also when this fails. */
phong_status ph_package_open(package *zip, model_load *load);
void ph_package_close(package *zip);

/* NO_INDEX if it is not there. Case, %-escapes and a leading slash make no difference. */
uint32_t ph_package_find(const package *zip, const char *path);

typedef struct entry_stream {
    const char *file_name, *name;
    struct zip_file *file;
    uint64_t left; /* bytes, going by the archive's directory */
    phong_error *error;
} entry_stream;

/* Threads of the load's pool may read at once. The stream needs closing, also when this fails. */
phong_status ph_entry_open(package *zip, uint32_t entry, int thread, entry_stream *stream,
                           phong_error *error);
/* Gives 0 bytes at the end, once the checksum has been found right. */
phong_status ph_entry_read(entry_stream *stream, void *buffer, size_t size, size_t *got);
void ph_entry_close(entry_stream *stream);

/* Fills an empty list with a whole entry. A NUL follows it, uncounted. */
phong_status ph_entry_read_all(package *zip, uint32_t entry, byte_list *bytes);

#endif
