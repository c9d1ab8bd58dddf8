/* Matches the names in a folder against a regular expression that captures two numbers. */
#include "storage/file_pattern.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PATTERN_LENGTH = 256, CAPTURE_COUNT = 2 };

/* Tiled's expressions are Perl's. In a file name's pattern, POSIX lacks only \d. */
static void translate(const char *pattern, char *out)
{
    bool in_brackets = false;
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '\\' && at[1] == 'd') {
            out = stpcpy(out, in_brackets ? "0-9" : "[0-9]");
            at++;
        } else if (at[0] == '\\' && at[1]) {
            out = mempcpy(out, at++, 2);
        } else {
            in_brackets = in_brackets ? *at != ']' : *at == '[';
            *out++ = *at;
        }
    }
    *out = '\0';
}

static double captured_number(const char *name, regmatch_t capture)
{
    char digits[NAME_MAX + 1] = "";
    if (capture.rm_so >= 0) {
        memcpy(digits, name + capture.rm_so, (size_t)(capture.rm_eo - capture.rm_so));
    }
    return (double)strtoll(digits, NULL, 10);
}

static const char *visit_folder(const char *holder, const regex_t *expression,
                                level_match_visitor *visit, void *state)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", holder);
    struct dirent **files = NULL;
    int count = scandir(dirname(path), &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        regmatch_t captures[1 + CAPTURE_COUNT];
        if (name[0] != '.' && regexec(expression, name, 1 + CAPTURE_COUNT, captures, 0) == 0) {
            visit(state, name,
                  (sl_vec){captured_number(name, captures[1]), captured_number(name, captures[2])});
        }
        free(files[i]);
    }
    free((void *)files);
    return count < 0 ? "the folder cannot be listed" : NULL;
}

const char *file_pattern_match(const char *holder, const char *pattern, level_match_visitor *visit,
                               void *state)
{
    if (strlen(pattern) > MAX_PATTERN_LENGTH) {
        return "it is longer than 256 bytes";
    }
    char translated[sizeof "[0-9]" * MAX_PATTERN_LENGTH];
    translate(pattern, translated);
    regex_t expression;
    if (regcomp(&expression, translated, REG_EXTENDED) != 0) {
        return "it is not a POSIX extended regular expression, with or without \\d";
    }
    const char *fault = expression.re_nsub == CAPTURE_COUNT
                            ? visit_folder(holder, &expression, visit, state)
                            : "it must capture two numbers, for x and y";
    regfree(&expression);
    return fault;
}
