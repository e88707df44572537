#include "commands.h"

const command_text PH_COMMANDS[COMMAND_COUNT] = {
    [JOB_RENDER] = {"render", "MODEL... [-o FILE] [OPTION...]", "draw models as one scene",
                    "  phong render part.stl\n"
                    "  phong render chair.obj -o chair.jpg -s 1920x1080\n"
                    "  phong render chair.glb -o spin.gif -s 512 --views 60\n"
                    "  phong render @sphere --shading gouraud --light \"point position=2,3,4\" \\\n"
                    "      --material \"diffuse=#cc5533 shininess=40\"\n"},
    [JOB_INFO] = {"info", "MODEL... [--json] [OPTION...]", "counts, bounds, materials, warnings",
                  "  phong info chair.glb --json\n"},
    [JOB_BATCH] = {"batch", "INPUT... -o DIR [OPTION...]", "every model in folders; resumable",
                   "  phong batch models -o thumbnails -s 256\n"
                   "  phong batch models -o out --views 24 --layout sphere -s 512 \\\n"
                   "      --normalize --passes color,depth --save-cameras nerfstudio\n"},
    [JOB_EXPLAIN] = {
        "explain", "MODEL... [--pixel X,Y] [OPTION...]", "why the picture looks as it does",
        "  phong explain teapot.obj\n"
        "  phong explain @sphere:16 -o slides/\n"
        "  phong explain @sphere --preset textbook --light \"point position=2,3,4\" \\\n"
        "      --pixel 400,300 --json\n"}};

const char PH_ABOUT_MODELS[] =
    "A model is a glTF, GLB, OBJ, STL, PLY, OFF, 3MF, FBX, DAE or 3DS file, - for standard input,\n"
    "or one of @sphere, @torus, @cube, @knot and @plane; @sphere:8 sets the number of segments.\n"
    "Of an option's choices, the first is the default, or in [...] what no value means.\n";

const char PH_ABOUT_COLORS[] =
    "A COLOR is '#rrggbb' in sRGB, or R,G,B or one grey number in linear light.\n";

const char PH_EXIT_STATUSES[] = "0 done, 1 an input or output failed, 2 wrong usage.\n";
