/* The options for shadows, occlusion and the ground, and the preset that combines them. */
#include "picture.h"

#include <stdio.h>

TEST(each_switch_is_on_alone_and_takes_on_or_off) {
    assert_other_picture("@knot:12", "--shadows @knot:12");
    assert_other_picture("@knot:12", "@knot:12 --occlusion");
    assert_other_picture("@knot:12", "@knot:12 --ground");
    assert_same_picture("@knot:12 --shadows", "--shadows on @knot:12");
    assert_same_picture("@knot:12", "@knot:12 --shadows off --occlusion=off --ground --ground off");
    assert_refused(shell("phong render @knot:12 --shadows=oof"), 2, "did you mean 'off'?");
}

TEST(the_product_preset_gives_way_in_any_order) {
    assert_same_picture("@knot:12 --preset product",
                        "@knot:12 --lights soft --shadows --occlusion --ground");
    assert_same_picture("@knot:12 --ground off --preset product",
                        "@knot:12 --lights soft --shadows --occlusion");
    assert_same_picture(
        "@knot:12 --preset product --light 'point position=2,3,4'",
        "@knot:12 --shadows --occlusion --ground --ambient 0.2 --light 'point position=2,3,4'");
}

TEST(every_view_has_room_for_the_ground) {
    static const char *const framings[] = {"", "--ortho", "--elevation 60", "--normalize",
                                           "--layout sphere --elevation 30:40"};
    for (size_t i = 0; i < sizeof framings / sizeof *framings; i++) {
        char arguments[96];
        (void)snprintf(arguments, sizeof arguments, "@cube --ground %s", framings[i]);
        const coverage seen = rendered_coverage(arguments);
        assert_true(seen.alpha_levels > 20);
        assert_true(seen.left > 0 && seen.top > 0);
        assert_true(seen.left + seen.width < 64 && seen.top + seen.height < 64);
    }
}

TEST(a_batch_is_drawn_again_when_an_effect_changes) {
    write_text("a.obj", TRIANGLE_OBJ);
    RUN("phong batch a.obj -o out -s 32 2>/dev/null && cp out/a.obj.png plain.png");
    RUN("phong batch a.obj -o out -s 32 --ground 2>/dev/null");
    assert_true(compare_pictures(read_picture("plain.png"), read_picture("out/a.obj.png")).largest >
                0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(each_switch_is_on_alone_and_takes_on_or_off),
        IN_FOLDER(the_product_preset_gives_way_in_any_order),
        IN_FOLDER(every_view_has_room_for_the_ground),
        IN_FOLDER(a_batch_is_drawn_again_when_an_effect_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
