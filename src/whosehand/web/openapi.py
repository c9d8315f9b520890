"""The OpenAPI description, made from the same types that check each request."""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from whosehand import __version__


class Operation(NamedTuple):
    """A route under /api, with the types of its query, its body and its answer."""

    method: str
    path: str
    endpoint: Callable[[Request], Awaitable[Response]]
    query: Any = None
    body: Any = None
    gives: Any = dict
    status: int = 200


class Failure(msgspec.Struct):
    """The cause, and the remedy. `on_page` has them in the pages' words, where those differ."""

    error: str
    on_page: str | None = None


def described(operations: Sequence[Operation]) -> dict[str, Any]:
    components: dict[str, Any] = {}

    def schema(kind: Any) -> dict[str, Any]:
        (own,), used = msgspec.json.schema_components(
            [kind], ref_template="#/components/schemas/{name}"
        )
        components.update(used)
        return own

    def content(kind: Any) -> dict[str, Any]:
        if kind is bytes:
            return {"content": {"application/octet-stream": {}}}
        return {"content": {"application/json": {"schema": schema(kind)}}} if kind else {}

    paths = defaultdict[str, dict[str, Any]](dict)
    for each in operations:
        parameters = [
            {"name": name, "in": "path", "required": True, "schema": schema(str)}
            for name in re.findall(r"{(\w+)}", each.path)
        ] + [
            {"name": f.name, "in": "query", "required": f.required, "schema": schema(f.type)}
            for f in (msgspec.structs.fields(each.query) if each.query else ())
        ]
        paths[f"/api{each.path}"][each.method.lower()] = {
            "operationId": each.endpoint.__name__,
            "summary": each.endpoint.__doc__,
            "parameters": parameters,
            **({"requestBody": content(each.body)} if each.body else {}),
            "responses": {
                str(each.status): {"description": "Accepted", **content(each.gives)},
                "default": {"description": "Refused", **content(Failure)},
            },
        }
    token = {"token": {"type": "http", "scheme": "bearer"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "whosehand", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": token},
    }
