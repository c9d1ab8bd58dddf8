/* Formats the lists of names that messages show. */
#include "levels/name_list.h"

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
    names->full = names->length + strlen(quoted) + sizeof ", , ..." > sizeof names->text;
    char *end = stpcpy(names->text + names->length, names->length > 0 ? ", " : "");
    names->length = (size_t)(stpcpy(end, names->full ? "..." : quoted) - names->text);
}

const char *name_list_text(const name_list *names)
{
    return names->length > 0 ? names->text : "none";
}
