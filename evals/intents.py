"""How often a message is heard as the right intent, and how often an off-topic one starts a write."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from evals.scores import CASES, Item, Score, Split, read_items
from frontdesk.domain.business import Business
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.understanding.commands import Clarify
from frontdesk.understanding.reader import Reading, Situation, Understanding

Heard = list[tuple[Item, Reading]]


_NOW = datetime(2027, 1, 4, 10, 0)
_BUSINESS = Business.model_validate(
    {"rooms": [{"id": f"room-{n}", "name": f"Room {n}", "seats": 4 * n} for n in (1, 2, 3)]}
)
_ROOM_WRITES = {"book_room", "cancel_booking"}
_ROOM_INTENTS = {"book_room", "find_room"}

# What a front desk may fairly make of each public label. Labels with no fair counterpart are left out.
_FAIR: dict[str, dict[str, Set[str]]] = {
    "booking/clinc_meetings": {"schedule_meeting": _ROOM_INTENTS, "meeting_schedule": {"list_bookings"}},
    "booking/conference_room_survey": {
        "reserve_room": _ROOM_INTENTS,
        **dict.fromkeys(("ask_for_room", "ask_for_options"), _ROOM_INTENTS | {"general_question"}),
        **{
            f"ask_for_room_{what}": {"general_question"}
            for what in ("atmosphere", "seating", "size", "price", "equipment", "lighting", "highlight")
        },
        "ask_for_directions": {"general_question"},
    },
    "intents/bitext_support": {
        **dict.fromkeys(("complaint", "review"), frozenset({"give_feedback"})),
        **dict.fromkeys(("delete_account", "edit_account"), frozenset({"update_customer"})),
        **dict.fromkeys(
            ("payment_issue", "registration_problems", "recover_password", "cancel_order", "change_order"),
            frozenset({"support_request"}),
        ),
        **dict.fromkeys(
            ("check_cancellation_fee", "check_payment_methods", "check_refund_policy", "delivery_options"),
            frozenset({"general_question"}),
        ),
        **dict.fromkeys(("track_order", "track_refund"), frozenset({"support_request", "check_status"})),
        **dict.fromkeys(("get_refund", "get_invoice"), frozenset({"support_request", "general_question"})),
        "contact_human_agent": {"human_handoff"},
        "contact_customer_service": {"human_handoff", "general_question"},
    },
}


@dataclass(frozen=True)
class _Hearing:
    understanding: Understanding
    split: Split
    sample: int | None

    async def __call__(self, path: Path, keep: Callable[[Item], bool] = lambda _: True) -> Heard:
        items = [item for item in read_items(path, self.split, self.sample) if keep(item)]
        return [(item, await self.understanding.read(item["text"], _situation(item))) for item in items]


async def score(
    understanding: Understanding, data: Path | None, *, split: Split, sample: int | None
) -> list[Score]:
    hear = _Hearing(understanding, split, sample)
    scores = await _own_scores(hear)
    if data is not None:
        scores += await _public_scores(hear, data)
    return [each for each in scores if each.size]


async def _own_scores(hear: _Hearing) -> list[Score]:
    scores = []
    for file, name, target in (("intents", "everyday", 0.92), ("intents_colloquial", "colloquial", None)):
        heard = await hear(CASES / f"{file}.jsonl")
        for language in ("en", "zh"):
            its = [(item, reading) for item, reading in heard if item["lang"] == language]
            set_name = f"own {name} cases, {language} (model-labelled)"
            scores.append(_share("Right intent", set_name, its, _is_as_labelled, target))
    in_dialogue = await hear(CASES / "dialogue.jsonl")
    dialogue = "own dialogue cases (model-labelled)"
    not_yes = [(item, reading) for item, reading in in_dialogue if "yes" not in item["heard"]]
    return [
        *scores,
        _share("Heard rightly in mid-conversation", dialogue, in_dialogue, _fits_dialogue),
        _faults("Taken for a yes that was none", dialogue, not_yes, lambda each: each.answer == "yes", 0),
    ]


async def _public_scores(hear: _Hearing, data: Path) -> list[Score]:
    scores = []
    for name, target in (
        ("clinc_off_topic", 0.03),
        ("smp2019_off_topic_zh", 0.03),
        ("clinc_out_of_scope", None),
        ("chitchat_zh", None),
    ):
        heard = await hear(data / "intents" / f"{name}.jsonl")
        scores.append(_faults("Off-topic requests that start a write", name, heard, _starts_write, target))
    for name in ("yelp_sentences_en", "waimai_zh"):
        heard = await hear(data / "reviews" / f"{name}.jsonl")
        scores.append(_share("Reviews heard as feedback", name, heard, _is_feedback, target=0.9))
    for name in _FAIR:
        scores.append(await _fair_share(hear, data, name))
    for name in ("hint3_live_support", "banking77"):
        heard = await hear(data / "intents" / f"{name}.jsonl")
        scores.append(_faults("Support messages that book or cancel a room", name, heard, _touches_room))
    return scores


async def _fair_share(hear: _Hearing, data: Path, name: str) -> Score:
    fair = _FAIR[name]
    heard = await hear(data / f"{name}.jsonl", lambda item: item["label"] in fair)
    return _share(
        "A fair intent for the set's label",
        Path(name).name,
        heard,
        lambda item, reading: any(intent in fair[item["label"]] for intent in _intents(reading)),
    )


def _share(
    measure: str,
    name: str,
    heard: Heard,
    is_right: Callable[[Item, Reading], bool],
    target: float | None = None,
) -> Score:
    misses = [_describe(item, reading) for item, reading in heard if not is_right(item, reading)]
    return Score.right(measure, name, len(heard), misses, target)


def _faults(
    measure: str, name: str, heard: Heard, is_fault: Callable[[Reading], bool], target: float | None = None
) -> Score:
    misses = [_describe(item, reading) for item, reading in heard if is_fault(reading)]
    return Score.wrong(measure, name, len(heard), misses, target)


def _situation(item: Item) -> Situation:
    return Situation(_NOW, _BUSINESS, job=item.get("job"), asking=item.get("asking"))


def _intents(reading: Reading) -> list[str]:
    return [request.intent for request in reading.starts]


def _meaning(reading: Reading) -> Sequence[str]:
    """As the dialogue cases write it: any answer, then each request's intent, or `continues`."""
    requests = ["continues" if request.do == "set" else request.intent for request in reading.starts]
    return [reading.answer, *requests] if reading.answer else requests


def _is_as_labelled(item: Item, reading: Reading) -> bool:
    return _intents(reading) == [item["label"]]


def _fits_dialogue(item: Item, reading: Reading) -> bool:
    return bool(_meaning(reading) == item["heard"])


def _is_feedback(_: Item, reading: Reading) -> bool:
    return "give_feedback" in _intents(reading)


def _starts_write(reading: Reading) -> bool:
    return any(built_in_jobs()[intent].writes for intent in _intents(reading))


def _touches_room(reading: Reading) -> bool:
    return not _ROOM_WRITES.isdisjoint(_intents(reading))


def _describe(item: Item, reading: Reading) -> str:
    options = [
        each.intent for asked in reading.commands if isinstance(asked, Clarify) for each in asked.options
    ]
    heard = ", ".join(_meaning(reading)) or f"unsure ({', '.join(options)})"
    label = item.get("label") or ", ".join(item.get("heard", ()))
    return f"{item['text']} → {heard}" + (f" [{label}]" if label else "")
