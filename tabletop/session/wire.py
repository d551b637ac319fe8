"""Views and intents as JSON, for a client in another process."""

import json
from dataclasses import replace
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from tabletop.board.knowledge import Viewer
from tabletop.errors import BadInput
from tabletop.plain import adapter
from tabletop.session.intents import Adopt, ChangeRules, Intent, Request
from tabletop.session.view import AnyView, SideView
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import SYSTEMS

REQUESTS: dict[str, Any] = {kind.__name__: kind for kind in get_args(Request)}


def _view_adapter(system: str) -> TypeAdapter[Any]:
    kind: Any = SideView
    return adapter(kind[SYSTEMS[system].rules.position, SYSTEMS[system].order])


def view_to_json(view: AnyView) -> str:
    return _view_adapter(view.system).dump_json(view).decode()


def view_from_json(text: str) -> AnyView:
    view: AnyView = _view_adapter(json.loads(text)["system"]).validate_json(text)
    return view


def intent_to_json(intent: Intent) -> str:
    kind = type(intent.request)
    request = adapter(kind).dump_python(intent.request, mode="json")
    sender = adapter(Viewer).dump_python(intent.sender)
    return json.dumps({"sender": sender, "moment": intent.moment, kind.__name__: request})


def intent_from_json(text: str, system: AnySystem) -> Intent:
    """Raises BadInput."""
    try:
        document = json.loads(text)
        sender, moment = document.pop("sender"), str(document.pop("moment"))
        ((name, values),) = document.items()
        request = adapter(REQUESTS[name]).validate_python(values)
        if isinstance(request, Adopt):
            orders = map(adapter(system.order).validate_python, request.orders)
            request = replace(request, orders=tuple(orders))
        elif isinstance(request, ChangeRules):
            request = replace(
                request, rules=adapter(system.rulebook).validate_python(request.rules)
            )
        return Intent(adapter(Viewer).validate_python(sender), moment, request)
    except (ValidationError, ValueError, KeyError, TypeError, AttributeError) as fault:
        raise BadInput(f"That is not an intent: {fault}") from None
