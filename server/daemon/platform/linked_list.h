/* A doubly linked list whose items hold their own links, since musl has no <sys/queue.h>. */
#ifndef DAEMON_PLATFORM_LINKED_LIST_H
#define DAEMON_PLATFORM_LINKED_LIST_H

#include <stddef.h>

typedef struct list_link {
    struct list_link *previous, *next;
    void *item;
} list_link;

/* A zeroed list is empty. */
typedef struct linked_list {
    list_link *first, *last;
    size_t length;
} linked_list;

/* `link` is a member of `item`. */
static inline void linked_list_append(linked_list *list, list_link *link, void *item)
{
    *link = (list_link){.previous = list->last, .item = item};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
    list->length++;
}

static inline void linked_list_remove(linked_list *list, list_link *link)
{
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    list->length--;
}

/* These two return an item, or NULL at the end. */
static inline void *linked_list_first(const linked_list *list)
{
    return list->first ? list->first->item : NULL;
}

static inline void *linked_list_next(const list_link *link)
{
    return link->next ? link->next->item : NULL;
}

#endif
