"""Uses every app through its API, so that a release's database holds what real use leaves."""

import json
from datetime import timedelta
from uuid import uuid4

from django.apps import apps
from django.db.models import F
from django.utils import timezone
from rest_framework.test import APIClient

import solver
from tests.libraries.helpers import make_library
from tests.ops.install import RELEASES
from tests.services.client import any_opening_set
from tests.solver.histories import BLUNDER, IN_FANTASY
from trainer.accounts.models import User
from trainer.billing.models import Customer
from trainer.coaching.models import Comment
from trainer.drills.models import Routine
from trainer.jobs.worker import work_until_idle
from trainer.learn.lessons import LESSONS
from trainer.learn.models import Learner
from trainer.offline.models import Reminder
from trainer.plans.models import BilledPlan, Interval, Plan
from trainer.plans.services import create_account

API = "/api/v1/"


class Player:
    """A signed-in client that remembers each address it has read."""

    def __init__(self, username):
        self.client = APIClient(SERVER_NAME="localhost")
        self.client.force_login(User.objects.get(username=username))
        self.addresses = []

    def post(self, route, body=None):
        reply = self.client.post(API + route, body or {}, headers={"Idempotency-Key": uuid4().hex})
        assert reply.status_code < 300, (route, reply.content)
        return reply.json()

    def read(self, *addresses):
        for address in addresses:
            reply = self.client.get(address if address.startswith("/") else API + address)
            assert reply.status_code == 200, (address, reply.status_code)
            self.addresses.append(address)
        return reply.getvalue()


def row_counts():
    return {model._meta.label: model._base_manager.count() for model in apps.get_models()}


def fill():
    """Returns the addresses that each user can read, and the files that they exported, by name."""
    create_account(username="coach", plan="high-roller", email="coach@example.com")
    create_account(username="student", plan="pro")
    coach, student = Player("coach"), Player("student")
    make_library()
    library = _generate(coach)
    _solve(student)
    _practise(student)
    _play_a_hand(student)
    _teach(coach, student)
    _keep_own_games(student, coach)
    hands = _keep_results(student)
    _settle_in(User.objects.get(username="student"))
    student.post("tokens/", {"name": "laptop"})
    student.read("me/", "/account/")
    coach.post("solves/", {"hand": "Jc Jd 8s 8h 2c", "effort": "quick"})  # Left in the queue.
    return {"coach": coach.addresses, "student": student.addresses}, {"library.json": library, "hands.txt": hands}


def _generate(player):
    slug = player.post("libraries/", {"name": "Café study", "size": 3, "effort": "quick", "seed": 1})["slug"]
    work_until_idle()
    player.read(f"/libraries/{slug}/", f"libraries/{slug}/openings/")
    return player.read(f"libraries/{slug}/export/")


def _solve(player):
    street = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"], "effort": "quick"}
    done, cancelled = (player.post("solves/", street | {"seed": seed})["id"] for seed in (1, 2))
    player.post(f"solves/{cancelled}/cancel/")
    work_until_idle()
    player.read("solves/", f"solves/{done}/", f"/solves/{done}/", f"/solves/{cancelled}/")


def _practise(player):
    drill = player.post("drills/", {"library": "pineapple"})
    question = drill["question"]
    for _ in range(3):
        question = player.post(f"drills/{drill['id']}/answers/", {"board": any_opening_set(question)})["question"]
    work_until_idle()
    player.read(f"drills/{drill['id']}/", "answers/", "answers/export.csv", "reviews/", "progress/", "/")


def _play_a_hand(player):
    reply = player.post("tables/", {"bots": 2})
    table = reply["id"]
    while not reply.get("showdown"):
        position = {name: reply["question"][name] for name in ("hand", "board", "opponents")}
        best = solver.solve(position | {"effort": "instant"})["candidates"][0]
        reply = player.post(f"tables/{table}/placements/", {"board": best["board"]})
    player.read(f"tables/{table}/", f"tables/{table}/hands/")


