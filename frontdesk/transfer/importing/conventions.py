"""What only the whole file can tell: the order of its dates, its ratings' scale, its locations."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from statistics import fmean

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion
from frontdesk.transfer.importing.columns import Columns
from frontdesk.transfer.importing.dates import ORDERS, read_date
from frontdesk.transfer.importing.fields import rank
from frontdesk.transfer.importing.ratings import STARS, Scale, read_rating, scale_in, scale_of
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Cells, Row
from frontdesk.transfer.importing.vocabulary import pattern, plain, squeezed
from frontdesk.transfer.interface import Choice, DateOrder, ImportOptions

ReadOpinions = Callable[[Sequence[str]], list[Opinion]]

_MOST_LOCATIONS, _MOST_PLACES = 30, 600
"""The unknown places that are asked about one by one, and those that are noted at all."""
_ENOUGH_RATINGS = 20
_REVIEWS_COMPARED, _ENOUGH_REVIEWS, _FEWEST_REVIEWS = 60, 10, 4


class Locations:
    def __init__(self, business: Business) -> None:
        self.new: dict[str, str] = {}
        """The names of those to add, by id."""
        self._ids = {place.id for place in business.locations}
        self._business = plain(business.name)
        self._added: dict[str, str] = {}
        self._spellings: list[tuple[Callable[[str], str], dict[str, set[str]]]] = []
        for spelling in (str.casefold, squeezed, self._bare):
            ids: dict[str, set[str]] = {}
            for place in business.locations:
                for word in filter(None, map(spelling, (place.name, *place.names.values(), place.id))):
                    ids.setdefault(word, set()).add(place.id)
            self._spellings.append((spelling, ids))

    def find(self, text: str) -> str | None:
        """By the closest spelling that fits any. None if that fits several."""
        if text in self._ids:
            return text
        fitting = self.fitting(text)
        return min(fitting) if len(fitting) == 1 else self._added.get(squeezed(text) or text)

    def fitting(self, text: str) -> set[str]:
        return next((found for spelling, ids in self._spellings if (found := ids.get(spelling(text)))), set())

    def add(self, name: str, *, is_id: bool) -> None:
        if self.find(name) is None:
            identifier = name if is_id else new_id(name, self._ids)
            self._ids.add(identifier)
            self._added[squeezed(name) or name], self.new[identifier] = identifier, name

    def _bare(self, name: str) -> str:
        """`Juniper Café (Riverside shop)` is `riverside`."""
        return pattern("place_kinds").sub("", plain(name).replace(self._business, "")).replace(" ", "")


def new_id(name: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^\w-]", "-", plain(name))[:58] or "new"
    return next(
        each for each in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if each not in taken
    )


@dataclass(frozen=True)
class Conventions:
    order: DateOrder
    zone: tzinfo
    scale: Scale
    locations: Locations


class Census:
    """Goes through every row once, to find the conventions."""

    def __init__(
        self, rows: Iterable[Row], cells: Cells, columns: Columns, business: Business, remarks: Remarks
    ) -> None:
        self._cells, self._columns, self._business, self._remarks = cells, columns, business, remarks
        self._orders: Counter[DateOrder] = Counter()
        self._years: dict[DateOrder, set[int]] = {order: set() for order in ORDERS}
        self._doubtful: tuple[Place, str] | None = None
        self._numbers: Counter[float] = Counter()
        self._above_five: list[Place] = []
        self._reviews: list[tuple[str, float]] = []
        self._places: dict[str, Place] = {}
        for row in rows:
            self._see(row)

    def conventions(self, options: ImportOptions, read_opinions: ReadOpinions, *, adds: bool) -> Conventions:
        """Each question that the options leave open is a problem."""
        dated = self._columns.header_of("created_at") if "created_at" in self._cells.fields else ""
        is_utc = plain(dated).rpartition(" ")[2] in ("utc", "gmt")
        return Conventions(
            options.dates or self._order(),
            UTC if is_utc else self._business.timezone,
            scale_of(options.scale) if options.scale else self._scale(read_opinions),
            self._locations(adds),
        )

    def _see(self, row: Row) -> None:
        text = self._cells.text
        if written := text(row, "created_at"):
            readings = read_date(written[:80]).readings
            if len(readings) < len(ORDERS) or len(set(readings.values())) > 1:
                self._orders.update(readings.keys())
                for order, moment in readings.items():
                    self._years[order].add(moment.year)
                if (
                    not self._doubtful
                    and len(set(readings.values())) > 1
                    and (len(readings) < 3 or readings["day-first"] != readings["month-first"])
                ):
                    self._doubtful = row.place, written
        if (rating := read_rating(text(row, "rating")[:80])) and rating.scale is None:
            self._numbers[round(rating.number)] += 1
            if rating.number > STARS.best and len(self._above_five) < 5:
                self._above_five.append(row.place)
            if len(self._reviews) < _REVIEWS_COMPARED and (words := text(row, "feedback")):
                self._reviews.append((words[:150], rating.number))
        if (place := text(row, "location")) and len(self._places) < _MOST_PLACES:
            self._places.setdefault(place, row.place)

    def _order(self) -> DateOrder:
        likely = [each for each in ORDERS if self._orders[each] == max(self._orders.values(), default=0)]
        # 26/03/04 is year first only where that keeps the file within fewer years.
        if (
            len(likely) > 1
            and likely[-1] == "year-first"
            and len(self._years["year-first"]) >= len(self._years[likely[0]])
        ):
            likely.pop()
        if len(likely) > 1 and self._doubtful:
            place, written = self._doubtful
            readings = read_date(written).readings
            days = {
                each: self._remarks.label("day").format(readings[each]) for each in likely if each in readings
            }
            choices = [Choice(option="dates", value=order, label=day) for order, day in days.items()]
            self._remarks.problem(Unreadable("which_date_order", place, choices, value=written))
        elif self._doubtful:
            self._remarks.note(likely[0].replace("-", "_"), value=self._doubtful[1])
        return likely[0]

    def _scale(self, read_opinions: ReadOpinions) -> Scale:
        if not self._numbers or self._cells.style.is_export:
            return STARS
        header, count = self._columns.header_of("rating"), self._numbers.total()
        low, high = int(min(self._numbers)), int(max(self._numbers))
        if declared := scale_in(header):
            return declared
        above = sum(times for number, times in self._numbers.items() if number > 5)
        is_stars = pattern("stars").search(plain(header).replace("分", ""))
        code, scales = "", []
        # A few stray figures among stars are bad rows, and not another scale.
        distinct = sum(number > 5 for number in self._numbers)
        if above >= max(2, count / 3) and (distinct > 1 or count >= 10):
            code, scales = "above_five", [Scale(1, 7), Scale(1, 10), Scale(0, 10), Scale(0, 100)]
        elif high <= 3 and count >= _ENOUGH_RATINGS and not is_stars and rank(header, "rating") is None:
            code, scales = "which_scale", [STARS, Scale(5, 1), Scale(1, 3), Scale(3, 1)]
        elif not is_stars and self._is_upside_down(read_opinions):
            code, scales = "upside_down", [Scale(5, 1), Scale(3, 1), STARS]
        if code:
            choices = [
                Choice(option="scale", value=str(each), label=self._remarks.label("scale").format(*each))
                for each in scales
                if code == "upside_down" or (each.holds(low) and each.holds(high))
            ]
            lines = ", ".join(str(each.line) for each in self._above_five)
            first = self._above_five[0] if code == "above_five" else None
            self._remarks.problem(
                Unreadable(code, first, choices, header=header, low=low, high=high, lines=lines)
            )
        return STARS

    def _is_upside_down(self, read_opinions: ReadOpinions) -> bool:
        """Whether praise nearly always comes with a low figure, and blame with a higher one."""
        reviews = dict(self._reviews)
        if len(reviews) < _FEWEST_REVIEWS or len(self._numbers) < 2:
            return False
        judged = list(zip(reviews.values(), read_opinions(list(reviews)), strict=True))
        praise, blame = (
            [number for number, opinion in judged if opinion.sentiment == side]
            for side in ("positive", "negative")
        )
        if len(reviews) < _ENOUGH_REVIEWS:
            return min(len(praise), len(blame)) >= _FEWEST_REVIEWS / 2 and max(praise) < 3 < min(blame)
        if min(len(praise), len(blame)) >= _ENOUGH_REVIEWS / 2 and abs(fmean(praise) - fmean(blame)) < 0.5:
            self._remarks.note("unrelated_ratings", header=self._columns.header_of("rating"))
        is_low = len(praise) >= _ENOUGH_REVIEWS / 2 and sum(each < 3 for each in praise) >= 0.85 * len(praise)
        return is_low and (not blame or fmean(blame) > fmean(praise))

    def _locations(self, adds: bool) -> Locations:
        locations, remarks, is_export = Locations(self._business), self._remarks, self._cells.style.is_export
        unknown = [each for each in self._places if locations.find(each) is None]
        if not unknown:
            return locations
        header, names = self._columns.header_of("location"), ", ".join(unknown[:8])
        add = Choice(option="add_locations", value="true", label=remarks.label("add_locations"))
        is_column = self._cells.fields["location"] in self._cells.mapping
        is_foreign = not any(map(locations.fitting, self._places))
        if adds and len(self._places) < _MOST_PLACES:
            for each in unknown:
                locations.add(each, is_id=is_export)
            remarks.note("new_locations", names=", ".join(locations.new.values()))
        elif is_export:
            remarks.note("kept_locations", [add], names=names)
        elif is_column and is_foreign and self._is_no_loss(header, len(unknown)):
            remarks.note("no_locations", [add] * (len(unknown) == 1), header=header, value=unknown[0])
            del self._cells.mapping[self._cells.fields.pop("location")]
        elif len(unknown) > _MOST_LOCATIONS:
            leave = Choice(option="map", value="location=", label=remarks.label("none"))
            choices = [add] * (len(self._places) < _MOST_PLACES) + [leave]
            remarks.problem(Unreadable("many_locations", None, choices, header=header, names=names))
        else:
            places = {place.id: place.name_in(remarks.language) for place in self._business.locations}
            places[""] = remarks.label("none")
            for each in unknown:
                choices = [
                    Choice(option="replace", value=f"location:{each}={meant}", label=name)
                    for meant, name in places.items()
                ]
                remarks.problem(
                    Unreadable("unknown_location", self._places[each], [add, *choices], value=each)
                )
        return locations

    def _is_no_loss(self, header: str, count: int) -> bool:
        """The one place that the whole file is about; or the customers' own towns, say."""
        names_shops = pattern("shops").search(plain(header))
        if count == 1 and "seats" not in self._cells.fields:
            return len(self._business.locations) < 2 or not names_shops
        return count > _MOST_LOCATIONS and not names_shops
