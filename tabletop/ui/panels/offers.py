"""Menus and buttons for whatever a system offers outside the orders."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from tabletop.session.intents import Spot
from tabletop.systems.protocol.display import Offer
from tabletop.ui.common.widgets import button, caption, entry, tooltip
from tabletop.ui.models.view_model import PlayModel


def add_offers(
    menu: QMenu, model: PlayModel, offers: Iterable[Offer], spot: Spot | None = None
) -> None:
    menu.setToolTipsVisible(True)
    for offer in offers:
        if offer.offers:
            add_offers(menu.addMenu(caption(offer.label)), model, offer.offers, spot)
        else:
            action = entry(menu, offer.label, partial(model.take, offer, spot), offer.chosen)
            action.setEnabled(not offer.objection)
            action.setToolTip(tooltip(offer.objection))


def offer_button(model: PlayModel, offer: Offer) -> QPushButton:
    made = button(offer.label, partial(model.take, offer), offer.objection)
    made.setEnabled(not offer.objection)
    if offer.offers:
        made.setMenu(menu := QMenu(made))
        add_offers(menu, model, offer.offers)
    return made
