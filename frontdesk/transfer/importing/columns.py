"""Decides which column is which field, by its header and its values. It asks rather than guess."""

import re
from collections.abc import Callable, Sequence

from frontdesk.transfer.importing.dates import is_clock, is_date, read_date
from frontdesk.transfer.importing.fields import (
    FIELDS,
    Field,
    Likeness,
    exported,
    find_column,
    is_question,
    is_ruled_out,
    likeness,
    rank,
)
from frontdesk.transfer.importing.ratings import read_rating
from frontdesk.transfer.importing.remarks import Remarks, Unreadable, shortened
from frontdesk.transfer.importing.rows import ColumnMap, Row, field_named, find_field, is_nothing, split
from frontdesk.transfer.importing.vocabulary import listed, meanings, pattern, plain, squeezed
from frontdesk.transfer.interface import Choice, Column, ImportKind

_MOST_CHOICES = 12
_NOT_WORDS = re.compile(r'[\d\s.,/:%+-]+|https?://\S+|\[\{".*\}\]')
"""Figures, a link, or a JSON list of objects."""
_PATH = re.compile(r"[\w.:-]*(/[\w.-]*){2,}", re.ASCII)
"""What Google's APIs call a record's `name`; or a link."""
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|\b[^\W\d_]+\b")


class Columns:
    def __init__(self, kind: ImportKind, headers: list[str], sample: Sequence[Row], remarks: Remarks) -> None:
        self.mapping: ColumnMap = {}
        self.headers, self._kind, self._remarks = headers, kind, remarks
        self._fields = {field.name: field for field in FIELDS[kind]}
        self._values = [
            [text for row in sample if not is_nothing(text := row.cell(column).strip())]
            for column in range(len(headers))
        ]
        self._settled: set[Field] = set()
        self.is_export = set(exported(kind)) <= set(headers)

    def choose(self, given: Sequence[str], fills: Sequence[str]) -> None:
        """`given` are the `map` options. A field that one of the `fill` options names needs no column."""
        filled = [field_named(FIELDS[self._kind], each.partition("=")[0]).name for each in fills]
        for each in given:
            self._take_given(each)
        fields = [field for field in self._fields.values() if field not in self._settled]
        if self.is_export:
            named = {field: self.headers.index(field.name) for field in fields if field.exported}
            self.mapping |= {field: [column] for field, column in named.items() if column in self._free()}
            return
        if not given:
            self._refuse_other_kinds()
        for least in (Likeness.NAME, Likeness.PART):
            for field in fields:
                if field not in self.mapping and field not in self._settled:
                    self._take_likeliest(field, least)
        for field in fields:
            self._take_by_values(field)
            self._take_spares(field)
        self._remark_on_gaps(filled)

    def described(self) -> list[Column]:
        taken = {column: field.name for field, columns in self.mapping.items() for column in columns}
        return [
            Column(
                number=column + 1,
                header=shortened(header, 200),
                example=shortened(values[0]) if values else "",
                field=taken.get(column),
            )
            for column, (header, values) in enumerate(zip(self.headers, self._values, strict=True))
            if header or values
        ]

    def header_of(self, name: str) -> str:
        columns = self.mapping.get(self._fields[name], [])
        return (self.headers[columns[0]] or f"#{columns[0] + 1}") if columns else name

    def _free(self) -> list[int]:
        taken = {column for columns in self.mapping.values() for column in columns}
        return [column for column in range(len(self.headers)) if column not in taken]

    def _take_given(self, given: str) -> None:
        fields = list(self._fields.values())
        name, header = split(given, "map", "rating=Stars")
        # People write it either way round.
        other_header, _, other_name = given.rpartition("=")
        is_plain = find_field(fields, name) and (not header or find_column(self.headers, header) is not None)
        if (
            not is_plain
            and find_field(fields, other_name)
            and find_column(self.headers, other_header) is not None
        ):
            name, header = other_name, other_header
        field = field_named(fields, name)
        self._settled.add(field)
        if (column := find_column(self.headers, header)) is not None:
            several = field.shape in ("words", "name", "label", "comments", "email", "phone")
            self.mapping[field] = [*self.mapping.get(field, []), column] if several else [column]
        elif header.lower() in ("", "none", "-"):
            self.mapping.pop(field, None)
        else:
            raise Unreadable("unknown_column", value=header)

    def _fitting(self, field: Field, least: Likeness) -> list[int]:
        return [
            column
            for column in self._free()
            if (alike := likeness(self.headers[column], field.words)) >= least
            and fits(field, self._values[column], is_named=alike == Likeness.NAME)
            and (alike > Likeness.HINT or is_prose(self._values[column]))
        ]

    def _take_likeliest(self, field: Field, least: Likeness) -> None:
        found = self._fitting(field, least)
        found.sort(
            key=lambda column: (not self._values[column], rank(self.headers[column], field.words) or 0)
        )
        if field.shape == "name" and least == Likeness.NAME:
            halves = [self._fitting(Field(half, "name"), least)[:1] for half in ("first_name", "last_name")]
            if found := [*halves[0], *halves[1], *found[:1]]:
                self.mapping[field] = found
            return
        if field.shape == "rating" and least == Likeness.PART and len(found) > 1:
            overall = [each for each in found if pattern("overall").search(plain(self.headers[each]))]
            if len(overall) != 1:
                self._settled.add(field)
                none = Choice(option="map", value="rating=", label=self._remarks.label("none"))
                self._remarks.problem(Unreadable("which_rating", None, [*self._choices(field, found), none]))
                return
            found = overall
        if found:
            self.mapping[field] = found[:1]

    def _take_by_values(self, field: Field) -> None:
        free = [each for each in self._free() if not is_ruled_out(self.headers[each], field.words)]
        if field.shape == "words" and field.required:
            more = (
                self._more_feedback(field, free)
                if self._kind == "feedback"
                else self._fitting(field, Likeness.NAME)
            )
            if columns := sorted({*self.mapping.get(field, []), *more}):
                self.mapping[field] = columns
        elif (test := UNMISTAKABLE.get(field.shape)) and field not in {*self.mapping, *self._settled}:
            found = [each for each in free if test(self._values[each])]
            if len(found) == 1 and (field.shape != "rating" or is_question(self.headers[found[0]])):
                self.mapping[field] = found

    def _take_spares(self, field: Field) -> None:
        """Address books have a column for each kind of number, and fill a different one in each row."""
        if self._kind != "customers" or field in self._settled:
            return
        taken = self.mapping.get(field, [])
        if field.shape == "name" and taken:
            spares = self._fitting(Field("company", "name"), Likeness.NAME)[:1]
        elif field.shape == "phone":
            spares = self._fitting(field, Likeness.PART)
        elif field.shape == "email" and taken:
            # Only "E-mail 2" and the like: a manager's or a referrer's address would open the account.
            stems = [squeezed(re.sub(r"\d", "", header)) for header in self.headers]
            spares = [each for each in self._fitting(field, Likeness.PART) if stems[each] == stems[taken[0]]]
        else:
            return
        if columns := taken + [each for each in spares if self._values[each]]:
            self.mapping[field] = columns

    def _more_feedback(self, field: Field, free: list[int]) -> list[int]:
        """A survey's every open question, and a review's title."""
        prose = [each for each in self._fitting(field, Likeness.HINT) if is_prose(self._values[each])]
        named = self._fitting(field, Likeness.PART)
        plain_ones = [each for each in prose if each in named or is_question(self.headers[each])]
        # A price list has a "Description", and a rota has "Notes": something else must speak of feedback.
        is_vouched = any(each.telling for each in {*self.mapping, *self._settled})
        # "What could we do better?" invites feedback, however short the answers are.
        plain_ones += [
            each
            for each in free
            if is_question(self.headers[each])
            and pattern("headers", field.words, "invitations").search(plain(self.headers[each]))
            and fits(field, self._values[each], is_named=False)
            and not is_verdicts(self._values[each])
        ]
        taken = plain_ones if plain_ones or field in self.mapping or not is_vouched else prose
        return taken + [
            each
            for each in free
            if (taken or field in self.mapping)
            and pattern("headers", field.words, "companions").search(plain(self.headers[each]))
            and fits(field, self._values[each], is_named=False)
            and not is_picks(self._values[each])
        ]

    def _refuse_other_kinds(self) -> None:
        def signs(kind: ImportKind) -> int:
            telling = [each for each in FIELDS[kind] if each.telling]
            named = [header for header in self.headers if squeezed(header) != "id"]
            return sum(any(rank(header, each.words) is not None for header in named) for each in telling)

        # Any file may give its people's addresses; and any that names people would pass for customers.
        others: list[ImportKind] = [each for each in FIELDS if each not in (self._kind, "customers")]
        enough = max(1 if self._kind == "customers" else 2, 2 * signs(self._kind) + 1)
        likely = [each for each in FIELDS if set(exported(each)) <= set(self.headers)] or [
            each for each in sorted(others, key=signs, reverse=True) if signs(each) >= enough
        ]
        if likely:
            raise Unreadable("other_kind", kind=likely[0], what=self._remarks.label(likely[0]))

    def _remark_on_gaps(self, filled: Sequence[str]) -> None:
        remarks, free, rating = self._remarks, self._free(), self._fields.get("rating")
        for field in self._fields.values():
            for column in free:
                is_named = rank(self.headers[column], field.words) is not None
                if is_named and field.telling and not fits(field, self._values[column], is_named=True):
                    remarks.note(
                        "misnamed",
                        header=self.headers[column],
                        value=self._values[column][0],
                        field=field.name,
                    )
            if not field.required or field in self.mapping or field.name in filled:
                continue
            prose = [each for each in free if is_prose(self._values[each])]
            if rating in self.mapping and (not prose or field in self._settled):
                remarks.note("only_ratings")
            elif not (rating in self._settled and remarks.has_problems):
                likely = prose if field.shape == "words" else [each for each in free if self._values[each]]
                code = "no_feedback" if rating and not prose else "no_column"
                raise Unreadable(code, None, self._choices(field, likely), field=field.name)
        scores = [each for each in free if is_scores(self._values[each])]
        if rating and rating not in {*self.mapping, *self._settled} and scores:
            headers = ", ".join(f'"{shortened(self.headers[each])}"' for each in scores)
            remarks.note("like_a_rating", self._choices(rating, scores), headers=headers)

    def _choices(self, field: Field, columns: list[int]) -> list[Choice]:
        return [
            Choice(
                option="map",
                value=f"{field.name}=#{each + 1}",
                label=shortened(self.headers[each] or self._values[each][0], 90),
            )
            for each in columns[:_MOST_CHOICES]
        ]


