/* Looks up the members and items of JSON values, and names and locates a value for errors. */
#include "json/value.h"

#include <string.h>

#include "base/spelling.h"

const value *value_member(const value *object, const char *name)
{
    const value *member = object->kind == VALUE_OBJECT ? object->first : NULL;
    for (; member; member = member->next) {
        const char *key = member->key->text;
        bool may_match = (key[0] | ' ') == name[0] || key[0] == '_'; /* the usual, quick no */
        if (may_match && member->kind != VALUE_NULL && spelling_matches(key, strlen(key), name)) {
            break;
        }
    }
    return member;
}

const value *value_item(const value *list, size_t index)
{
    const value *item = list->kind == VALUE_LIST ? list->first : NULL;
    for (; item && index > 0; index--) {
        item = item->next;
    }
    return item;
}

const char *value_name(const value *root, const value *subject)
{
    if (subject->key) {
        return subject->key->text;
    }
    return subject == root ? "the request" : "an item";
}

const char *value_kind_name(const value *subject)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null",     [VALUE_FLAG] = "a boolean", [VALUE_NUMBER] = "a number",
        [VALUE_TEXT] = "a string", [VALUE_LIST] = "a list",    [VALUE_OBJECT] = "an object",
    };
    return names[subject->kind];
}

bool value_locate(const value *root, const value *subject, error_info *failure)
{
    if (root == subject) {
        return true;
    }
    if (root->kind != VALUE_LIST && root->kind != VALUE_OBJECT) {
        return false;
    }
    size_t index = 0;
    for (const value *child = root->first; child; child = child->next, index++) {
        if (value_locate(child, subject, failure)) {
            if (child->key) {
                error_prepend_key(failure, child->key->text);
            } else {
                error_prepend_index(failure, index);
            }
            return true;
        }
    }
    return false;
}