def _teach(coach, student):
    group = coach.post("classes/", {"name": "Tuesday night"})
    student.post(f"invitations/{group['invitation']}/", {"agree": True})
    study_set = coach.post("study-sets/", {"name": "First steps"})["id"]
    coach.post(f"study-sets/{study_set}/from-library/", {"library": "pineapple", "count": 2})
    terms = {"study_set": study_set, "due_on": str(timezone.localdate() + timedelta(days=7)), "pass_mark": 0.5}
    assignment = coach.post(f"classes/{group['id']}/assignments/", terms)["id"]
    drill = student.post(f"homework/{assignment}/start/")
    student.post(f"drills/{drill['id']}/answers/", {"board": any_opening_set(drill["question"])})
    work_until_idle()
    answer = json.loads(coach.read(f"assignments/{assignment}/answers/"))["results"][0]["id"]
    coach.post(f"assigned-answers/{answer}/comments/", {"text": "Keep the top light here."})
    coach.read(f"study-sets/{study_set}/", f"assignments/{assignment}/grid/", f"assignments/{assignment}/grid.csv")
    student.read(f"homework/{assignment}/", f"assigned-answers/{answer}/comments/")


def _keep_own_games(player, coach):
    house = {"fantasy_values": {"14": 9.3}, "scoop": 6}
    room = player.post("rooms/", {"name": "Friday club", "format": "progressive", "house": house})["id"]
    hand = player.post("hands/", {"text": BLUNDER})
    link = player.post("links/", {"hand": "As Ah Kd 7c 2s"})
    group = json.loads(coach.read("classes/"))["results"][0]["id"]
    sent = player.post(f"hands/{hand['id']}/send/", {"classroom": group, "question": "Too greedy?"})["id"]
    coach.post(f"sent-hands/{sent}/comments/", {"street": 0, "text": "A little."})
    last = LESSONS["rows"].steps[-1]
    player.post("lessons/rows/answers/", {"step": len(LESSONS["rows"].steps), "answer": last.answer})
    work_until_idle()
    player.read(f"rooms/{room}/", f"hands/{hand['id']}/", f"/hands/{hand['id']}/", f"hand-sessions/{hand['session']}/")
    player.read(f"shared/{link['token']}/", "lessons/")
    coach.read(f"sent-hands/{sent}/")


def _keep_results(player):
    night = f"Point: 0.5 USD\nRake: 3%\nPlayed: 2026-12-30 21:15\n{IN_FANTASY}"
    session = player.post("hand-sessions/", {"files": [{"name": "night.txt", "text": night}]})["id"]
    work_until_idle()
    player.read("results/")
    work_until_idle()
    anna = json.loads(player.read("opponents/"))["results"][0]["id"]
    assert player.client.patch(f"{API}opponents/{anna}/", {"note": "Chases kings."}).status_code == 200
    player.read(f"opponents/{anna}/", "/hands/results/", "/progress/")
    return player.read(f"hand-sessions/{session}/export/")


def _settle_in(user):
    """What Stripe and the settings pages leave, which have no route in the API."""
    now, plan = timezone.now(), Plan.objects.get(slug="pro")
    Customer.objects.create(user=user, stripe_id="cus_release", subscription="sub_release")
    paid = {"starts_at": now, "paid_until": now + timedelta(days=30), "ends_at": now + timedelta(days=33)}
    BilledPlan.objects.create(
        user=user, plan=plan, interval=Interval.values[0], state=BilledPlan.State.values[0], **paid
    )
    Reminder.objects.create(user=user, hour=8)
    Routine.objects.create(user=user, hands=10)
    Learner.objects.create(user=user, is_new=True)


def read_again(version):
    """Check, in a process whose database is the release's, that all it recorded is still there."""
    contents = json.loads((RELEASES / version / "contents.json").read_text())
    counts = row_counts()
    counts["tables.Decision"] = counts["hands.Decision"] + counts["tables.Move"]
    on_hands = Comment.objects.exclude(sent=None)
    counts["coaching.HandComment"] = on_hands.filter(
        street=0, text="A little.", sent__classroom__students=F("sent__student")
    ).count()
    counts["coaching.Comment"] -= on_hands.count() * ("coaching.HandComment" in contents["rows"])
    queue = {"solves.Chunk", "solves.Lane", "solves.Worker", "solves.Chore", "hands.Batch"}
    assert set(contents["rows"]) - set(counts) <= {"libraries.Candidate", "drills.Rollout"} | queue  # now elsewhere
    counts.pop("solves.Solve")  # free rollouts that had ended are not kept; test_upgrade.py reads the players' own
    lost = {name: count for name, count in contents["rows"].items() if counts.get(name, count) < count}
    assert not lost, lost
    for username, addresses in contents["addresses"].items():
        Player(username).read(*addresses)
