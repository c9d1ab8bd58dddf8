/* Keeps the entities of an LDtk layer as objects, and makes walls of the solid ones. */
#ifndef ENGINE_LEVELS_LDTK_ENTITY_H
#define ENGINE_LEVELS_LDTK_ENTITY_H

#include "levels/ldtk/placed_layer.h"

/* The state is a placed_layer. */
item_visitor ldtk_add_entity;

#endif
