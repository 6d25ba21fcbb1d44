import pytest
from django.urls import reverse

import solver
from solver.game.rules import parse_rules
from trainer.rooms import selectors, services
from trainer.rooms.chart import chart_of
from trainer.rooms.models import MOST_ROOMS
from trainer.rooms.presets import PRESETS

ROOMS = "/api/v1/rooms/"
CLUB = {"name": "Friday", "format": "ultimate", "house": {"middle_trips": 0}, "players": 3, "stacks": [100]}


def test_the_first_room_becomes_the_default_and_a_later_one_does_not(api, pro_user):
    client = api(pro_user)
    assert client.get(f"{ROOMS}default/").json()["id"] is None
    first, second = client.post(ROOMS, CLUB).json(), client.post(ROOMS, {"format": "classic"}).json()
    assert (first["is_default"], first["stacks"]) == (True, [100, 100, 100])
    assert (second["is_default"], second["name"]) == (False, "Classic")
    assert client.put(f"{ROOMS}default/", {"room": second["id"]}).json()["format"] == "classic"
    assert client.delete(f"{ROOMS}{second['id']}/").status_code == 204
    assert selectors.current_room(pro_user).rules == parse_rules("pineapple")


def test_a_room_sent_twice_is_saved_once_but_its_name_is_not_given_twice(api, pro_user):
    client = api(pro_user)
    assert client.post(ROOMS, CLUB).json()["id"] == client.post(ROOMS, CLUB).json()["id"]
    assert client.post(ROOMS, {"name": " FRIDAY "}).json()["error"]["code"] == "name_taken"


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"players": 4}, "players"),
        ({"players": 1}, "players"),
        ({"stacks": [10, 20]}, "stacks"),
        ({"stacks": [0]}, "stacks"),
        ({"house": {"middle_trips": 99}}, "house"),
        ({"format": "holdem"}, "format"),
        ({"name": "x" * 61}, "name"),
        ({"button_stays": "yes"}, "button_stays"),
        ({"point_value": 0}, "point_value"),
        ({"point_value": 1, "currency": "1 USD"}, "currency"),
        ({"rake": 51}, "rake"),
    ],
)
def test_a_wrong_field_is_named(api, pro_user, wrong, field):
    reply = api(pro_user).post(ROOMS, CLUB | wrong)
    assert (reply.status_code, reply.json()["error"]["field"]) == (400, field)
    assert not pro_user.rooms.exists()


def test_the_form_reads_stacks_and_money_as_people_type_them(pages, pro_user):
    typed = {"format": "ultimate", "players": 2, "stacks": "1,500", "point_value": "€0,50", "rake": "2.5 %"}
    pages(pro_user).post(reverse("rooms:new"), typed)
    room = pro_user.rooms.get()
    assert (room.stacks, room.stakes) == ([1500, 1500], (0.5, "EUR", 2.5))
    assert 'value="0.5 EUR"' in pages(pro_user).get(reverse("rooms:edit", args=[room.pk])).text
    page = pages(pro_user).post(reverse("rooms:new"), typed | {"name": "Two", "stacks": "2 500"})
    assert "Write 2500 for everyone, or 2 / 500 for a stack each" in page.text


def test_an_account_holds_only_so_many(api, pro_user):
    for number in range(MOST_ROOMS):
        services.create_room(user=pro_user, name=str(number))
    assert api(pro_user).post(ROOMS, CLUB).json()["error"]["code"] == "too_many_rooms"


def test_an_edit_keeps_what_it_does_not_name(api, pro_user):
    client = api(pro_user)
    address = f"{ROOMS}{client.post(ROOMS, CLUB | {'stacks': [50, 80, 120]}).json()['id']}/"
    smaller = client.patch(address, {"players": 2}).json()
    assert (smaller["house"], smaller["stacks"]) == ({"middle_trips": 0}, [50, 80])
    assert client.patch(address, {"stacks": None}).json()["stacks"] is None


