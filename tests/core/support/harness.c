#include "support/harness.h"

#include "support/random.h"

#include <stdlib.h>

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%s is %.17g, not within %g of %.17g\n", what, actual, tolerance, expected);
        _fail(file, line);
    }
}

int open_context(void **state)
{
    const char *seed = getenv("SIGHTLINE_SEED");
    random_seed(seed ? strtoull(seed, NULL, 10) : 1);
    *state = sl_context_create();
    return *state ? 0 : -1;
}

int close_context(void **state)
{
    sl_context_destroy(*state);
    return 0;
}

size_t rounds(size_t usual)
{
    if (getenv("SIGHTLINE_SANITIZER")) {
        return usual / 8 + 1;
    }
    return getenv("SIGHTLINE_SLOW") ? usual * 8 : usual;
}

const sl_scene *scene_of(sl_context *context, sl_scene_parts parts)
{
    const sl_scene *scene = NULL;
    assert_ok(sl_scene_create(context, &parts, &scene));
    return scene;
}

void print_shape(const char *name, const sl_shape *shape)
{
    print_error("%s: kind %d, radius %.17g,", name, (int)shape->kind, shape->radius);
    if (!shape->outline) {
        print_error(" [%.17g, %.17g], [%.17g, %.17g]", shape->a.x, shape->a.y, shape->b.x,
                    shape->b.y);
    }
    for (uint32_t i = 0; shape->outline && i < shape->outline->point_count; i++) {
        print_error(" [%.17g, %.17g],", shape->outline->points[i].x, shape->outline->points[i].y);
    }
    print_error("\n");
}
