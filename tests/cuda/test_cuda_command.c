/* --device cuda in the command and in batches. */
#include "command/shell.h"
#include "cuda/twins.h"

#include <stdlib.h>
#include <string.h>

/* A flat colour is the same to the byte on every device. */
#define FLAT "-s 48 --lights none --ambient 1 --samples 1 "

TEST(the_command_draws_every_pass_of_several_views) {
    RUN("mkdir cpu cuda && for on in cpu cuda; do phong render @knot " FLAT
        "--views 3 --passes color,mask,id --device $on -o $on/a.png || exit; done && diff -r cpu "
        "cuda");
    assert_contains(shell("phong render @cube -s 16 --device cuda:0 --stats").err, "device cuda:0");
}

TEST(each_worker_of_a_batch_has_the_gpu) {
    RUN("mkdir in");
    write_text("in/a.obj", TRIANGLE_OBJ);
    write_text("in/b.obj", TRIANGLE_OBJ "v 0 0 1\nf 1 3 4\n");
    write_text("in/c.obj", TRIANGLE_OBJ "v 0 0 1\nf 1 4 2\n");
    assert_contains(shell("phong batch in -o cpu " FLAT "2>&1").out, "3 drawn");
    assert_contains(shell("phong batch in -o cuda --device cuda --threads 2 " FLAT "2>&1").out,
                    "3 drawn");
    RUN("diff -r -x manifest.jsonl cpu cuda");
    assert_contains(shell("phong batch in -o cuda --device cuda " FLAT "2>&1").out, "3 up to date");
}

TEST(what_cannot_be_done_is_refused_before_any_work) {
    write_text("a.obj", TRIANGLE_OBJ);
    assert_refused(shell("phong render a.obj --device gpu"), 2, "did you mean");
    assert_refused(shell("phong render a.obj --device cuda --edges"), 2, "cannot draw edges");
    assert_refused(shell("phong batch a.obj -o out --device cuda --edges"), 2, "cannot draw edges");
    assert_refused(shell("phong render a.obj --device cuda:99"), 1, "no GPU number 99");
    assert_folder("a.obj ");
    const outcome batch = shell("phong batch a.obj -o out --device cuda:99");
    assert_int_equal(batch.status, 1);
    assert_contains(batch.err, "no GPU number 99");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(the_command_draws_every_pass_of_several_views),
                                       IN_FOLDER(each_worker_of_a_batch_has_the_gpu),
                                       IN_FOLDER(what_cannot_be_done_is_refused_before_any_work)};
    cuda_renderer();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
