"""Faults by student and by class, and following them up."""

import pytest

from solver.study.why import Fault
from solver.study.why.tempting import tempts
from tests.coaching.helpers import assign, call, in_days, listed, make_set, play, play_set, refusal, start
from trainer.coaching import assignments, classes, follow_ups, insight, sources
from trainer.coaching.models import Assignment
from trainer.drills.models import Answer
from trainer.jobs.worker import work_until_idle
from trainer.rooms.services import create_room

PAIRS = ["Ks Kh Qd 8c 3s", "Qs Qh Jd 7c 2s"]
FANTASYLAND = "As Ah Ad Ks Kh 9c 9d 8s 7h 6c 5d 4s 3h 2c"
SPLIT = ["Qd / Ks 3s / Kh 8c", "Jd / Qs 2s / Qh 7c"]


@pytest.fixture
def pairs(classroom, coach, library, ann, bob):
    given = assign(classroom, make_set(coach, hands=PAIRS, notes=["Kings.", "Queens."]))
    work_until_idle()
    return given


def blame(answers, fault, loss=1.0):
    Answer.objects.filter(pk__in=[each.pk for each in answers]).update(fault=fault, loss=loss, grade="mistake")


def test_the_results_tell_the_idea_from_the_side_cards(client, api, coach, pairs, ann, bob):
    entry = pairs.entries.get(number=1)
    result = entry.spot.analysis.shown_as(entry.position)
    kings = [row & entry.idea.key_cards for row in result.best.board]
    alike = [each for each in result.candidates if [row & entry.idea.key_cards for row in each.board] == kings]
    play_set(ann, pairs, str(alike[-1].board))
    play_set(bob, pairs, SPLIT[0])
    column = listed(api(coach), f"assignments/{pairs.pk}/positions/")[0]
    assert (column["misses"], column["side_card_misses"]) == (2, 1) and "K♠ K♥ in the" in column["idea"]
    client.force_login(coach)
    assert "1 of 2 missed the idea" in client.get(f"/assignments/{pairs.pk}/wrong-sets/").text
    assert client.get(f"/assignments/{pairs.pk}/").text.count("<small>side card</small>") == 1


def test_a_students_page_names_their_fault_though_they_share_nothing(client, coach, classroom, pairs, ann):
    given = play_set(ann, pairs, *SPLIT)
    client.force_login(coach)
    page = client.get(ann.enrolments.get().get_absolute_url())
    assert sum(total.misses for total in page.context["faults"]) == 2
    assert all(Fault(each.fault).habit in page.text for each in given) and given[0].fault != Fault.OTHER


def test_a_class_over_time(client, api, coach, classroom, assignment, ann, bob, enrol):
    cat = enrol("cat")
    for user, fault, loss in ((ann, Fault.FLUSH_DRAW, 1), (bob, Fault.PAIR_ROW, 3), (cat, Fault.FOUL, 9)):
        blame(play(user, assignment, "best", "best", "best")[:2], fault, loss)
    call(api(cat), "delete", f"enrolments/{classroom.pk}/", status=204)
    Answer.objects.filter(user=ann).update(day=in_days(-7))
    found = call(api(coach), "get", f"classes/{classroom.pk}/insight/")
    assert [week["loss"] for week in found["weeks"]] == pytest.approx([2 / 3, 2])
    assert [(each["of"], each["decisions"]) for each in found["streets"]] == [("Opening", 6)]
    assert [(each["fault"], each["loss"]) for each in found["faults"]] == [("pair_row", 6), ("flush_draw", 2)]
    assert [(each["student"]["name"], each["faults"][0]["fault"]) for each in found["need_help"]] == [
        ("bob", "pair_row"),
        ("ann", "flush_draw"),
    ]
    assert found["teach_next"]["title"] == Fault.PAIR_ROW.habit
    client.force_login(coach)
    page = client.get(f"/classes/{classroom.pk}/insight/").text
    assert "Week of" in page and "It cost 1 student 6.00 points" in page


def test_faults_are_counted_over_the_latest_misses(client, coach, classroom, assignment, ann, bob, monkeypatch):
    monkeypatch.setattr(insight, "MOST_MISSES", 2)
    for user, fault in ((ann, Fault.FLUSH_DRAW), (bob, Fault.PAIR_ROW)):
        blame(play(user, assignment, "best", "best"), fault)
    found = insight.insight_into(classroom)
    assert [(leak.fault, leak.misses) for leak in found.faults] == [(Fault.PAIR_ROW, 2)]
    assert {need.faults[0].fault for need in found.need_help} == {Fault.FLUSH_DRAW, Fault.PAIR_ROW}
    assert sum(week.decisions for week in found.weeks) == 4
    client.force_login(coach)
    page = client.get(f"/classes/{classroom.pk}/insight/").text
    assert "Since " in page and "in the last four weeks, more" not in page


