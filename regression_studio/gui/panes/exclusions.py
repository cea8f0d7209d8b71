"""What is excluded from the fit, each with a button that brings its rows back."""

from functools import partial

from regression_studio.gui.session.document import Document
from regression_studio.gui.widgets.offers import Offer, OfferButtons
from regression_studio.text.phrases import counted, shorten

_MOST_LISTED = 4


class Exclusions(OfferButtons):
    def __init__(self, document: Document) -> None:
        super().__init__(stacked=True)
        self._document = document
        self.setObjectName("exclusions")
        document.study_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        settings = self._document.study.settings
        include = partial(self._document.change, "Include rows")
        offers: list[Offer] = []
        if settings.excluded:
            text = f"✕ {counted(len(settings.excluded), 'row')} excluded"
            offers.append((text, partial(include, excluded=())))
        conditions = settings.excluded_where
        for condition in conditions[-_MOST_LISTED:]:
            others = tuple(each for each in conditions if each != condition)
            text = f"✕ Excluded: {shorten(condition, 28)}"
            offers.append((text, partial(include, excluded_where=others)))
        if earlier := len(conditions[:-_MOST_LISTED]):
            text = f"✕ {counted(earlier, 'earlier condition')}"
            offers.append((text, partial(include, excluded_where=conditions[earlier:])))
        self.offer(offers)
        self.setVisible(bool(offers))
