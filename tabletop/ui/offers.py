"""Menus and buttons for whatever a system offers outside the orders."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from tabletop.systems.protocol.display import Offer
from tabletop.ui.session import Session
from tabletop.ui.widgets import button, caption, entry, tooltip


def add_offers(menu: QMenu, session: Session, offers: Iterable[Offer]) -> None:
    menu.setToolTipsVisible(True)
    for offer in offers:
        if offer.offers:
            add_offers(menu.addMenu(caption(offer.label)), session, offer.offers)
        else:
            action = entry(menu, offer.label, partial(_take, session, offer), offer.chosen)
            action.setEnabled(not offer.objection)
            action.setToolTip(tooltip(offer.objection))


def offer_button(session: Session, offer: Offer) -> QPushButton:
    made = button(offer.label, partial(_take, session, offer), offer.objection)
    made.setEnabled(not offer.objection)
    if offer.offers:
        made.setMenu(menu := QMenu(made))
        add_offers(menu, session, offer.offers)
    return made


def _take(session: Session, offer: Offer) -> None:
    if offer.form:
        session.show_form(offer.form())
    elif offer.command:
        session.do(offer.command)
