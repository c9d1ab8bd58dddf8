/* Checks a request's target, headers and framing, and decodes its query string. */
#include "http/head.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct known_header {
    const char *name;
    size_t length;
    size_t offset;
    bool may_repeat; /* for headers that affect neither framing nor access; the first is used */
} known_header;

#define HEADER(name, member) name, sizeof(name) - 1, offsetof(request_head, member)

static const known_header known_headers[] = {
    {HEADER("Host", host), false},
    {HEADER("Content-Length", content_length), false},
    {HEADER("Content-Type", content_type), true},
    {HEADER("Authorization", authorization), false},
    {HEADER("Origin", origin), false},
    {HEADER("Transfer-Encoding", transfer_encoding), false},
    {HEADER("Content-Encoding", content_encoding), true},
    {HEADER("Access-Control-Request-Method", preflight_method), true},
};

typedef struct header_reader {
    request_head *head;
    error_info *failure;
    bool is_valid;
    const char *end_of_text; /* of the last line read */
} header_reader;

static const known_header *find_header(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof known_headers / sizeof *known_headers; i++) {
        if (known_headers[i].length == length && strcasecmp(known_headers[i].name, name) == 0) {
            return &known_headers[i];
        }
    }
    return NULL;
}

/*
 * libmicrohttpd 0.9 joins a folded line to the header's name instead of its value, moving the name
 * to do so. It also lets a bare carriage return through, which a proxy may take for a line's end.
 */
static bool is_single_line(const char *name, size_t name_length, const char *value,
                           size_t value_length)
{
    return name_length > 0 && strcspn(name, " \t\r") == name_length &&
           (uintptr_t)name + name_length < (uintptr_t)value && strcspn(value, "\r") == value_length;
}

static const char DECOY_COOKIE[] = "Cookie";

void head_skip_cookies(struct MHD_Connection *connection)
{
    MHD_set_connection_value(connection, MHD_HEADER_KIND, DECOY_COOKIE, "");
}

static size_t head_size(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)
        ->header_size;
}

/* libmicrohttpd 0.9 takes a line that starts with a colon or a NUL for the end of the headers. */
static bool ends_with_blank_line(const header_reader *in, struct MHD_Connection *connection)
{
    size_t size = head_size(connection);
    size_t size_of_text = (size_t)(in->end_of_text - in->head->method);
    return size - size_of_text <= strlen("\r\n\r\n") || MHD_get_version()[0] != '0';
}

static bool refuse_line(error_info *failure)
{
    return error_set(failure, ERROR_INVALID, "write each header on one line, as Name: value");
}

/* libmicrohttpd 0.9 leaves the spaces after a value. The text is in its writable read buffer. */
static void trim_end(const char *value)
{
    char *end = strchr(value, '\0');
    while (end > value && (end[-1] == ' ' || end[-1] == '\t')) {
        *--end = '\0';
    }
}

static bool take_header(header_reader *in, const char *name, size_t length, const char *value)
{
    const known_header *known = find_header(name, length);
    if (!known) {
        return true;
    }
    const char **field = (const char **)((char *)in->head + known->offset);
    if (!*field) {
        /*
         * libmicrohttpd has already decided, from the text as it is, whether the body is chunked.
         */
        if (field != &in->head->transfer_encoding) {
            trim_end(value);
        }
        *field = value;
        return true;
    }
    return known->may_repeat ||
           error_set(in->failure, ERROR_INVALID, "send the %s header only once", known->name);
}

static enum MHD_Result visit_header(void *reader, enum MHD_ValueKind kind, const char *name,
                                    size_t name_length, const char *value, size_t value_length)
{
    if (name == DECOY_COOKIE) {
        return MHD_YES;
    }
    (void)kind;
    header_reader *in = reader;
    in->end_of_text = value + value_length;
    in->is_valid = is_single_line(name, name_length, value, value_length)
                       ? take_header(in, name, name_length, value)
                       : refuse_line(in->failure);
    return in->is_valid ? MHD_YES : MHD_NO;
}

