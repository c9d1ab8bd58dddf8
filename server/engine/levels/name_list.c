/* Formats the lists of names that messages show. */
#include "levels/name_list.h"

#include <stdio.h>

#include "levels/reader.h"

void name_list_add(name_list *names, const char *name)
{
    if (names->full || !*name) {
        return;
    }
    char quoted[sizeof(excerpt) + 2] = "\"";
    stpcpy(stpcpy(quoted + 1, excerpt_of(name).text), "\"");
    if (strstr(names->text, quoted)) {
        return;
    }
    names->count++;
    names->full = names->length + strlen(quoted) + sizeof ", , ..." > sizeof names->text;
    char *end = stpcpy(names->text + names->length, names->length > 0 ? ", " : "");
    names->length = (size_t)(stpcpy(end, names->full ? "..." : quoted) - names->text);
}

void name_list_add_value(name_list *names, uint32_t value, const char *name)
{
    char text[2 * sizeof(excerpt)];
    (void)snprintf(text, sizeof text, "%u%s%s", value, name && *name ? ": " : "",
                   excerpt_of(name ? name : "").text);
    name_list_add(names, text);
}

const char *name_list_text(const name_list *names)
{
    return names->length > 0 ? names->text : "none";
}
