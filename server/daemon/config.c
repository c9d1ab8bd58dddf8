/* The table of the daemon's settings, and the code that reads, checks and documents them. */
#include "config.h"

#include <ctype.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "flags.h"
#include "platform/machine.h"

typedef enum setting_kind {
    SETTING_SWITCH,  /* bool */
    SETTING_TEXT,    /* const char * */
    SETTING_LIST,    /* http_list */
    SETTING_LEVEL,   /* log_level */
    SETTING_COUNT,   /* size_t */
    SETTING_BYTES,   /* size_t */
    SETTING_SECONDS, /* double */
} setting_kind;

typedef struct setting {
    const char *name;
    setting_kind kind;
    size_t offset;
    const char *placeholder;
    const char *fallback; /* read like a flag's value; NULL leaves the field zero */
    double least, most;
    const char *help;
} setting;

#define KIB 1024.0
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define DAY 86400.0

#define QUOTE(number) #number
#define TEXT_OF(macro) QUOTE(macro)

#define FIELD(member) offsetof(server_config, member)
#define SWITCH(member) SETTING_SWITCH, FIELD(member), "", NULL, 0, 0
#define TEXT(member, placeholder, value) SETTING_TEXT, FIELD(member), placeholder, value, 0, 0
#define LIST(member, placeholder) SETTING_LIST, FIELD(member), placeholder, NULL, 0, 0
#define LEVEL(member, value) SETTING_LEVEL, FIELD(member), "LEVEL", value, 0, 0
#define COUNT(member, value, least, most) SETTING_COUNT, FIELD(member), "N", value, least, most
#define BYTES(member, value, least, most) SETTING_BYTES, FIELD(member), "SIZE", value, least, most
#define SECONDS(member, value, least) SETTING_SECONDS, FIELD(member), "SECONDS", value, least, DAY

static const setting settings[] = {
    {"host", TEXT(http.host, "ADDRESS", "127.0.0.1"), "address to listen on"},
    {"port", COUNT(http.port, "7340", 0, 65535), "TCP port; 0 takes a free one"},
    {"unix", TEXT(http.unix_path, "PATH", NULL), "Unix socket; add --port to keep TCP too"},
    {"threads", COUNT(http.threads, NULL, 1, 1024), "connection threads (one for each core)"},
    {"heavy-threads", COUNT(http.heavy_threads, NULL, 1, 4096),
     "threads for large requests (three times --threads, plus 3)"},
    {"token-file", TEXT(http.token_file, "FILE", NULL), "require the bearer token in this file"},
    {"no-auth", SWITCH(http.no_auth), "listen beyond loopback without a token"},
    {"allow-origin", LIST(http.allowed_origins, "ORIGIN"),
     "let this site's pages call; repeatable"},
    {"allow-host", LIST(http.allowed_hosts, "NAME"), "accept this Host on loopback; repeatable"},
    {"tls-cert", TEXT(http.tls_certificate_file, "FILE", NULL), "serve HTTPS with this PEM chain"},
    {"tls-key", TEXT(http.tls_key_file, "FILE", NULL), "the certificate's PEM key"},
    {"maps", TEXT(maps_folder, "DIR", NULL), "load a read-only folder of maps"},
    {"data", TEXT(data_folder, "DIR", NULL), "keep maps and worlds in this folder"},
    {"checkpoint", SECONDS(checkpoint_seconds, "10", 0.01), "time between saves of a live world"},
    {"log-level", LEVEL(log_level, "info"), "error, warning, info or debug"},
    {"no-simd", SWITCH(no_simd), "use no AVX2 instructions; replies are the same"},
    {"request-timeout", SECONDS(http.request_seconds, "60", 0.1),
     "time to send a request, or read a reply"},
    {"idle-timeout", SECONDS(http.idle_seconds, "600", 0.1), "time between requests"},
    {"stop-delay", SECONDS(http.stop_delay_seconds, "0", 0), "time to go on serving after SIGTERM"},
    {"stop-timeout", SECONDS(http.stop_seconds, "10", 0),
     "time then allowed for requests in flight"},
    {"max-connections", COUNT(http.connections, "4096", 1, 1e6), "open connections"},
    {"max-queue", COUNT(http.queue_length, "1024", 1, 1e6), "large requests waiting for a thread"},
    {"max-body", BYTES(limits.body_bytes, TEXT_OF(DEFAULT_BODY_MIB) "M", KIB, GIB),
     "a request's body"},
    {"max-reply", BYTES(limits.reply_bytes, TEXT_OF(DEFAULT_REPLY_MIB) "M", KIB, 2 * GIB),
     "a reply's body"},
    {"max-batch", COUNT(limits.batch_items, TEXT_OF(DEFAULT_BATCH_ITEMS), 1, 1e9),
     "items in a batch"},
    {"max-nesting", COUNT(limits.nesting, TEXT_OF(DEFAULT_NESTING), 8, 1024), "depth of JSON"},
    {"max-edges", COUNT(limits.map_edges, TEXT_OF(DEFAULT_MAP_EDGES), 1, 1e9),
     "edges in a map or a query"},
    {"max-entities", COUNT(limits.entities, TEXT_OF(DEFAULT_ENTITIES), 1, 1e9),
     "entities in a world or a query"},
    {"max-maps", COUNT(limits.maps, TEXT_OF(DEFAULT_MAPS), 1, 1e7), "stored maps"},
    {"max-worlds", COUNT(limits.worlds, TEXT_OF(DEFAULT_WORLDS), 1, 1e7), "live worlds"},
    {"max-history", BYTES(limits.history_bytes, TEXT_OF(DEFAULT_HISTORY_MIB) "M", MIB, 1024 * GIB),
     "memory for one world's history"},
    {"max-work", COUNT(limits.work, TEXT_OF(DEFAULT_WORK), 1, 1e15), "edge tests in a request"},
    {"max-request-memory",
     BYTES(limits.request_bytes, TEXT_OF(DEFAULT_REQUEST_MIB) "M", MIB, 1024 * GIB),
     "working memory of a request"},
    {"max-memory", BYTES(limits.memory_bytes, NULL, MIB, 1024 * GIB),
     "maps, worlds and requests (half of memory, up to 1G)"},
};