/* libmicrohttpd's strict mode would check these, but 0.9 drops a bad URL without a reply. */
static bool check_target(const request_head *head, error_info *failure)
{
    if (head->has_raw_space) {
        return error_set(failure, ERROR_INVALID, "write each space in the URL as %%20");
    }
    return head->host || strcmp(head->version, MHD_HTTP_VERSION_1_0) == 0 ||
           error_set(failure, ERROR_INVALID, "send a Host header");
}

static bool check_framing(request_head *head, error_info *failure)
{
    if (head->content_length && head->transfer_encoding) {
        return error_set(failure, ERROR_INVALID,
                         "send Content-Length or Transfer-Encoding, not both");
    }
    if (head->transfer_encoding && (strcasecmp(head->transfer_encoding, "chunked") != 0 ||
                                    strcmp(head->version, MHD_HTTP_VERSION_1_0) == 0)) {
        return error_set(failure, ERROR_INVALID,
                         "the only Transfer-Encoding understood is HTTP/1.1's \"chunked\", with "
                         "nothing after it");
    }
    if (head->content_encoding && strcasecmp(head->content_encoding, "identity") != 0) {
        return error_set(failure, ERROR_INVALID,
                         "send the body uncompressed, without Content-Encoding");
    }
    /* libmicrohttpd has already refused a length that is not a number. */
    head->body_length = head->content_length ? strtoull(head->content_length, NULL, 10) : 0;
    return true;
}

/* libmicrohttpd keeps a record for each header and each parameter. */
static size_t count_library_bytes(struct MHD_Connection *connection)
{
    enum { RECORD_BYTES = 64 };
    int records = MHD_get_connection_values_n(connection, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND,
                                              NULL, NULL);
    return head_size(connection) + RECORD_BYTES * (size_t)records;
}

bool head_read(request_head *head, struct MHD_Connection *connection, error_info *failure)
{
    header_reader in = {.head = head,
                        .failure = failure,
                        .is_valid = true,
                        .end_of_text = strchr(head->version, 0)};
    head->library_bytes = count_library_bytes(connection);
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, visit_header, &in);
    return in.is_valid && (ends_with_blank_line(&in, connection) || refuse_line(failure)) &&
           check_target(head, failure) && check_framing(head, failure);
}

typedef struct parameter_reader {
    size_t count, text_bytes;
    url_parameter *next;
    char *text;
} parameter_reader;

static const char *unescape(parameter_reader *in, const char *escaped, size_t *length)
{
    char *copy = in->text;
    memcpy(copy, escaped, *length);
    copy[*length] = '\0';
    in->text += *length + 1;
    *length = MHD_http_unescape(copy);
    return copy;
}

/* Visits each parameter twice: to measure it, and once there is room, to copy it. */
static enum MHD_Result visit_parameter(void *reader, enum MHD_ValueKind kind, const char *name,
                                       size_t name_length, const char *value, size_t value_length)
{
    (void)kind;
    parameter_reader *in = reader;
    if (name_length == 0 && !value) {
        return MHD_YES; /* a stray "&" */
    }
    if (!in->next) {
        in->count++;
        in->text_bytes += name_length + value_length + 2;
        return MHD_YES;
    }
    url_parameter *parameter = in->next++;
    *parameter = (url_parameter){.name_length = name_length, .value_length = value_length};
    parameter->name = unescape(in, name, &parameter->name_length);
    parameter->value = unescape(in, value ? value : "", &parameter->value_length);
    return MHD_YES;
}

bool head_read_parameters(struct MHD_Connection *connection, url_parameter **parameters,
                          size_t *count, error_info *failure)
{
    parameter_reader in = {0};
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, visit_parameter, &in);
    *parameters = NULL;
    *count = in.count;
    if (in.count == 0) {
        return true;
    }
    *parameters = in.next = malloc(in.count * sizeof *in.next + in.text_bytes);
    if (!in.next) {
        return error_out_of_memory(failure);
    }
    in.text = (char *)(in.next + in.count);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, visit_parameter, &in);
    return true;
}
