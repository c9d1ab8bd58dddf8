/* Builds the list of objects that a read produces. */
#ifndef ENGINE_LEVELS_OBJECTS_H
#define ENGINE_LEVELS_OBJECTS_H

#include "levels/editor_shape.h"
#include "levels/json_value.h"

/* An object as a reader finds it. The texts are borrowed for the call, and may be NULL. */
typedef struct object_draft {
    sl_id id;
    const char *name, *class_name;
    const char *layer, *level; /* these two must last as long as the result */
    sl_vec position;
    double angle;
    editor_shape drawn;
    transform placement;
    size_t first_wall; /* the object became the walls from this one on */
} object_draft;

/* Starts an object's properties. The caller writes their members into the buffer. */
buffer *objects_start_properties(level_reader *reader);

/* Fails the read if a property's lists and objects are nested this deep. */
bool objects_check_depth(level_reader *reader, size_t depth);

/* Writes a property's value as the file has it. A NULL value is written as null. */
void objects_put_json(level_reader *reader, const level_value *json, size_t depth);

/* Adds an object, with the properties written since objects_start_properties. */
bool objects_add(level_reader *reader, const object_draft *draft);

/* Makes each object name its walls by their ids, once those are final. */
void objects_name_walls(level_reader *reader);

#endif
