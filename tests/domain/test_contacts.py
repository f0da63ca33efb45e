import pytest

from frontdesk.domain.contacts import same_contact
from tests.desk import answer


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("+1-202-555-0102", "(202) 555 0102", True),
        ("1 202 555 0102", "202.555.0102", True),
        ("+33 6 12 34 56 78", "06.12.34.56.78", True),
        ("+44 (0)20 7946 0958", "020 7946 0958", True),
        ("+86 138 1234 5678", "13812345678", True),
        ("13812345678", "15812345678", False),
        ("+1 202 555 0102", "+44 202 555 0102", False),
        ("+1 202 555 0102", "555 0102", False),
    ],
)
def test_two_spellings_of_a_number_are_the_same(one, other, same):
    assert same_contact(one, other) is same_contact(other, one) is same


async def test_a_customer_is_found_by_any_spelling_of_their_number(desk):
    found = answer(await desk.staff.post("/tools/customers/list_customers", search="(202) 555 0102"))
    assert [each["name"] for each in found["result"]["customers"]] == ["Bob Martinez"]
