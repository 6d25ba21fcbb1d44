"""Reading another program's JSON into typed objects."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from solver.game.errors import MalformedInputError, quoted

Model = TypeVar("Model", bound=BaseModel)


def checked(model: type[Model], value: object) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
        name = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "hand")
        problem = "is missing" if fault["type"] == "missing" else "cannot be read"
        raise MalformedInputError("invalid_field", f"The hand is damaged: {quoted(name)} {problem}.") from error
