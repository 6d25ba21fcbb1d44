import csv
import io
from dataclasses import replace

import pytest
from django.core.management import call_command

import solver
from solver.game.formats import FORMATS
from solver.game.suits import SUIT_MAPS, relabel_text
from tests.libraries.helpers import heading_for, make_library, solved_hands
from trainer.core.errors import Conflict, PlanRefusal
from trainer.libraries import exports, figures, files, selectors, services
from trainer.libraries.handlist import read_hand_file, read_hand_list
from trainer.libraries.models import Candidate, Library, Opening
from trainer.libraries.records import MIXED_ENGINES, measured_sets
from trainer.plans.access import access_for
from trainer.solves.services import submit

pytestmark = pytest.mark.django_db


def exported(library):
    return "".join(files.write_library(library.heading, exports.solved_openings(library))).encode()


def rows():
    return [list(model.objects.values()) for model in (Library, Opening, Candidate)]


def test_the_shipped_files_load_once():
    loaded = services.load_starter_libraries()
    assert {library.slug for library in loaded} == set(FORMATS)
    assert all(library.size == library.openings.count() > 0 for library in loaded)
    printed = io.StringIO()
    call_command("load_libraries", stdout=printed)
    assert printed.getvalue() == "The starter libraries are up to date.\n"


def test_loading_again_changes_nothing_and_a_newer_file_keeps_its_rows(tmp_path):
    first, second, third = solved_hands()[:3]
    files.save_library(tmp_path / "pineapple.json.gz", heading_for(), [first, second])
    [library] = services.load_starter_libraries(tmp_path)
    before, kept = rows(), library.openings.get(number=2)
    assert services.load_starter_libraries(tmp_path) == []
    assert rows() == before

    newer = [replace(each, engine="newer") for each in (second, third)]
    files.save_library(tmp_path / "pineapple.json.gz", replace(heading_for(), engine="newer"), newer)
    [again] = services.load_starter_libraries(tmp_path)
    assert (again.pk, again.size, again.engine) == (library.pk, 2, "newer")
    assert again.openings.get(number=1).pk == kept.pk
    assert list(exports.solved_openings(again)) == newer


@pytest.mark.parametrize("suits", SUIT_MAPS[1::7])
def test_an_opening_is_found_and_judged_in_any_suits(starter, suits):
    stored = starter.openings.get(seat="button")
    position = stored.position.relabel(suits)
    opening, onto = selectors.find_opening([starter], position)
    result = figures.result_of(opening, onto)
    assert opening == stored
    assert solver.parse_request(result["request"]).position == position
    yours, best = figures.judge(opening, relabel_text(stored.best_board, suits), onto)
    assert yours == best
    assert (yours["loss"], yours["ev"]) == (0, stored.ev)


def test_suit_twins_are_one_answer(db):
    opening = make_library(hands=["8s 8h 5d 4d 2c"]).openings.get()
    eights = [card for card in opening.hand.split() if card[0] == "8"]
    rest = " ".join(opening.hand.split()[2:])
    one, other = (figures.judge(opening, f"{top} / {middle} / {rest}")[0] for top, middle in (eights, eights[::-1]))
    assert one["board"] != other["board"]
    assert (one["ev"], one["loss"]) == (other["ev"], other["loss"])


def test_an_estimated_set_is_rolled_out_and_kept_once(starter):
    opening, suits = starter.openings.first(), SUIT_MAPS[9]
    worst = figures.result_of(opening, suits)["candidates"][-1]
    assert (worst["method"], worst["foul_rate"]) == ("estimate", None)
    result = solver.solve(figures.rollout_request(opening, worst["board"], suits))
    count = opening.candidates.count()
    for _ in range(2):
        services.store_rollout(opening=opening, result=result)
    yours, best = figures.judge(opening, worst["board"], suits)
    assert opening.candidates.count() == count + 1
    assert (yours["method"], yours["rollouts"], yours["tied"]) == ("rollouts", best["rollouts"], False)
    assert yours["loss"] == pytest.approx(best["ev"] - yours["ev"], abs=2 * best["ci95"])
    assert files.read_library(exported(starter))[1] == list(exports.solved_openings(starter))


def test_a_set_rolled_out_by_another_engine_is_marked():
    [record] = solved_hands(hands=["As Ah Kd 7c 2s"])
    only = [str(record.best_board), record.to_result()["candidates"][-1]["board"]]
    result = solver.solve(record.position.to_json() | {"only": only, "rollouts": 50})
    assert record.with_rollout(result).notes == []
    assert replace(record, engine="older").with_rollout(result).notes == [MIXED_ENGINES]


