#include "help.h"

#include <stdio.h>

enum { HELP_COLUMN = 34 };

static const char USAGE[] =
    "Usage: phong render MODEL... [-o FILE] [OPTION...]   draw models as one scene\n"
    "       phong info MODEL... [--json] [OPTION...]      counts, bounds, materials, warnings\n"
    "       phong batch INPUT... -o DIR [OPTION...]       every model in folders; resumable\n"
    "\n"
    "A model is a glTF, GLB, OBJ, STL, PLY, OFF, 3MF, FBX, DAE or 3DS file, - for standard input,\n"
    "or one of @sphere, @torus, @cube, @knot and @plane; @sphere:8 sets the number of segments.\n"
    "Of an option's choices, the first is the default.\n";

static const char BATCH_EXAMPLES[] =
    "  phong batch models -o thumbnails -s 256\n"
    "  phong batch models -o out --views 24 --layout sphere --normalize -s 512 \\\n"
    "      --passes color,depth --save-cameras nerfstudio\n";

static const char RENDER_EXAMPLES[] =
    "  phong render part.stl\n"
    "  phong render chair.obj -o chair.jpg -s 1920x1080 --views 12\n"
    "  phong render @sphere --shading gouraud --material \"diffuse=#cc5533 shininess=40\" \\\n"
    "      --light \"point position=2,3,4\"\n";

static void print_setting(const char *before, const setting *self, const char *between) {
    int width = printf("  %s%s", before, self->name);
    if (self->syntax)
        width += printf("%s%s", between, self->syntax);
    if (width + 2 > HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", self->help);
}

static void print_options(job_command command) {
    const char *heading = NULL;
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++) {
        if (option->heading)
            heading = option->heading;
        if (!option_applies(option, command))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        char both_forms[] = "-?, --";
        both_forms[1] = option->letter;
        print_setting(option->letter ? both_forms : "--", &option->setting, " ");
    }
}

static void print_keys(const char *option, const setting *keys) {
    printf("\nKeys of --%s:\n", option);
    for (; keys->name; keys++)
        print_setting("", keys, "=");
}

void ph_print_help(job_command command) {
    printf("%s", USAGE);
    print_options(command);
    if (command != JOB_INFO) {
        print_keys("material", PH_MATERIAL_KEYS);
        print_keys("light", PH_LIGHT_KEYS);
        puts("\nA COLOR is '#rrggbb' in sRGB, or R,G,B or one grey number in linear light.");
        printf("\nExamples:\n%s", command == JOB_BATCH ? BATCH_EXAMPLES : RENDER_EXAMPLES);
    }
    puts("\nExit status: 0 done, 1 an input or output failed, 2 wrong usage.");
}
