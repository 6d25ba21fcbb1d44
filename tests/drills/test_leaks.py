"""An answer's diagnosis, and the drill of a fault."""

from dataclasses import replace

import pytest
from django.utils.html import escape

import solver
from solver.study.grading import judge
from solver.study.why import Fault, diagnose
from solver.study.why.tempting import tempts
from tests.drills.helpers import answer_current
from tests.solver.histories import BLUNDER
from trainer.analysis import graded
from trainer.analysis.leaks import leaks_in
from trainer.drills import sessions
from trainer.drills.filters import Filters
from trainer.drills.models import Answer, DrillSession, Question
from trainer.hands.models import Decision


@pytest.fixture
def miss(trial_user, library):
    return answer_current(
        sessions.start_custom(user=trial_user, filters=Filters(library=library.slug), size=1), "worst"
    )


def test_a_miss_keeps_the_diagnosis_of_its_figures_in_the_suits_shown(miss, trial_user, api, pages):
    miss.refresh_from_db()
    expected = diagnose(miss.position, miss.verdict)
    assert (miss.fault, miss.why) == (expected.fault, expected.to_json())
    told = api(trial_user).get(f"/api/v1/answers/{miss.pk}/").json()
    assert [told[key] for key in ("fault", "cards", "text")] == [miss.fault, expected.card_names(), expected.text]
    assert escape(expected.text) in pages(trial_user).get(miss.get_absolute_url()).content.decode()


def test_earlier_misses_get_their_diagnosis_and_keep_all_else(miss, trial_user, library):
    right = answer_current(sessions.start_custom(user=trial_user, filters=Filters(library=library.slug), size=1))
    before = list(Answer.objects.values())
    Answer.objects.update(fault="", why=None, why_version=0)
    graded.diagnose_older()
    assert list(Answer.objects.values()) == before
    assert (bool(miss.fault), right.fault, right.why) == (True, "", None)


def test_a_new_version_diagnoses_misses_again_and_keeps_their_grades(miss, monkeypatch):
    [before] = Answer.objects.values()
    Answer.objects.update(fault="joker", why=before["why"] | {"text": "An older reason."})
    graded.diagnose_older()
    assert Answer.objects.get().fault == "joker"
    monkeypatch.setattr(graded, "DIAGNOSIS_VERSION", graded.DIAGNOSIS_VERSION + 1)
    graded.diagnose_older()
    assert list(Answer.objects.values()) == [before | {"why_version": graded.DIAGNOSIS_VERSION}]


def test_a_position_is_first_met_once(miss, trial_user):
    again = answer_current(miss.question.session, "worst")
    assert (miss.first_met, again.first_met, again.key) == (True, False, miss.key)


def test_a_leak_counts_a_position_once_across_kinds_and_never_an_unsure_grade(miss, trial_user, api):
    answer_current(miss.question.session, "worst")
    api(trial_user).post("/api/v1/hands/", {"text": BLUNDER})
    for rows in graded.graded_sets():
        rows.misses().update(fault="foul")
    played = Decision.objects.misses().count()
    assert Answer.objects.misses().count() == 2 and played
    assert [leak.misses for leak in leaks_in(*graded.graded_sets(user=trial_user))] == [1 + played]
    Decision.objects.update(key=miss.key)
    assert [(leak.misses, leak.examples) for leak in leaks_in(*graded.graded_sets())] == [(1, [miss])]
    Answer.objects.update(sure=False)
    assert leaks_in(Answer.objects.all()) == []


def test_an_answer_that_cannot_be_read_holds_up_no_others(miss):
    Answer.objects.update(fault="", why=None, why_version=0, request={})
    graded.diagnose_older()
    assert Answer.objects.get().fault == Fault.OTHER


def test_a_faults_drill_deals_fresh_hands_that_tempt_it(miss, trial_user, api):
    Answer.objects.update(fault=Fault.FLUSH_DRAW)
    started = api(trial_user).post("/api/v1/drills/", {"fault": "flush_draw", "size": 4}).json()
    fresh = DrillSession.objects.get(pk=started["id"]).questions.filter(reason="new")
    assert (started["title"], bool(fresh)) == ("Breaking flush draws", True)
    for question in fresh:
        assert question.spot.key != miss.spot.key and question.spot.kind == "opening"
        assert tempts(question.spot.analysis.result, Fault.FLUSH_DRAW)


def test_anyone_can_drill_hands_that_the_read_decides(trial_user, api):
    started = api(trial_user).post("/api/v1/drills/", {"fault": "misread", "size": 2}).json()
    positions = [question.spot.position for question in Question.objects.filter(session=started["id"])]
    assert len(positions) == 2
    for position in positions:
        unread = solver.estimate(replace(position, reads=False)).best.board
        assert judge(solver.estimate(position), unread).is_miss


@pytest.mark.parametrize("asked", [{"fault": "other"}, {"fault": "foul", "format": "deuce"}])
def test_a_faults_drill_takes_no_other_filter(trial_user, api, asked):
    assert api(trial_user).post("/api/v1/drills/", asked).status_code == 400