def test_a_later_set_that_beats_the_best_takes_the_lead(db):
    [record] = solved_hands(hands=["As Ah Kd 7c 2s"])
    worst = record.to_result()["candidates"][-1]["board"]
    weak = solver.solve(record.position.to_json() | {"effort": "quick", "only": [worst], "rollouts": 300})
    missed_by_the_screen = replace(record, measured=measured_sets(record.position, weak))
    library = services.replace_starter_library(heading=heading_for(), openings=[missed_by_the_screen])
    opening = library.openings.get()
    services.store_rollout(
        opening=opening, result=solver.solve(figures.rollout_request(opening, str(record.best_board)))
    )
    opening = library.openings.get()
    old, best = figures.judge(opening, worst)
    assert opening.best_board == best["board"] == str(record.best_board)
    assert opening.gap == old["loss"] > 2
    assert not old["tied"]


def test_a_library_answers_a_solve_for_free_in_any_suits(starter, trial_user):
    solve = submit(user=trial_user, request={"hand": "Ac Ad Kh 7s 2c", "effort": "quick"})
    assert (solve.status, solve.origin, solve.result["request"]["hand"]) == ("done", "library", "Ad Ac Kh 7s 2c")
    assert solve.result["candidates"][0]["ev"] == starter.openings.first().ev
    assert access_for(trial_user).solves_left == 25


@pytest.mark.parametrize("change", [{"house": {"middle_trips": 0}}, {"stack": 20}, {"effort": "standard"}])
def test_a_library_never_answers_another_question(starter, trial_user, change):
    assert submit(user=trial_user, request={"hand": "As Ah Kd 7c 2s", "effort": "quick"} | change).status == "queued"


def test_private_imported_and_outdated_libraries_answer_nobody_else(private, high_roller, outsider):
    imported = services.import_file(user=high_roller, content=exported(private))
    services.change_library(library=imported, shared=True)
    outdated = make_library(hands=["As Ah Kd 7c 2s"])
    Library.objects.filter(pk=outdated.pk).update(fantasy_values={"14": 1})
    request = {"hand": "As Ah Kd 7c 2s", "effort": "quick"}
    assert submit(user=outsider, request=request).status == "queued"
    assert submit(user=high_roller, request=request).status == "done"


@pytest.mark.parametrize("format", ["pineapple", "taiwanese"])
def test_an_export_imports_whole_and_is_marked(high_roller, format):
    library = make_library(format, owner=high_roller)
    imported = services.import_file(user=high_roller, content=exported(library))
    assert exported(imported) == exported(library)
    assert (imported.source, imported.shared, imported.size) == ("imported", False, library.size)
    assert figures.result_of(imported.openings.first())["imported"]


def test_an_import_is_whole_or_nothing_and_within_the_plan(private, pro_user):
    before = rows()
    with pytest.raises(solver.InputError, match="Opening 2"):
        services.import_file(user=pro_user, content=exported(private).replace(b"]}\n]}", b",0]}]}"))
    taiwanese = "".join(files.write_library(heading_for("taiwanese"), solved_hands("taiwanese")))
    with pytest.raises(PlanRefusal, match="High Roller"):
        services.import_file(user=pro_user, content=taiwanese.encode())
    assert rows() == before


def test_an_account_holds_only_so_many_libraries(private, high_roller, monkeypatch):
    monkeypatch.setattr(services, "MOST_LIBRARIES", 1)
    with pytest.raises(Conflict, match="Delete one"):
        services.import_file(user=high_roller, content=exported(private))


def test_csv_runs_no_formula_and_reads_back_as_a_hand_list(high_roller, tmp_path):
    library = make_library(owner=high_roller, name="=HYPERLINK(1)")
    exports.save_export(library, tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_bytes()
    table = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert len(table) == Candidate.objects.count()
    assert {row["library"] for row in table} == {"'=HYPERLINK(1)"}
    assert float(table[0]["ev"]) == pytest.approx(library.openings.first().ev, abs=1e-4)
    deals = read_hand_list(read_hand_file(content), library.rules).deals
    assert [(deal.hand, deal.opponents) for deal in deals] == list(library.openings.values_list("hand", "opponents"))


def test_plans_decide_which_libraries_open(starter, private, free_user, trial_user, high_roller, outsider):
    make_library("taiwanese")
    shared = make_library(owner=outsider, shared=True, hands=["As Ah Kd 7c 2s"])
    lapsed = make_library(owner=free_user, hands=["As Ah Kd 7c 2s"])

    def slugs(user):
        return set(selectors.usable_libraries(user).values_list("slug", flat=True))

    assert slugs(free_user) == {"pineapple", lapsed.slug}
    assert slugs(trial_user) == {"pineapple", shared.slug}
    assert slugs(high_roller) == {"pineapple", "taiwanese", shared.slug, private.slug}


def test_random_openings_are_different_and_filtered(starter):
    chosen = selectors.random_openings(selectors.filter_openings(starter.openings.all(), seat="first"), 9)
    assert sorted(opening.number for opening in chosen) == [1, 2, 3, 4, 5]