def test_nobody_chooses_another_players_room(api, pro_user, outsider):
    room = services.create_room(user=pro_user, **CLUB)
    assert api(outsider).put(f"{ROOMS}default/", {"room": room.pk}).json()["error"]["code"] == "unknown_room"


def test_a_room_is_found_by_its_rules(pro_user):
    room = services.create_room(user=pro_user, **CLUB)
    assert selectors.room_with_rules(pro_user, parse_rules("ultimate", {"middle_trips": 0, "wheel": 8})) == room
    assert selectors.room_with_rules(pro_user, parse_rules("ultimate")) is None


@pytest.mark.parametrize("key", PRESETS)
def test_no_preset_carries_a_warning(key):
    rules = PRESETS[key].room.rules
    hand = "As Kh 9d 7c 2s" + " 4d 4h" * rules.format.is_taiwanese
    asked = {"format": rules.format.key, "house": rules.house(), "hand": hand, "stack": 20, "effort": "instant"}
    assert solver.solve(asked)["notes"] == []


@pytest.mark.parametrize("key", PRESETS)
def test_a_preset_goes_through_the_form_unchanged(pages, high_roller, key):
    client = pages(high_roller)
    form = client.get(reverse("rooms:new"), {"preset": key}).context["form"]
    typed = {field.name: field.value() for field in form if field.value() not in (None, False)}
    page = client.post(reverse("rooms:new"), typed, follow=True)
    assert page.context["room"].rules == PRESETS[key].room.rules


@pytest.mark.parametrize("typed", ["50 80 120", "50,80,120", " 50 / 80 / 120 ", "50; 80; 120.0"])
def test_stacks_are_read_however_they_are_parted(pages, pro_user, typed):
    pages(pro_user).post(reverse("rooms:new"), {"players": 3, "stacks": typed})
    assert pro_user.rooms.get().stacks == [50, 80, 120]


def test_the_chart_follows_the_house_rules():
    chart = chart_of(parse_rules("progressive", {"middle_trips": 0, "top_trips": 11, "fantasy_values": {"15": 12}}))
    assert chart.high[:2] == [("Trips", 0, 0), ("Straight", 4, 2)]
    assert (chart.top[0][0], chart.top[1][-1]) == (("66", 1), ("AAA", 23))
    kings = chart.fantasylands[1]
    assert (kings.earned_by, kings.cards, kings.points, kings.stay_deals) == (["KK"], 15, 12, 14)
    low = chart_of(parse_rules("deuce", {"wheel": 8}))
    assert [pays for _, pays in low.low] == [0, 1, 2, 4, 8]
    assert [each.earned_by[-1] for each in low.fantasylands] == ["the wheel", "the wheel with KK or better"]


@pytest.mark.parametrize(
    ("view", "sent", "game"),
    [("first", {"preset": "ultimate", "players": 3}, ("ultimate", 3)), ("choose", {}, ("pineapple", 2))],
)
def test_a_new_player_is_asked_once_and_may_skip(pages, trial_user, view, sent, game):
    client = pages(trial_user)
    assert "What do you play?" not in client.get("/").text  # one question at a time
    assert "What do you play?" in client.post(reverse("learn:new"), {"new": "no"}, follow=True).text
    assert "What do you play?" not in client.post(reverse(f"rooms:{view}"), sent, follow=True).text
    room = selectors.current_room(trial_user)
    assert (room.format, room.players) == game


def test_the_header_chooses_a_room_and_returns_to_the_page(pages, pro_user):
    services.create_room(user=pro_user, name="Home")
    room, client = services.create_room(user=pro_user, **CLUB), pages(pro_user)
    page = client.post(reverse("rooms:choose"), {"room": room.pk, "next": "/progress/"}, follow=True)
    assert page.request["PATH_INFO"] == "/progress/"
    assert 'Room:</span> <span class="menu-name">Friday' in page.text
    assert client.post(reverse("rooms:choose"), {"next": "//example.com/"})["Location"] == "/"
