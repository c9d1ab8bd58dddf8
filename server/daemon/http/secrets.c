/* Reads the token and the TLS key pair from their files, and checks them. */
#include "http/secrets.h"

#include <ctype.h>
#include <errno.h>
#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 64 * 1024, LONGEST_TOKEN = 4096 };

/* Windows PowerShell saves even plain text as UTF-16. Anything beyond ASCII is refused later. */
static size_t narrow_utf16(char *text, size_t length, bool little_endian)
{
    size_t kept = 0;
    for (size_t i = 2; i + 1 < length; i += 2) {
        char low = text[little_endian ? i : i + 1];
        char high = text[little_endian ? i + 1 : i];
        text[kept++] = (char)(high ? '\x7f' : low);
    }
    return kept;
}

/* Drops a byte-order mark and the space around the text, and ends it with a NUL. */
static size_t tidy(char *text, size_t length)
{
    size_t start = 0;
    if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0)) {
        length = narrow_utf16(text, length, text[0] == '\xff');
    } else if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        start = 3;
    }
    while (start < length && isspace((unsigned char)text[start])) {
        start++;
    }
    while (length > start && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    memmove(text, text + start, length - start);
    text[length - start] = '\0';
    return length - start;
}

static bool read_text(const char *flag, const char *path, char **text, error_info *failure)
{
    *text = calloc(LARGEST_FILE + 1, 1);
    if (!*text) {
        return error_out_of_memory(failure);
    }
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(*text, 1, LARGEST_FILE + 1, file) : 0;
    int error = !file || ferror(file) ? errno : length > LARGEST_FILE ? EFBIG : 0;
    if (file) {
        fclose(file);
    }
    if (error) {
        return error_set(failure, ERROR_INVALID, "cannot read %s %s: %s", flag, path,
                         strerror(error));
    }
    length = tidy(*text, length);
    if (length == 0 || length != strlen(*text)) {
        return error_set(failure, ERROR_INVALID, "%s %s is %s", flag, path,
                         length == 0 ? "empty" : "not text");
    }
    return true;
}

static bool load_token(http_secrets *secrets, const char *path, error_info *failure)
{
    if (!read_text("--token-file", path, &secrets->token, failure)) {
        return false;
    }
    size_t length = 0;
    while (isprint((unsigned char)secrets->token[length])) {
        length++;
    }
    if (secrets->token[length] || length > LONGEST_TOKEN) {
        return error_set(failure, ERROR_INVALID,
                         "--token-file %s must hold one line of at most %d ASCII characters, "
                         "such as the output of `openssl rand -hex 32`",
                         path, LONGEST_TOKEN);
    }
    return true;
}

/* libmicrohttpd would only say that it could not start. */
static bool check_key_pair(const http_secrets *secrets, error_info *failure)
{
    gnutls_certificate_credentials_t credentials = NULL;
    if (gnutls_certificate_allocate_credentials(&credentials) != 0) {
        return error_out_of_memory(failure);
    }
    gnutls_datum_t chain = {(unsigned char *)secrets->certificate,
                            (unsigned)strlen(secrets->certificate)};
    gnutls_datum_t key = {(unsigned char *)secrets->key, (unsigned)strlen(secrets->key)};
    int status =
        gnutls_certificate_set_x509_key_mem(credentials, &chain, &key, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(credentials);
    return status >= 0 || error_set(failure, ERROR_INVALID,
                                    "--tls-cert and --tls-key must be a PEM certificate and its "
                                    "key, without a password: %s",
                                    gnutls_strerror(status));
}

static bool load_key_pair(http_secrets *secrets, const http_settings *settings, error_info *failure)
{
    if (MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES) {
        return error_set(failure, ERROR_INVALID, "this libmicrohttpd was built without TLS");
    }
    return read_text("--tls-cert", settings->tls_certificate_file, &secrets->certificate,
                     failure) &&
           read_text("--tls-key", settings->tls_key_file, &secrets->key, failure) &&
           check_key_pair(secrets, failure);
}

bool secrets_load(http_secrets *secrets, const http_settings *settings, error_info *failure)
{
    return (!settings->token_file || load_token(secrets, settings->token_file, failure)) &&
           (!settings->tls_key_file || load_key_pair(secrets, settings, failure));
}

void secrets_free(http_secrets *secrets)
{
    free(secrets->token);
    free(secrets->certificate);
    free(secrets->key);
    *secrets = (http_secrets){0};
}