def test_each_student_gets_fresh_positions_for_their_own_fault_once(api, coach, classroom, assignment, ann, bob):
    blame(play(ann, assignment, "best", "best")[1:], Fault.FLUSH_DRAW)
    blame(play(bob, assignment, "best"), Fault.PAIR_ROW)
    path, body = f"classes/{classroom.pk}/follow-ups/", {"due_on": in_days(3), "assignment": assignment.pk}
    call(api(coach), "post", path, body, 201)
    assert refusal(api(coach), "post", path, body, 409)["code"] == "no_misses"

    seen = set(assignment.entries.values_list("spot__key", flat=True))
    for user, fault in ((ann, Fault.FLUSH_DRAW), (bob, Fault.PAIR_ROW)):
        follow_up = Assignment.objects.exclude(fault="").get(homework__student__user=user)
        spots = [entry.spot for entry in follow_up.entries.all()]
        assert follow_up.fault == fault and follow_up.homework.count() == 1 and spots
        assert all(spot.key not in seen and tempts(spot.analysis.result, fault) for spot in spots)

    def changes():
        outcomes = call(api(coach), "get", f"classes/{classroom.pk}/insight/")["follow_ups"]
        return {each["student"]["name"]: (each["missed_before"], each["change"]) for each in outcomes}

    assert changes() == {"ann": (1, ""), "bob": (1, "")}
    for user in (ann, bob):
        follow_up = Assignment.objects.exclude(fault="").get(homework__student__user=user)
        given = play(user, follow_up, *["favourite"] * follow_up.size)
        Answer.objects.filter(tag=follow_up.tag).update(provisional=False, fault="")
    blame(given, Fault.PAIR_ROW)
    assert changes() == {"ann": (1, "improved"), "bob": (1, "same")}
    for evidence in (follow_ups.evidence(classroom), follow_ups.evidence(classroom, assignment)):
        assert [(group.fault, group.students) for group in follow_ups.groups_of(classroom, evidence)] == [
            (Fault.PAIR_ROW, [bob.enrolments.get()])
        ]


@pytest.mark.parametrize("fault", [Fault.FOUL, Fault.CROWDED_TOP])
def test_a_fantasyland_miss_is_followed_up_at_its_own_stack(coach, classroom, ann, fault, monkeypatch):
    monkeypatch.setattr(follow_ups, "POSITIONS", 1)
    room = create_room(user=coach, name="Club", stacks=[20])
    worksheet = make_set(coach, hands=[])
    sources.add_list(study_set=worksheet, rules=room.rules, room=room, hands=FANTASYLAND)
    blame(play(ann, assign(classroom, worksheet), "best"), fault)
    (follow_up,) = follow_ups.give(classroom=classroom, due_on=in_days(3))
    given, missed = follow_up.entries.get().position, worksheet.entries.get().position
    assert given.in_fantasy and given.most_at_stake == 20
    assert (given.key() == missed.key()) == (fault == Fault.CROWDED_TOP)  # no Fantasyland tempts that


def test_the_end_of_homework_gives_the_assignments_own_result(client, assignment, ann):
    client.force_login(ann)
    (first,) = play(ann, assignment, "best")
    stopped = client.get(first.question.session.get_absolute_url()).text
    assert "2 positions left" in stopped and "clean session" not in stopped

    blame([first], Fault.FOUL, 9)
    drill = start(ann, assignment)
    play(ann, assignment, "best", "best")
    assert "See the result" in client.get("/").text
    ended = client.get(drill.get_absolute_url()).text
    assert "<h1>Not passed</h1>" in ended and "clean session" not in ended
    assert "See the result" not in client.get("/").text


def test_an_unticked_student_gets_their_baseline_back_only_from_the_coach(classroom, assignment, ann, bob):
    def has_it():
        return list(assignment.homework.filter(student__user=ann).values_list("tested_before", "missed_before"))

    assignment.homework.update(tested_before=5, missed_before=3)
    play(ann, assignment, "best")
    assignments.change(assignment=assignment, students=[bob.enrolments.get().pk])
    classes.leave(student=ann.enrolments.get())
    classes.join(user=ann, classroom=classroom)
    assert has_it() == []
    assignments.change(assignment=assignment, students=None)
    assert has_it() == [(5, 3)]
