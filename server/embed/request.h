/* Turns the arguments of sl_engine_request into an engine_request, as HTTP does in the daemon. */
#ifndef EMBED_REQUEST_H
#define EMBED_REQUEST_H

#include "engine.h"

/*
 * Checks the request, splits the query string off its path, and replaces its path and body with
 * copies that the engine can read. Returns the block that holds the copies, for the caller to free;
 * NULL sets the error.
 */
void *request_prepare(engine_request *request, size_t max_body_bytes, error_info *failure);

/* Cuts up and unescapes a query string, or NULL, in place. Returns the count of parameters. */
size_t request_split_query(char *query, url_parameter *parameters, size_t room);

#endif
