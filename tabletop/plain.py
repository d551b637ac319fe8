"""Dataclasses as plain JSON and back, by pydantic."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar, get_args

# PySide's import hook breaks pydantic's lazy imports, so those are finished here.
import pydantic.fields  # noqa: F401
from pydantic import TypeAdapter
from pydantic_core import core_schema

K = TypeVar("K")
V = TypeVar("V")


_adapters: dict[Any, TypeAdapter[Any]] = {}


def adapter(kind: Any) -> TypeAdapter[Any]:
    """The reader and writer of a type. Each is slow to make, so it is kept."""
    if kind not in _adapters:
        _adapters[kind] = TypeAdapter(kind)
    return _adapters[kind]


class _AsPairs:
    """Has pydantic write a mapping as a list of key and value, and read it back."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        key, value = get_args(source)
        pairs = handler.generate_schema(list[tuple[key, value]])  # type: ignore[valid-type]
        writing = core_schema.plain_serializer_function_ser_schema(
            lambda mapping: list(mapping.items()), return_schema=pairs
        )
        return core_schema.no_info_after_validator_function(dict, pairs, serialization=writing)


Pairs = Annotated[Mapping[K, V], _AsPairs()]
"""A mapping whose keys are tuples, which the keys of JSON cannot be."""
