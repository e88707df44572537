/* Wrong usage gets status 2 and one line that says how to put it right. */
#include "job/options.h"
#include "shell.h"

typedef struct mistake {
    const char *arguments, *message;
} mistake;

static void assert_usage_errors(const char *command, const mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_refused(shell("%s %s", command, mistakes[i].arguments), 2, mistakes[i].message);
    assert_folder("");
}

TEST(commands_and_options_suggest_the_nearest) {
    static const mistake MISTAKES[] = {
        {"", "phong render MODEL"},
        {"rendr @cube", "did you mean 'render'?"},
        {"inof @cube", "did you mean 'info'?"},
        {"chair.obj", "unknown command 'chair.obj'; expected render|info"},
        {"render", "name a model"},
        {"info", "name a model"},
        {"render @cube --shadng flat", "unknown option '--shadng'; did you mean '--shading'?"},
        {"render @cube --colour=1", "did you mean '--color'?"},
        {"render @cube --sample 4", "did you mean '--samples'?"},
        {"render @cube --orthographic", "did you mean '--ortho'?"},
        {"render @cube -size 8", "unknown option '-size'; did you mean '--size'?"},
        {"render @cube -fov 8", "did you mean '--fov'?"},
        {"render @cube --zzzzzz", "--help"},
        {"render @cube -x", "unknown option '-x'"},
        {"render @cube --json", "--json is not an option of 'phong render'"},
        {"info @cube -s 8", "-s is not an option of 'phong info'"},
        {"info @cube --jsno", "did you mean '--json'?"},
        {"render @cube --size", "--size needs a value"},
        {"render @cube -o --stats", "-o needs a value"},
        {"render @cube --stats=yes", "--stats takes no value"},
    };
    assert_usage_errors("phong", MISTAKES, COUNT_OF(MISTAKES));
}

TEST(values_and_keys_suggest_the_nearest) {
    static const mistake MISTAKES[] = {
        {"--shading guraud", "--shading: unknown value 'guraud'; did you mean 'gouraud'?"},
        {"--edges features", "did you mean 'feature'?"},
        {"--shading toon", "expected phong|gouraud|flat"},
        {"--format PNG", "did you mean 'png'?"},
        {"--gamma sgrb", "did you mean 'srgb'?"},
        {"--background transparant", "did you mean 'transparent'?"},
        {"--background ff0000", "#rrggbb"},
        {"--preset textbok", "did you mean 'textbook'?"},
        {"--isa avx3", "did you mean 'avx2'?"},
        {"--device gpu", "did you mean 'cpu'?"},
        {"--samples 8", "expected 4|1|16"},
        {"--material difuse=1", "--material: unknown key 'difuse'; did you mean 'diffuse'?"},
        {"--material highlight=blin", "highlight: unknown value 'blin'; did you mean 'blinn'?"},
        {"--light 'piont position=1,2,3'", "did you mean 'point'?"},
        {"--light 'point pos=1,2,3'", "did you mean 'position'?"},
        {"-o a.pgn", "use .png"},
    };
    assert_usage_errors("phong render @cube", MISTAKES, COUNT_OF(MISTAKES));
}

TEST(numbers_are_strict_and_finite) {
    static const char *const OPTIONS[] = {
        "size",     "gamma", "crease", "point-size", "azimuth", "elevation", "fov",   "near",
        "distance", "far",   "views",  "threads",    "ortho",   "ambient",   "color", "up"};
    static const char *const TEXTS[] = {"", "nan", "inf", "1e999", "0x1", "1px", " 1", "1,", "-"};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        for (size_t j = 0; j < COUNT_OF(TEXTS); j++)
            assert_refused(shell("phong render @cube --%s='%s'", OPTIONS[i], TEXTS[j]), 2,
                           OPTIONS[i]);
}