enum { SETTING_TOTAL = sizeof settings / sizeof *settings, LABEL_SIZE = 64 };

typedef struct reader {
    server_config *config;
    error_info *failure;
    bool given[SETTING_TOTAL];
    char source[LABEL_SIZE]; /* the flag or variable being read, for messages */
} reader;

static const setting *find_setting(const char *flag)
{
    for (size_t i = 0; i < SETTING_TOTAL; i++) {
        if (flag_is(flag, settings[i].name)) {
            return &settings[i];
        }
    }
    return NULL;
}

static bool was_given(const reader *in, const char *flag)
{
    return in->given[find_setting(flag) - settings];
}

/* Whether `text` matches one of `words`, ignoring case. The list of words ends with a NULL. */
static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

#define IS_ONE_OF(text, ...) is_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

/* Returns the multiplier for a number's unit, or NAN if this kind of setting has no such unit. */
static double unit_factor(setting_kind kind, const char *unit)
{
    if (kind == SETTING_BYTES && *unit) {
        const char *prefixes = "KMG";
        const char *prefix = strchr(prefixes, toupper((unsigned char)*unit));
        bool known = prefix && IS_ONE_OF(unit + 1, "", "B", "i", "iB");
        return known ? pow(KIB, (double)(prefix - prefixes + 1)) : NAN;
    }
    if (kind == SETTING_SECONDS && *unit) {
        return strcmp(unit, "s") == 0 ? 1 : strcmp(unit, "ms") == 0 ? 1e-3 : NAN;
    }
    return *unit ? NAN : 1;
}

static bool read_number(reader *in, const setting *row, const char *text, void *field)
{
    double value = 0;
    const char *unit = number_parse(text, text + strlen(text), &value);
    value *= unit ? unit_factor(row->kind, unit) : NAN;
    bool in_range = value >= row->least && value <= row->most;
    bool is_whole = in_range && value == floor(value) && !number_rounds_to_whole(text, unit, value);
    if (!in_range || (row->kind == SETTING_COUNT && !is_whole)) {
        const char *what = row->kind == SETTING_COUNT   ? "a whole number"
                           : row->kind == SETTING_BYTES ? "a size in bytes (or with K, M or G)"
                                                        : "a number of seconds";
        return error_set(in->failure, ERROR_INVALID,
                         "%s must be %s from %.16g to %.16g, got \"%s\"", in->source, what,
                         row->least, row->most, text);
    }
    if (row->kind == SETTING_SECONDS) {
        *(double *)field = value;
    } else {
        *(size_t *)field = (size_t)value;
    }
    return true;
}

static bool read_switch(reader *in, const char *text, bool *field)
{
    *field = IS_ONE_OF(text, "1", "true", "yes", "on");
    return *field || IS_ONE_OF(text, "0", "false", "no", "off") ||
           error_set(in->failure, ERROR_INVALID, "%s must be true or false, got \"%s\"", in->source,
                     text);
}

static bool read_list(reader *in, const char *text, http_list *list)
{
    if (list->count == HTTP_LIST_CAPACITY) {
        return error_set(in->failure, ERROR_INVALID,
                         "%s is given more than %d times; join the values with commas", in->source,
                         HTTP_LIST_CAPACITY);
    }
    list->entries[list->count++] = text;
    return true;
}

