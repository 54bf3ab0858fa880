"""Turning the failure that a wrong argument causes into an error that names the argument."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from spikerate.common.errors import SpikerateError

Given = ParamSpec("Given")
Answer = TypeVar("Answer")
Class = TypeVar("Class", bound=type)


def explained(function: Callable[Given, Answer]) -> Callable[Given, Answer]:
    """Types are looked at only after a failure, so whatever works is never refused."""

    @wraps(function)
    def call(*args: Given.args, **kwargs: Given.kwargs) -> Answer:
        try:
            return function(*args, **kwargs)
        except (TypeError, AttributeError, ValueError, LookupError) as error:
            if fault := _fault(inspect.signature(function), args, kwargs):
                raise SpikerateError(f"{function.__name__}: {fault}") from error
            raise

    return call


def explaining(cls: Class) -> Class:
    """The same for every public method."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_") and inspect.isfunction(inspect.getattr_static(cls, name)):
            setattr(cls, name, explained(method))
    return cls


def _fault(signature: inspect.Signature, args: Any, kwargs: Mapping[str, Any]) -> str | None:
    from typeguard import CollectionCheckStrategy, ForwardRefPolicy, TypeCheckError, check_type

    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        names = [name for name in signature.parameters if name not in ("self", "cls")]
        return f"{error}. It takes {', '.join(names) or 'no arguments'}."
    for name, value in given.items():
        wanted = signature.parameters[name].annotation
        try:
            check_type(
                value,
                Any if wanted is signature.empty else wanted,
                forward_ref_policy=ForwardRefPolicy.IGNORE,
                collection_check_strategy=CollectionCheckStrategy.ALL_ITEMS,
            )
        except TypeCheckError:
            plainly = inspect.formatannotation(wanted).replace("collections.abc.", "")
            return f"{name} cannot be {value!r:.60}. Give it as {plainly}."
    return None
