/*
 * The Sightline engine in your own process: the daemon without its sockets, threads and disk. It
 * takes the requests of the HTTP API and gives the same replies, byte for byte.
 *
 * This is a stable ABI, meant for any language's FFI as well as for C. Later releases may add
 * functions, and will not change these. Link with `pkg-config --libs sightline-engine`.
 */
#ifndef SIGHTLINE_ENGINE_H
#define SIGHTLINE_ENGINE_H

#include <stddef.h>

#if defined(__GNUC__)
#define SL_ENGINE_API __attribute__((visibility("default")))
#else
#define SL_ENGINE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Holds named maps and worlds. Engines share nothing with each other. */
typedef struct sl_engine sl_engine;

/* The answer to one request. It never changes, and may outlive its engine. */
typedef struct sl_reply sl_reply;

/* The release, such as "0.1.0". The text is static. */
SL_ENGINE_API const char *sl_engine_version(void);

/*
 * `max_memory` is in bytes, as the daemon's --max-memory; 0 means 1 GiB. The other limits are the
 * daemon's defaults. Returns NULL when out of memory.
 */
SL_ENGINE_API sl_engine *sl_engine_create(size_t max_memory);

/* Frees the engine with its maps and worlds. No request may be running. Takes NULL. */
SL_ENGINE_API void sl_engine_destroy(sl_engine *engine);

/*
 * Answers a request on the calling thread. Any number of threads may call this at once.
 *
 * `path` is as in a URL, and may have a query string: "/maps/arena/move?plane=xz". `content_type`
 * may be NULL unless the body is packed. The body needs no NUL and no alignment, and may be NULL
 * if `length` is 0.
 *
 * The result is never NULL: every failure, lack of memory included, is a reply with an error's
 * status and JSON body. The caller frees the reply.
 */
SL_ENGINE_API sl_reply *sl_engine_request(sl_engine *engine, const char *method, const char *path,
                                          const char *content_type, const void *body,
                                          size_t length);

/* The HTTP status, such as 200. */
SL_ENGINE_API int sl_reply_status(const sl_reply *reply);

/* "application/json", or the packed type. The text is static. */
SL_ENGINE_API const char *sl_reply_content_type(const sl_reply *reply);

/* The body lasts until the reply is freed. It is 8-byte aligned, and a NUL follows it. */
SL_ENGINE_API const char *sl_reply_body(const sl_reply *reply);
SL_ENGINE_API size_t sl_reply_length(const sl_reply *reply);

/* Takes NULL. */
SL_ENGINE_API void sl_reply_free(sl_reply *reply);

#ifdef __cplusplus
}
#endif

#endif