def fits(field: Field, values: Sequence[str], *, is_named: bool) -> bool:
    """A column that has the field's very name gets the benefit of the doubt: its odd values are bad rows."""
    if not values:
        return is_named
    if field.shape == "words":
        # Many answer "Anything else?" with a bare no.
        answers = [each for each in values if not _is_flag(each)]
        is_text = _share(answers, lambda each: not _NOT_WORDS.fullmatch(each)) > (0 if is_named else 0.5)
        return is_text and _share(values, _is_star) < 0.9
    if field.shape == "rating":
        is_flag = all(each in ("0", "1") or _is_flag(each) for each in values) and set(values) != {"1"}
        is_rated = _share(values, lambda each: read_rating(each[:80]) is not None) >= 0.5
        return not (is_flag and len(values) > 2) and (is_rated or (is_named and not is_prose(values)))
    if field.shape == "moment":
        return _share(values, is_clock) < 0.5 if is_named else _share(values, _may_be_date) >= 0.8
    if field.shape == "clock":
        return _share(values, is_clock) >= 0.5
    if field.choices in ("sentiment", "feedback_status"):
        return _share(values, lambda each: squeezed(each[:80]) in meanings(field.choices)) >= 0.8
    if field.shape == "name" and _share(values, lambda each: bool(_PATH.fullmatch(each))) > 0.5:
        return False
    if field.shape == "phone" and not is_named:
        return _share(values, lambda each: sum(map(str.isdigit, each)) >= 5 and not is_date(each)) >= 0.5
    if field.shape in ("name", "email", "seats", "price") and not is_named:
        return _share(values, _is_flag) < 0.5 and (field.shape != "email" or is_addresses(values))
    return True


