from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trainer.core.errors import PlanRefusal
from trainer.plans import ledger
from trainer.plans.access import access_for
from trainer.plans.models import Feature, LedgerEntry, Plan, Subscription
from trainer.plans.periods import month_around


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def left(user):
    return access_for(user).solves_left


@pytest.mark.parametrize(
    ("anchor", "moment", "start", "end"),
    [
        ("2027-01-31 09:00", "2027-02-28 08:59", "2027-01-31 09:00", "2027-02-28 09:00"),
        ("2027-01-31 09:00", "2027-02-28 09:00", "2027-02-28 09:00", "2027-03-31 09:00"),
        ("2027-01-31 09:00", "2027-04-30 12:00", "2027-04-30 09:00", "2027-05-31 09:00"),
        ("2027-12-31 09:00", "2028-02-28 12:00", "2028-01-31 09:00", "2028-02-29 09:00"),
        ("2028-02-29 09:00", "2029-03-01 00:00", "2029-02-28 09:00", "2029-03-29 09:00"),
        ("2028-02-29 09:00", "2032-02-29 09:00", "2032-02-29 09:00", "2032-03-29 09:00"),
        ("2027-11-15 09:00", "2028-01-01 00:00", "2027-12-15 09:00", "2028-01-15 09:00"),
    ],
)
def test_month_ends_and_leap_days(anchor, moment, start, end):
    assert month_around(at(anchor), at(moment)) == (at(start), at(end))


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.timezones()),  # noqa: DTZ001
    st.timedeltas(timedelta(), timedelta(days=4000)),
)
def test_months_follow_one_another_with_no_gap(anchor, later):
    moment = anchor.astimezone(UTC) + later
    start, end = month_around(anchor, moment)
    assert start <= moment < end
    assert 28 <= (end - start).days <= 31
    assert month_around(anchor, end)[0] == end


def test_the_trial_lapses_to_free_after_fourteen_days(trial_user):
    end = trial_user.date_joined + timedelta(days=14)
    last = access_for(trial_user, now=end - timedelta(seconds=1))
    assert (last.plan.slug, last.solves_left, last.renews_at, last.ends_at) == ("trial", 25, None, end)
    lapsed = access_for(trial_user, now=end)
    assert (lapsed.plan.slug, lapsed.solves_left, lapsed.renews_at) == ("free", 0, None)


def test_a_yearly_plan_renews_its_solves_each_month_and_then_lapses(trial_user, clock):
    Subscription.objects.create(
        user=trial_user, plan_id="pro", interval="yearly", starts_at=at("2028-01-31"), ends_at=at("2029-01-31")
    )
    clock(at("2028-02-28"))
    ledger.spend(user=trial_user, reference="test:1", description="A library", amount=1000)
    with pytest.raises(PlanRefusal, match=r"all 1,000 .* renew on 29 February 2028\. High Roller gives 10,000"):
        ledger.spend(user=trial_user, reference="test:2", description="One more")
    clock(at("2028-02-29"))
    assert (left(trial_user), access_for(trial_user).renews_at) == (1000, at("2028-03-31"))
    clock(at("2029-01-30"))
    assert (left(trial_user), access_for(trial_user).renews_at) == (1000, None)
    clock(at("2029-01-31"))
    assert access_for(trial_user).plan.slug == "free"
    assert trial_user.ledger.count() == 1


def test_the_26th_trial_solve_is_refused_with_the_reason_and_leaves_no_record(trial_user):
    for number in range(25):
        ledger.spend(user=trial_user, reference=f"test:{number}", description="A solve")
    with pytest.raises(PlanRefusal) as refused:
        ledger.spend(user=trial_user, reference="test:26", description="A solve")
    assert refused.value.to_json()["error"] == {
        "code": "quota_exhausted",
        "message": "You have used all 25 solves of the Trial plan. They do not renew. Pro gives 1,000 a month.",
        "required_plan": "pro",
        "renews_at": None,
    }
    assert LedgerEntry.objects.count() == 25


def test_a_cost_above_what_is_left_takes_nothing(trial_user):
    with pytest.raises(PlanRefusal, match="costs 26 solves and you have 25 left"):
        ledger.spend(user=trial_user, reference="test:1", description="A library", amount=26)
    assert left(trial_user) == 25


def test_a_reference_is_charged_once_and_refunded_once(trial_user):
    for _ in range(2):
        ledger.spend(user=trial_user, reference="test:1", description="A solve")
    assert left(trial_user) == 24
    assert [ledger.refund(reference="test:1", description="Failed") for _ in range(2)] == [1, 0]
    assert ledger.refund(reference="never spent", description="Failed") == 0
    assert left(trial_user) == 25


def test_partial_refunds_never_pass_what_was_spent(pro_user):
    ledger.spend(user=pro_user, reference="test:1", description="A library", amount=10)
    refunds = [ledger.refund(reference="test:1", description="Cancelled", amount=6, part=part) for part in "aabc"]
    assert refunds == [6, 0, 4, 0]
    assert left(pro_user) == 1000


def test_a_late_refund_goes_to_the_month_that_paid(pro_user, clock):
    ledger.spend(user=pro_user, reference="test:1", description="A solve")
    clock(access_for(pro_user).renews_at)
    ledger.spend(user=pro_user, reference="test:2", description="A solve")
    ledger.refund(reference="test:1", description="Failed")
    assert left(pro_user) == 999


def test_a_refusal_names_the_cheapest_plan_that_allows_it(free_user, pro_user):
    with pytest.raises(PlanRefusal, match=r"not part of the Free plan\. Pro includes it"):
        access_for(free_user).require_solve("pineapple")
    with pytest.raises(PlanRefusal, match=r"Taiwanese is not part of the Pro plan\. High Roller includes it"):
        access_for(pro_user).require_solve("taiwanese")


def test_an_operators_edit_applies_at_once(free_user):
    Plan.objects.filter(slug="free").update(solves=2, formats=["deuce"], features=[Feature.SOLVE])
    access_for(free_user).require_solve("deuce")
    ledger.spend(user=free_user, reference="test:1", description="A solve")
    assert left(free_user) == 1


def test_one_setting_lifts_every_limit_for_accounts_but_not_visitors(free_user, settings):
    settings.UNLIMITED = True
    ledger.spend(user=free_user, reference="test:1", description="Every opening", amount=134_459)
    access = access_for(free_user)
    assert access.solves_left is None
    assert all(access.allows(feature, "jokers") for feature in Feature)
    assert not access_for(None).allows(Feature.SOLVE)