TEST(values_out_of_range_name_the_range) {
    static const mistake MISTAKES[] = {
        {"-s 0", "from 1 to 32768"},
        {"-s 8x40000", "from 1 to 32768"},
        {"-s 8x8x8", "N or WxH"},
        {"-s 16384x1 -o a.webp", "16383"},
        {"--views 2.5", "whole number"},
        {"--threads 0", "from 1 to"},
        {"--elevation 0,91", "from -90 to 90"},
        {"--fov 180", "above 0 and below 180"},
        {"--distance 0", "above 0"},
        {"--ortho -2", "above 0"},
        {"--up 0,0,0", "a direction"},
        {"--eye 1,2", "X,Y,Z"},
        {"--color 200,100,50", "from 0 to 1"},
        {"--color '#12345'", "#rrggbb"},
        {"--ambient 0.1,0.2", "r,g,b"},
        {"--material opacity=2", "from 0 to 1"},
        {"--material diffuse", "key=value"},
        {"--material ''", "KEY=VALUE"},
        {"--light 'point position=1,2,3 intensity=-1'", "intensity"},
        {"--light 'point position=1,2,3 attenuation=0,0,0'", "not all 0"},
        {"-o ''", "FILE"},
    };
    assert_usage_errors("phong render @cube", MISTAKES, COUNT_OF(MISTAKES));
}

TEST(options_that_disagree_are_refused) {
    static const mistake MISTAKES[] = {
        {"--eye 1,2,3 --azimuth 4", "--eye cannot go with"},
        {"--eye 1,2,3 --target 1,2,3", "target"},
        {"--azimuth 1,2,3 --elevation 4,5", "3 values and another 2"},
        {"--near 3 --far 2", "--far must be beyond --near"},
        {"--ortho --fov 20", "--ortho cannot go with --fov"},
        {"@sphere:2", "from 3 to 8192 segments"},
        {"@sphere:100000", "from 3 to 8192 segments"},
        {"--quality 50", "only for JPEG and WebP"},
        {"--light point", "needs position"},
        {"--light 'directional position=1,2,3'", "a directional light has no position"},
        {"--light 'point position=1,2,3 outer=5'", "a point light has no outer"},
        {"--light 'spot position=1,2,3 inner=9 outer=5'", "wider than outer"},
    };
    assert_usage_errors("phong render @cube", MISTAKES, COUNT_OF(MISTAKES));
}

TEST(what_is_not_built_is_refused_by_name) {
    assert_refused(shell("phong render @cube --device cuda:999"), 1, "");
    assert_folder("");
}

TEST(a_mistake_cannot_steer_the_terminal) {
    assert_refused(shell("phong render @cube --shading '\033[2J\nx'"), 2, "'?[2J?x'");
}

TEST(help_lists_every_option) {
    const outcome help[] = {
        [JOB_RENDER] = RUN("phong render --help"), [JOB_INFO] = RUN("phong info -h")};
    for (const job_option *option = PH_OPTIONS; option->setting.name; option++)
        for (job_command command = JOB_RENDER; command <= JOB_INFO; command++)
            assert_int_equal(strstr(help[command].out, option->setting.help) != NULL,
                             option_applies(option, command));
    assert_contains(help[JOB_RENDER].out, "attenuation=");
    const outcome general = RUN("phong --help"), version = RUN("phong --version");
    assert_string_equal(general.out, help[JOB_RENDER].out);
    assert_string_equal(version.out, "phong " PHONG_VERSION "\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(commands_and_options_suggest_the_nearest),
        IN_FOLDER(values_and_keys_suggest_the_nearest),
        IN_FOLDER(numbers_are_strict_and_finite),
        IN_FOLDER(values_out_of_range_name_the_range),
        IN_FOLDER(options_that_disagree_are_refused),
        IN_FOLDER(what_is_not_built_is_refused_by_name),
        IN_FOLDER(a_mistake_cannot_steer_the_terminal),
        IN_FOLDER(help_lists_every_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