def is_prose(values: Sequence[str]) -> bool:
    """Sentences that people wrote, and not picks from a list."""
    values = [each for each in values if not _is_flag(each)]
    lengths = [len(_WORD.findall(each[:400])) for each in values]
    return bool(values) and sum(lengths) >= 3 * len(values) and len(set(values)) > len(values) / 2


def is_dates(values: Sequence[str]) -> bool:
    return _share(values, is_date) >= 0.9


def is_addresses(values: Sequence[str]) -> bool:
    return _share(values, lambda each: "@" in each and " " not in each) >= 0.6


def is_verdicts(values: Sequence[str]) -> bool:
    """Ratings beyond doubt, such as "4/5" or "Very satisfied"."""
    ratings = [read_rating(each[:80]) for each in values if not each.endswith("%")]
    return bool(ratings) and all(each and each.scale and each.scale.best in (5, 10) for each in ratings)


def is_scores(values: Sequence[str]) -> bool:
    is_small = _share(values, lambda each: each.isdecimal() and len(each) < 3 and int(each) <= 10) == 1
    return is_small and 1 < len(set(values)) < len(values) and set(values) != {"0", "1"}


def is_picks(values: Sequence[str]) -> bool:
    """From a short list, as Mr and Ms are."""
    return len(set(values)) <= len(values) / 2 or all(
        len(each.encode(errors="replace")) <= 4 for each in values
    )


UNMISTAKABLE = {"moment": is_dates, "email": is_addresses, "rating": is_verdicts}
"""Shapes that a column can be known by, whatever its header."""


def _share(values: Sequence[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, values)) / max(len(values), 1)


def _is_flag(text: str) -> bool:
    return len(text) < 6 and squeezed(text) in listed("flags")


def _is_star(text: str) -> bool:
    return len(text) < 12 and squeezed(text) not in meanings("verdicts") and read_rating(text) is not None


def _may_be_date(text: str) -> bool:
    return bool(read_date(text[:80]).readings)