static bool read_value(reader *in, const setting *row, const char *text)
{
    void *field = (char *)in->config + row->offset;
    switch (row->kind) {
    case SETTING_SWITCH:
        return read_switch(in, text, field);
    case SETTING_TEXT:
        *(const char **)field = text;
        return true;
    case SETTING_LIST:
        return read_list(in, text, field);
    case SETTING_LEVEL:
        return log_level_from_name(text, field) ||
               error_set(in->failure, ERROR_INVALID, "%s must be %s, got \"%s\"", in->source,
                         row->help, text);
    default:
        return read_number(in, row, text, field);
    }
}

static bool read_flags(reader *in, command_line line)
{
    for (const char *flag; (flag = flags_next(&line));) {
        const setting *row = find_setting(flag);
        if (!row) {
            return error_set(in->failure, ERROR_INVALID,
                             "unknown argument \"%s\"; --help lists the flags", flag);
        }
        bool stands_alone = row->kind == SETTING_SWITCH && !flag_attached_value(flag);
        const char *value = stands_alone ? "true" : flags_take_value(&line, flag);
        snprintf(in->source, sizeof in->source, "--%s", row->name);
        if (!value || !*value) {
            return error_set(in->failure, ERROR_INVALID, "%s needs a value", in->source);
        }
        in->given[row - settings] = true;
        if (!read_value(in, row, value)) {
            return false;
        }
    }
    return true;
}

static const char *environment_value(reader *in, const setting *row)
{
    snprintf(in->source, sizeof in->source, "SIGHTLINE_%s", row->name);
    for (char *letter = in->source; *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
    const char *value = getenv(in->source);
    /* Kubernetes sets SIGHTLINE_PORT to "tcp://…" in every pod beside a Service of our name. */
    bool meant_for_us = value && *value && strncmp(value, "tcp://", strlen("tcp://")) != 0;
    return meant_for_us ? value : NULL;
}

static bool read_the_rest(reader *in)
{
    for (size_t i = 0; i < SETTING_TOTAL; i++) {
        if (in->given[i]) {
            continue;
        }
        const char *value = environment_value(in, &settings[i]);
        in->given[i] = value != NULL;
        value = value ? value : settings[i].fallback;
        if (value && !read_value(in, &settings[i], value)) {
            return false;
        }
    }
    return true;
}

/* Sets the defaults that depend on the machine or on another setting. */
static void derive_defaults(const reader *in)
{
    http_settings *http = &in->config->http;
    if (http->unix_path && !was_given(in, "--host") && !was_given(in, "--port")) {
        http->host = NULL;
    }
    if (!was_given(in, "--threads")) {
        http->threads = machine_cores();
    }
    if (!was_given(in, "--heavy-threads")) {
        /* Each of the scheduler's three lanes can fill the cores and still has a thread spare. */
        http->heavy_threads = 3 * (http->threads + 1);
    }
    if (!was_given(in, "--max-memory")) {
        in->config->limits.memory_bytes =
            (size_t)fmin(DEFAULT_MEMORY_MIB * MIB, (double)machine_memory() / 2);
    }
}

static bool check_together(const http_settings *http, error_info *failure)
{
    if (http->token_file && http->no_auth) {
        return error_set(failure, ERROR_INVALID, "give --token-file or --no-auth, not both");
    }
    if (!http->tls_certificate_file != !http->tls_key_file) {
        return error_set(failure, ERROR_INVALID, "give both --tls-cert and --tls-key");
    }
    return true;
}

bool config_read(server_config *config, int count, char **arguments, error_info *failure)
{
    *config = (server_config){0};
    reader in = {.config = config, .failure = failure};
    if (!read_flags(&in, (command_line){arguments, count}) || !read_the_rest(&in)) {
        return false;
    }
    derive_defaults(&in);
    return check_together(&config->http, failure);
}

void config_print_help(FILE *out)
{
    fputs("Sightline answers collision and visibility queries for game servers, over HTTP.\n\n"
          "Usage:\n"
          "  sightline [FLAG]...          serve\n"
          "  sightline health [FLAG]...   exit with 0 if the daemon with these flags answers\n"
          "  sightline import FILE [--solid RULE]... [--level NAME]\n"
          "                               print a level file as a map\n"
          "  sightline --help | --version\n\n"
          "Flags, with their defaults. Each can be set in the environment too: --max-body is\n"
          "SIGHTLINE_MAX_BODY. A SIZE may end in K, M or G.\n",
          out);
    for (size_t i = 0; i < SETTING_TOTAL; i++) {
        const setting *row = &settings[i];
        char usage[LABEL_SIZE];
        snprintf(usage, sizeof usage, "--%s %s", row->name, row->placeholder);
        fprintf(out, "  %-27s%s", usage, row->help);
        if (row->fallback) {
            fprintf(out, " (%s)", row->fallback);
        }
        fputc('\n', out);
    }
}
