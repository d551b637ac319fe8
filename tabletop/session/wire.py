"""Views and intents as JSON, for a client in another process."""

import json
from dataclasses import replace
from typing import Any, cast, get_args

from pydantic import TypeAdapter, ValidationError

from tabletop.board.knowledge import Viewer
from tabletop.errors import BadInput
from tabletop.plain import adapter
from tabletop.session.intents import Adopt, ChangeRules, Enlist, Intent, KeepPlan, Request
from tabletop.session.view import AnyView, SideView
from tabletop.systems.protocol.system import AnySystem
from tabletop.systems.registry import SYSTEMS

REQUESTS: dict[str, Any] = {kind.__name__: kind for kind in get_args(Request)}
FIGURES = "figures", "last_seen"


def _view_adapters(name: str) -> tuple[TypeAdapter[Any], TypeAdapter[Any]]:
    """For a view, and for its figures, whose type pydantic cannot tell from the position's."""
    rules, view, figures = SYSTEMS[name].rules, cast(Any, SideView), cast(Any, dict)
    return adapter(view[rules.position, rules.order]), adapter(figures[str, rules.figure])


def view_to_json(view: AnyView) -> str:
    whole, figures = _view_adapters(view.system)
    document = whole.dump_python(view, mode="json", exclude={"position": set(FIGURES)})
    for key in FIGURES:
        document["position"][key] = figures.dump_python(getattr(view.position, key), mode="json")
    return json.dumps(document)


def view_from_json(text: str) -> AnyView:
    document = json.loads(text)
    whole, figures = _view_adapters(document["system"])
    read = {key: figures.validate_python(document["position"][key]) for key in FIGURES}
    document["position"] |= {key: {} for key in FIGURES}
    view: AnyView = whole.validate_python(document)
    return replace(view, position=replace(view.position, **read))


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
        elif isinstance(request, KeepPlan):
            orders = map(adapter(system.order).validate_python, request.plan.orders)
            request = KeepPlan(replace(request.plan, orders=tuple(orders)))
        elif isinstance(request, Enlist):
            request = Enlist(adapter(system.sheet).validate_python(request.sheet))
        elif isinstance(request, ChangeRules):
            request = replace(
                request, rules=adapter(system.rulebook).validate_python(request.rules)
            )
        return Intent(adapter(Viewer).validate_python(sender), moment, request)
    except (ValidationError, ValueError, KeyError, TypeError, AttributeError) as fault:
        raise BadInput(f"That is not an intent: {fault}") from None
