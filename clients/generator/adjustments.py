"""Says where a client's type differs from the OpenAPI schema, and why.

Each entry is laid over the schema of its name, or adds a schema. Besides JSON Schema's own keys:

    x-name        the type's name in the clients
    x-inline      whether the type is spelled out at each use; lists and scalars are by default
    x-omit        fields to leave out
    x-root        "request" or "reply": declare the type even if no query uses it
    x-type        the type, written by hand
    x-reply-type  the same, where a reply uses it

A schema with no entry keeps its own name and fields, so a new one rarely needs an entry.
"""

from typing import Any

Adjustments = dict[str, dict[str, Any]]

_SET_NAMES = ("sight", "relevant", "sensors")

BOTH: Adjustments = {
    # These had names in the clients before they were generated.
    "Pair": {"x-name": "Point", "x-inline": False},
    "Party": {"x-name": "Subject"},
    "EntityObject": {"x-name": "Entity"},
    "ShapeFields": {"x-name": "Geometry"},
    "Member": {"x-name": "WorldEntity"},
    "MemberFields": {"x-name": "WorldEntityFields"},
    "MemberChange": {"x-name": "EntityChange"},
    "Place": {"x-name": "Placement"},
    "HomeReply": {"x-name": "Flight"},
    "MoveReply": {"x-name": "Movement"},
    "ViewReply": {"x-name": "View"},
    "FogReply": {"x-name": "Fog"},
    "MapReceipt": {"x-name": "StoredMap", "x-root": "reply"},
    # These keep their released meaning, although the daemon takes or gives a little more.
    "WorldSummary": {"required": [], "x-root": "reply"},
    "MirrorRequest": {"properties": {"normal": {"$ref": "Vector"}}},
    "Mirrored": {"x-omit": ["at"]},
    "WallChange": {"x-omit": ["teleport"]},
    # A slide's result may be passed wherever a Movement is expected.
    "Slid": {"allOf": [{"$ref": "MoveReply"}]},
    # These unions are clearer when spelled out.
    "Entity": {"x-inline": True},
    "Body": {"x-inline": True},
    "BareShape": {"x-inline": True},
    # A World adds the epoch and the tick's number itself.
    "Scene": {"x-name": "SceneFields", "x-omit": ["epoch", "tick"]},
    "World": {"x-name": "WorldSetup", "x-omit": ["epoch"], "x-root": "request"},
    "Tick": {"x-omit": ["epoch", "tick"], "x-root": "request"},
    "TickReply": {"x-root": "reply"},
    "PackedRows": {"x-root": "reply"},
    # A game may fill in a map's fields one at a time. The place for `merge` is the grid.
    "Map": {"x-name": "MapDocument", "anyOf": [], "x-omit": ["merge"]},
    "MapSource": {
        "description": "Walls, a grid, or the content of a level file.",
        "anyOf": [{"$ref": "Map"}, {"type": "string"}, {"$ref": "Bytes"}],
        "x-root": "request",
    },
    "Vector": {"description": "[x, y] or {x, y}. Three components need the client's `plane`."},
    # The clients' codecs turn the references in a packed body into arrays, and back.
    "PackedColumn": {"x-inline": True, "x-type": "Column"},
}

TYPESCRIPT: Adjustments = {
    "Bytes": {"x-inline": True, "x-type": "Uint8Array"},
    "NamedVector": {"x-inline": True, "x-type": "{ x: number; y: number; z?: number }"},
    "Column": {
        "description": "A flat list of numbers. A typed array is packed without conversion.",
        "x-type": "readonly number[] | Float64Array | Float32Array | Uint32Array | Int32Array"
                  " | Uint16Array | Uint8Array",
    },
    "PackedColumn": {"x-reply-type": "Float64Array"},
    "ShapeObject": {"x-name": "TypedShape"},
    "MapWalls": {"x-root": "reply"},
    # generics.ts adds the fields whose types depend on the call.
    "Tick": {"x-name": "TickFields", "x-omit": ["queries"]},
    "TickReply": {
        "x-name": "TickReplyFields",
        "x-omit": [*_SET_NAMES, "results"],
        "properties": {"reset": {"const": True, "description": "Only on the world's first tick."}},
    },
}

PYTHON: Adjustments = {
    "Bytes": {"x-inline": True, "x-type": "bytes"},
    "NamedVector": {"x-inline": True, "x-type": 'Mapping[Literal["x", "y", "z"], float]'},
    "Column": {"x-inline": True, "x-type": "Column", "x-reply-type": "Sequence[float]"},
    "PackedColumn": {"x-reply-type": '"array[float]"'},
    "TickQuery": {"x-name": "Query"},
    # One TypedDict holds the fields of every type of shape.
    "ShapeObject": {"x-inline": True, "$ref": "ShapeFields"},
    "WallObject": {"x-inline": True, "$ref": "WallFields"},
    # A TypedDict with a narrower field is not a subtype. These must be usable as the wider types.
    "FlownMissile": {"x-inline": True, "$ref": "Missile"},
    "CastRequest": {"x-omit": ["all"]},
    "WallChange": {"required": [], "properties": {"unset": {"x-type": "Sequence[str]"}}},
    "MemberChange": {"properties": {"unset": {"x-type": "Sequence[str]"}}},
    "Traits": {
        "description": "An entity's fields, apart from its id, its position and its sets.",
        "type": "object",
        "allOf": [{"$ref": "EntityFields"}],
        "x-omit": ["id", "position"],
        "x-root": "request",
    },
    "TickReply": {
        "properties": {
            **{name: {"$ref": "Rows"} for name in _SET_NAMES},
            "reset": {"type": "boolean", "description": "Only on the world's first tick."},
            "results": {"x-type": 'list[Union["Result", SightlineError]]'},
        },
    },
    "PackedTickReply": {
        "type": "object",
        "allOf": [{"$ref": "TickReply"}],
        "properties": {name: {"$ref": "PackedRows"} for name in _SET_NAMES},
        "x-root": "reply",
    },
}
