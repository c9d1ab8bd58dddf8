/* A program that knows libsightline only as it is installed. It is valid C and valid C++. */
#include <sightline/sightline.h>
#include <stdio.h>

int main(void)
{
    sl_vec top = {5, 1};
    sl_vec bottom = {5, -1};
    sl_wall wall = sl_wall_of(sl_segment(top, bottom));
    sl_scene_parts parts = {NULL, &wall, 1, NULL, 0};
    const double lines[] = {0, 0, 10, 0, 0, 0, 10, 3};
    uint8_t visible[2];

    sl_context *context = sl_context_create();
    const sl_scene *scene = NULL;
    bool answered = context && sl_scene_create(context, &parts, &scene) == SL_OK &&
                    sl_visible_lines(context, scene, lines, 2, visible) == SL_OK;
    if (answered) {
        printf("%d %d\n", visible[0], visible[1]);
    }
    sl_context_destroy(context);
    return answered ? 0 : 1;
}
