import pytest
from django import forms
from django.template import Context, Template

import solver
from trainer.core.errors import PlanRefusal
from trainer.core.forms import refusals_as_errors
from trainer.core.wording import plainly

HAND = "As Ah Kd 7c 2s"


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({}, "There are no cards to place yet."),
        ({"hand": HAND, "dead": "As"}, "As appears twice: in the cards to place and in the dead cards."),
        ({"hand": "As Ah"}, "The hand has 2 cards, but Pineapple deals 5 to an empty board."),
        ({"hand": HAND, "board": "Qs / /"}, "Your board has 1 card; before a Pineapple turn it has 0, 5, 7, 9 or 11."),
        (
            {"hand": HAND, "opponents": ["2c 3c 4c 5c / /"]},
            "The top row in an opponent’s board has 4 cards (5c 4c 3c 2c); it holds 3.",
        ),
        ({"hand": HAND, "only": ["As / /"]}, "Place 5 cards from the hand; the set places 1."),
    ],
)
def test_a_page_names_no_field_of_the_api(asked, said):
    with pytest.raises(solver.InputError) as raised:
        solver.parse_request(asked)
    assert plainly(raised.value.message) == said


def test_plain_english_is_left_alone():
    said = "The board in first place is set; the hand is over."
    assert plainly(said) == said


def test_a_form_states_its_limit_and_links_to_the_plans():
    class Seats(forms.Form):
        count = forms.IntegerField(max_value=4)

    form = Seats({"count": 5})
    with refusals_as_errors(form):
        raise PlanRefusal("plan", "<b>Not yours.")
    page = Template("{% load setwise %}{% form_fields form %}").render(Context({"form": form}))
    assert "<li>The most is 4.</li>" in page
    assert '&lt;b&gt;Not yours. <a href="/pricing/">Compare plans</a>' in page
