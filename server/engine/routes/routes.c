/* Matches a request's method and path against the table of routes. */
#include "routes/routes.h"

#include "base/spelling.h"
#include "queries/query.h"
#include "registry/stored_world.h"
#include "routes/maps.h"
#include "routes/pages.h"
#include "routes/url.h"
#include "routes/worlds.h"

enum { GET, POST, PUT, DELETE, METHOD_COUNT, MAX_SEGMENTS = 3 };

/* In a route's path, these stand for any map's or world's name, and for any query's. */
static const char NAME[] = "{name}";
static const char QUERY[] = "{query}";

typedef struct route {
    const char *path[MAX_SEGMENTS];
    const char *label; /* for metrics; a query goes by its own name */
    const char *allow;
    route_handler *handlers[METHOD_COUNT];
} route;

static const route routes[] = {
    {{QUERY}, NULL, "POST", {[POST] = post_query}},
    {{"maps", NAME, QUERY}, NULL, "POST", {[POST] = maps_query}},
    {{"maps"}, "maps", "GET, HEAD", {[GET] = maps_list}},
    {{"maps", NAME},
     "map",
     "GET, HEAD, PUT, DELETE",
     {[GET] = maps_get, [PUT] = maps_put, [DELETE] = maps_delete}},
    {{"worlds", NAME, "tick"}, "tick", "POST", {[POST] = worlds_tick}},
    {{"worlds", NAME, QUERY}, NULL, "POST", {[POST] = worlds_query}},
    {{"worlds"}, "worlds", "GET, HEAD", {[GET] = worlds_list}},
    {{"worlds", NAME},
     "world",
     "GET, HEAD, PUT, DELETE",
     {[GET] = worlds_get, [PUT] = worlds_put, [DELETE] = worlds_delete}},
    {{"import"}, "import", "POST", {[POST] = maps_import}},
    {{NULL}, "playground", "GET, HEAD", {[GET] = pages_front}},
    {{"playground", NAME}, "playground", "GET, HEAD", {[GET] = pages_playground}},
    {{"openapi.json"}, "openapi", "GET, HEAD", {[GET] = pages_openapi}},
};

/* An unescaped segment of a path. One that is too long for a name is cut, but stays too long. */
typedef struct segment {
    char text[NAME_SIZE + 1];
    size_t length;
} segment;

typedef struct split_path {
    segment segments[MAX_SEGMENTS];
    size_t count; /* more than MAX_SEGMENTS if there are too many */
} split_path;

static const char *read_segment(const char *at, segment *read)
{
    read->length = 0;
    while (*at && *at != '/') {
        char byte = '\0';
        at = url_read_byte(at, &byte);
        if (read->length < NAME_SIZE) {
            read->text[read->length++] = byte;
        }
    }
    read->text[read->length] = '\0';
    return at;
}

/* A slash at the end makes no difference. */
static void split(const char *at, split_path *path)
{
    for (path->count = 0; at[0] == '/' && at[1] != '\0'; path->count++) {
        if (path->count == MAX_SEGMENTS) {
            path->count++;
            return;
        }
        at = read_segment(at + 1, &path->segments[path->count]);
    }
}

static bool segment_fits(const segment *given, const char *wanted, route_call *call)
{
    if (wanted == QUERY) {
        call->query = query_type_named(given->text, given->length);
        return call->query != NULL;
    }
    return wanted == NAME ||
           (given->length == strlen(wanted) && memcmp(given->text, wanted, given->length) == 0);
}

static size_t segment_count(const route *candidate)
{
    size_t count = 0;
    while (count < MAX_SEGMENTS && candidate->path[count]) {
        count++;
    }
    return count;
}

static bool route_fits(const route *candidate, const split_path *path, route_call *call)
{
    bool fits = segment_count(candidate) == path->count;
    for (size_t i = 0; fits && i < path->count; i++) {
        fits = segment_fits(&path->segments[i], candidate->path[i], call);
    }
    return fits;
}

static bool take_name(const route *found, const split_path *path, route_call *call)
{
    for (size_t i = 0; i < path->count; i++) {
        const segment *name = &path->segments[i];
        if (found->path[i] == NAME) {
            if (!name_check(name->text, name->length, call->in.failure)) {
                return false;
            }
            memcpy(call->name, name->text, name->length + 1);
        }
    }
    return true;
}

static route_handler *handler_for(const route *found, const char *method)
{
    static const struct {
        const char *name;
        size_t index;
    } methods[] = {{"POST", POST}, {"GET", GET}, {"HEAD", GET}, {"PUT", PUT}, {"DELETE", DELETE}};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(method, methods[i].name) == 0) {
            return found->handlers[methods[i].index];
        }
    }
    return NULL;
}

/* Suggests what the path's last segment might have been. */
static void refuse_path(const split_path *path, route_call *call)
{
    const char *names[QUERY_TYPE_COUNT + COUNT_OF(routes)];
    size_t count = 0;
    size_t last = path->count - 1;
    for (; count < QUERY_TYPE_COUNT; count++) {
        names[count] = query_types[count]->name;
    }
    for (size_t i = 0; last < MAX_SEGMENTS && i < COUNT_OF(routes); i++) {
        const char *word = routes[i].path[last];
        bool ends_route = last + 1 == MAX_SEGMENTS || !routes[i].path[last + 1];
        if (word && word != NAME && word != QUERY && ends_route) {
            names[count++] = word;
        }
    }
    char advice[SPELLING_ADVICE_SIZE] = "routes look like /visible and /maps/{name}/visible";
    if (last == 0 || last == MAX_SEGMENTS - 1) {
        const segment *given = &path->segments[last];
        spelling_advise(given->text, given->length, names, count, advice);
    }
    error_set(call->in.failure, ERROR_NOT_FOUND, "there is no route %.200s; %s",
              call->request->path, advice);
}

static const route *match_route(const split_path *path, route_call *call)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (route_fits(&routes[i], path, call)) {
            return &routes[i];
        }
    }
    return NULL;
}

route_handler *route_find(route_call *call, engine_reply *reply)
{
    split_path path;
    split(call->request->path, &path);
    const route *found = match_route(&path, call);
    if (!found) {
        refuse_path(&path, call);
        return NULL;
    }
    reply->route = found->label ? found->label : call->query->name;

    route_handler *handler = handler_for(found, call->request->method);
    if (!handler) {
        reply->allow = found->allow;
        error_set(call->in.failure, ERROR_METHOD, "this route takes %s, not %.20s", found->allow,
                  call->request->method);
    }
    return handler && take_name(found, &path, call) ? handler : NULL;
}

/* If the request is a tick, sets the call's name to that of its world. */
static bool match_tick(const char *method, const char *path, route_call *call)
{
    split_path segments;
    split(path, &segments);
    const route *found = match_route(&segments, call);
    return found && handler_for(found, method) == worlds_tick && take_name(found, &segments, call);
}

bool engine_is_tick(const char *method, const char *path)
{
    error_info ignored;
    return match_tick(method, path, &(route_call){.in.failure = &ignored});
}

tick_forecast engine_forecast(engine_instance *engine, const engine_request *request)
{
    error_info ignored;
    route_call call = {.in.failure = &ignored};
    if (!match_tick(request->method, request->path, &call)) {
        return (tick_forecast){0};
    }
    stored_world *world = stored_world_find(&engine->worlds, call.name, &ignored);
    if (!world) {
        return (tick_forecast){0};
    }
    tick_forecast forecast = {.world = (uintptr_t)world,
                              .previous_work = atomic_load(&world->last_work)};
    entry_release(&world->entry);
    return forecast;
}
