#include "samples.h"

static const double POSITIONS[] = {0, 0, 0, 2, 0, 0, 2, 0, 2, 0, 0, 2, 0.5, 1.5, 1};

static const char *or_empty(const char *text) { return text ? text : ""; }

static void print_source(FILE *file, const char *id, const char *names, const char *values) {
    print_to(file,
             "<source id='%s'><float_array id='%s-a' count='%zu'>%s</float_array>"
             "<technique_common><accessor source='#%s-a' count='5' stride='%zu'>",
             id, id, 5 * strlen(names), values, id, strlen(names));
    for (; *names; names++)
        print_to(file, "<param name='%c' type='float'/>", *names);
    print_to(file, "</accessor></technique_common></source>\n");
}

const char *write_dae(dae_pieces pieces) {
    FILE *file = create_file("a.dae");
    print_to(file, "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset>%s</asset>\n",
             or_empty(pieces.asset));
    if (pieces.image)
        print_to(file, "<library_images><image id='i'>%s</image></library_images>\n", pieces.image);
    if (pieces.shading)
        print_to(file,
                 "<library_effects><effect id='e'><profile_COMMON><technique sid='t'>%s</technique>"
                 "</profile_COMMON></effect></library_effects><library_materials>"
                 "<material id='m' name='paint'><instance_effect url='#e'/></material>"
                 "</library_materials>\n",
                 pieces.shading);
    print_to(file, "<library_geometries><geometry id='g'><mesh>");
    print_source(file, "positions", "XYZ", PYRAMID_ROWS);
    print_source(file, "colors", "RGB", "1 0 0 0 1 0 0 0 1 1 1 0 0 0.2 1");
    print_source(file, "uvs", "ST", "0 0 1 0 1 1 0 1 0.25 0.5");
    print_to(file,
             "<vertices id='v'><input semantic='POSITION' source='#positions'/></vertices>"
             "<polylist count='4' material='m'><input semantic='VERTEX' source='#v' offset='0'/>%s"
             "<vcount>4 3 3 3</vcount><p>0 1 2 3 1 0 4 2 1 4 3 2 4</p></polylist></mesh></geometry>"
             "</library_geometries>%s\n<library_visual_scenes><visual_scene id='s'>%s"
             "</visual_scene></library_visual_scenes>\n"
             "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
             or_empty(pieces.inputs), or_empty(pieces.libraries),
             pieces.nodes ? pieces.nodes : "<node>" DAE_INSTANCE "</node>");
    close_file(file);
    return "a.dae";
}

const char *write_fbx(fbx_pieces pieces) {
    FILE *file = create_file("a.fbx");
    print_to(file,
             "; FBX 7.4.0 project file {\nFBXHeaderExtension:  {\nFBXVersion: 7400\n}\n"
             "GlobalSettings:  {\nProperties70:  {\n%s\n}\n}\n"
             "Objects:  {\nGeometry: 1, \"Geometry::{\", \"Mesh\" {\n"
             "Vertices: *15 {\na: 0,0,0,2,0,0,2,0,2,0,0,2,0.5,1.5,1\n}\n"
             "PolygonVertexIndex: *13 {\na: 0,1,2,-4,1,0,-5,2,1,-5,3,2,-5\n}\n%s\n}\n"
             "Model: 2, \"Model::pyramid\", \"Mesh\" {\nVersion: 232\n}\n%s\n}\n"
             "Connections:  {\nC: \"OO\",2,0\nC: \"OO\",1,2\n%s\n}",
             or_empty(pieces.settings), or_empty(pieces.geometry), or_empty(pieces.objects),
             or_empty(pieces.connections));
    close_file(file);
    return "a.fbx";
}

static void put_numbers(FILE *file, const char *type, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        put_number(file, type, false, values[i]);
}

