"""Playing Trainer hands through the API."""

import random

import solver
from solver.game.cards import card_name, cards_of, deck
from solver.game.notation import parse_cards
from solver.study.review import Choice, closer_look
from trainer.tables import services

# Dealt to the player who acts first, these make queens over two pair over a flush.
FANTASYLAND_DRAWS = ["Qs Qh 9d 8d As", "Ks Js 2c", "7s 4s 3c", "9c 8c 2d", "5h 3h 2h"]
FANTASYLAND_SETS = [
    "Qs Qh / 9d 8d / As",
    "Qs Qh / 9d 8d / As Ks Js",
    "Qs Qh / 9d 8d / As Ks Js 7s 4s",
    "Qs Qh / 9d 9c 8d 8c / As Ks Js 7s 4s",
    "Qs Qh 3h / 9d 9c 8d 8c 5h / As Ks Js 7s 4s",
]


def seed_decks(monkeypatch, seed=1, *, first_draws=(), players=2):
    """Makes the shuffles repeat. In the first deck, the first player to act is dealt `first_draws`."""
    rng = random.Random(seed)
    waiting = [[draw.split() for draw in first_draws]]

    def shuffled(rules, _):
        draws = waiting.pop() if waiting else []
        taken = {card for draw in draws for card in draw}
        rest = [name for name in map(card_name, cards_of(deck(rules.format.jokers))) if name not in taken]
        rng.shuffle(rest)
        dealt = []
        for draw in draws:
            dealt += draw + [rest.pop() for _ in range(len(draw) * (players - 1))]
        return [cards_of(parse_cards(name, jokers=True))[0] for name in dealt + rest]

    monkeypatch.setattr(services, "shuffled_deck", shuffled)


def ranked_sets(question):
    return [each["board"] for each in solver.solve(question | {"effort": "instant"})["candidates"]]


def best_set(question):
    position = solver.parse_request(question).position
    return str(closer_look(Choice(position, position.parse_placement(ranked_sets(question)[0]))).best.board)


def worst_set(question):
    return ranked_sets(question)[-1]


def scripted(boards):
    remaining = iter(boards)
    return lambda question: next(remaining)


def sit_down(client, **request):
    reply = client.post("/api/v1/tables/", request)
    assert reply.status_code == 201, reply.content
    return reply.json()


def place(client, state, board):
    reply = client.post(f"/api/v1/tables/{state['id']}/placements/", {"board": board, "turn": state["turn"]})
    assert reply.status_code == 201, reply.content
    return reply.json()


def play_out(client, state, choose=best_set):
    while "question" in state:
        state = place(client, state, choose(state["question"]))
    return state


def deal_next(client, state):
    return client.post(f"/api/v1/tables/{state['id']}/hands/").json()
