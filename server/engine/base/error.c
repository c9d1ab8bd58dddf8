#include "base/error.h"

static const struct {
    const char *name;
    unsigned status;
} errors[ERROR_CODE_COUNT] = {
    [ERROR_NONE] = {"none", 200},           [ERROR_SYNTAX] = {"syntax", 400},
    [ERROR_INVALID] = {"invalid", 400},     [ERROR_UNAUTHORIZED] = {"unauthorized", 401},
    [ERROR_FORBIDDEN] = {"forbidden", 403}, [ERROR_NOT_FOUND] = {"not_found", 404},
    [ERROR_METHOD] = {"method", 405},       [ERROR_CONFLICT] = {"conflict", 409},
    [ERROR_TOO_LARGE] = {"too_large", 413}, [ERROR_TOO_EXPENSIVE] = {"too_expensive", 422},
    [ERROR_STORAGE] = {"storage", 500},     [ERROR_BUSY] = {"busy", 503},
};

const char *error_name(error_code code)
{
    return errors[code].name;
}

unsigned error_status(error_code code)
{
    return errors[code].status;
}