#define PUT(file, type, ...)                                                                       \
    put_numbers(file, type, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static void patch(FILE *file, long at, long value) {
    assert_int_equal(fseek(file, at, SEEK_SET), 0);
    PUT(file, "uint", (double)value);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
}

/* The properties follow. Returns the record's offset. */
static long begin_record(FILE *file, const char *name, int properties, size_t property_bytes) {
    const long at = ftell(file);
    PUT(file, "uint", 0, properties, (double)property_bytes);
    print_to(file, "%c%s", (int)strlen(name), name);
    return at;
}

static void end_record(FILE *file, long at) { patch(file, at, ftell(file)); }

static void end_parent(FILE *file, long at) {
    (void)begin_record(file, "", 0, 0);
    end_record(file, at);
}

static void put_id(FILE *file, int id) {
    print_to(file, "L");
    PUT(file, "uint", id, 0);
}

static void put_string(FILE *file, const char *text, size_t length) {
    print_to(file, "S");
    PUT(file, "uint", (double)length);
    assert_int_equal(fwrite(text, 1, length, file), length);
}

static long begin_object(FILE *file, const char *kind, int id) {
    const long at = begin_record(file, kind, 3, 9 + 9 + 9);
    put_id(file, id);
    put_string(file, "a\0\1b", 4);
    put_string(file, "Mesh", 4);
    return at;
}

static void put_array(FILE *file, const char *name, bool is_double, const double *values,
                      size_t count) {
    const size_t size = count * (is_double ? 8 : 4);
    const long at = begin_record(file, name, 1, 13 + size);
    print_to(file, "%c", is_double ? 'd' : 'i');
    PUT(file, "uint", (double)count, 0, (double)size);
    put_numbers(file, is_double ? "double" : "int", values, count);
    end_record(file, at);
}

static void put_connection(FILE *file, int child, int parent) {
    const long at = begin_record(file, "C", 3, 7 + 9 + 9);
    put_string(file, "OO", 2);
    put_id(file, child);
    put_id(file, parent);
    end_record(file, at);
}

const char *write_binary_fbx(void) {
    FILE *file = create_file("binary.fbx");
    print_to(file, "Kaydara FBX Binary  %c\x1a%c", 0, 0);
    PUT(file, "uint", 7400);
    const long header = begin_record(file, "FBXHeaderExtension", 0, 0);
    const long version = begin_record(file, "FBXVersion", 1, 5);
    print_to(file, "I");
    PUT(file, "int", 7400);
    end_record(file, version);
    end_parent(file, header);

    const long objects = begin_record(file, "Objects", 0, 0);
    const long geometry = begin_object(file, "Geometry", 1);
    put_array(file, "Vertices", true, POSITIONS, COUNT_OF(POSITIONS));
    put_array(file, "PolygonVertexIndex", false,
              (double[]){0, 1, 2, -4, 1, 0, -5, 2, 1, -5, 3, 2, -5}, 13);
    end_parent(file, geometry);
    end_parent(file, begin_object(file, "Model", 2));
    end_parent(file, objects);

    const long connections = begin_record(file, "Connections", 0, 0);
    put_connection(file, 2, 0);
    put_connection(file, 1, 2);
    end_parent(file, connections);
    (void)begin_record(file, "", 0, 0);
    close_file(file);
    return "binary.fbx";
}

static long begin_chunk(FILE *file, int id) {
    const long at = ftell(file);
    PUT(file, "ushort", id, 0, 0);
    return at;
}

static void end_chunk(FILE *file, long at) { patch(file, at + 2, ftell(file) - at); }

static void put_3ds_mesh(FILE *file, int group) {
    const long mesh = begin_chunk(file, 0x4100), vertices = begin_chunk(file, 0x4110);
    PUT(file, "ushort", 5);
    put_numbers(file, "float", POSITIONS, COUNT_OF(POSITIONS));
    end_chunk(file, vertices);
    const long faces = begin_chunk(file, 0x4120);
    PUT(file, "ushort", 5, 0, 1, 2, 0, 0, 2, 3, 0, 1, 0, 4, 0, 2, 1, 4, 0, 3, 2, 4, 0);
    if (group >= 0) {
        const long groups = begin_chunk(file, 0x4150);
        PUT(file, "uint", group, group, group, group, group);
        end_chunk(file, groups);
    }
    end_chunk(file, faces);
    end_chunk(file, mesh);
}

const char *write_3ds(float master_scale, int group) {
    FILE *file = create_file("a.3ds");
    const long whole = begin_chunk(file, 0x4d4d), editor = begin_chunk(file, 0x3d3d);
    const long scale = begin_chunk(file, 0x0100);
    PUT(file, "float", master_scale);
    end_chunk(file, scale);
    const long object = begin_chunk(file, 0x4000);
    print_to(file, "pyramid%c", 0);
    put_3ds_mesh(file, group);
    end_chunk(file, object);
    end_chunk(file, editor);
    end_chunk(file, whole);
    close_file(file);
    return "a.3ds";
}

const char *bytes_of_file(const char *path, size_t *size) {
    static char bytes[8192];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    *size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file));
    close_file(file);
    return bytes;
}
