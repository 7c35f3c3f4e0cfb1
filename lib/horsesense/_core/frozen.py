"""Values that stay as they were made."""

from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class FrozenDict(dict[_Key, _Value]):
    """A dictionary that refuses changes. Unlike a mapping proxy, JSON and pickle take it."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this dictionary is read-only; dict(...) makes a copy that you can change")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy is its owner's to change


def settle(instance: object, **fields: object) -> None:
    """Store the checked values of a frozen dataclass."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)


def lock(instance: object, *names: str) -> None:
    """Make these arrays of a frozen dataclass read-only, and leave its maker's as they are."""
    for name in names:
        settle(instance, **{name: _read_only(getattr(instance, name))})


def _read_only(array: "NDArray[Any]") -> "NDArray[Any]":
    view = array.view()
    view.flags.writeable = False
    return view


class Widened:
    """A dataclass's field for a read-only array of integers, which stays small until it is read.

    Whoever reads it gets 64-bit integers, since arithmetic on small or unsigned ones wraps round.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, array: "NDArray[Any]") -> None:
        vars(instance)[self._name] = _read_only(array)

    def __get__(self, instance: object, owner: type | None = None) -> "NDArray[np.int64]":
        if instance is None:
            raise AttributeError(self._name)  # which tells the dataclass that there is no default
        array = stored(instance, self._name)
        if array.dtype != "int64":
            self.__set__(instance, array.astype("int64"))
        return stored(instance, self._name)


def stored(instance: object, name: str) -> "NDArray[Any]":
    """A `Widened` field as it is kept, which costs no memory but is not safe for arithmetic."""
    array: NDArray[Any] = vars(instance)[name]
    return array
