"""Another name for `schemas`. Version 0.1 kept the types of shapes, entities and maps here."""

from .schemas import *  # noqa: F401, F403
