from playwright.sync_api import expect

from tests.browser.helpers import settled
from trainer.rooms.models import Room


def test_a_rooms_rules_are_typed_in_and_the_form_follows_them(phone, sign_in, high_roller):
    sign_in(phone, high_roller).goto("/rooms/new/")
    phone.get_by_text("House rules", exact=True).click()
    expect(phone.get_by_label("14-card Fantasyland is worth")).to_have_attribute("placeholder", "9.3")
    expect(phone.get_by_label("The bottom pays")).to_have_attribute("placeholder", "0 2 4 6 10 15 25")
    phone.get_by_label("Fantasyland deals").fill("13, 14, 15, 15")
    phone.get_by_label("Jokers").select_option("yes")
    phone.get_by_label("The bottom pays").fill("0 2 4 3 8 10 20")
    expect(phone.get_by_label("13-card Fantasyland is worth")).to_be_visible()
    expect(phone.get_by_label("16-card Fantasyland is worth")).to_be_hidden()
    phone.get_by_role("button", name="Save the room").click()
    expect(phone.get_by_text("4 for flush but 3 for full house")).to_be_visible()
    phone.get_by_label("The bottom pays").fill("")
    settled(phone).get_by_role("button", name="Save the room").click()
    expect(phone.get_by_text("Fantasyland: QQ 13, KK 14, AA 15, trips 15")).to_be_visible()
    assert Room.objects.get().house == {"fantasy_entry": [13, 14, 15, 15], "fantasy_stay": 14}
