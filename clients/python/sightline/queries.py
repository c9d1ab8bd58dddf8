"""Another name for `schemas`. Version 0.1 kept the types of queries and replies here."""

from .schemas import *  # noqa: F401, F403
