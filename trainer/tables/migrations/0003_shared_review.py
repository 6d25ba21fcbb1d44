"""Moves finished hands and their decisions to the hands app, with their ids and figures."""

from typing import Any

from django.core.management.color import no_style
from django.db import migrations, models

from solver import Candidate
from solver.game.cards import cards_of
from solver.game.histories import PlayedHand
from solver.game.notation import parse_board, parse_cards
from solver.game.record import HandRecord, play_out
from solver.game.rules import parse_rules
from solver.study.grading import Verdict
from solver.study.review import choices
from trainer.analysis.migrations._release_1 import converting, each
from trainer.hands import keeping
from trainer.hands.models import Decision


def convert(apps: Any) -> None:
    sessions = apps.get_model("hands", "Session").objects
    for table in each(apps.get_model("tables", "Table").objects.all()):
        name = f"{parse_rules(table.format).format.name}, {table.bots} bot{'s' * (table.bots > 1)}"
        times = {"created_at": table.created_at, "updated_at": table.played_at}
        table.session = sessions.create(owner_id=table.owner_id, source="trainer", name=name, **times)
        table.save(update_fields=["session"])
        for hand in each(table.hands.all()):
            decisions = list(hand.decisions.order_by("street"))
            if hand.showdown:
                hand.played = _moved(apps, table, hand, decisions)
            else:
                hand.verdicts = [{"street": old.street, "yours": old.yours, "best": old.best} for old in decisions]
            hand.save(update_fields=["played", "verdicts"])


def _moved(apps: Any, table: Any, hand: Any, decisions: list[Any]) -> Any:
    rules = parse_rules(table.format, table.house).at_prices(hand.prices)
    boards = (parse_board(text, rules.format) for text in hand.placed)
    deck = [cards_of(parse_cards(name, jokers=True))[0] for name in hand.deck]
    start = HandRecord(rules, tuple(hand.fantasy), hand.button, table.stack)
    record = play_out(start, deck, lambda seat, position: next(boards))
    names = ("You", *(f"Bot {seat}" if table.bots > 1 else "Bot" for seat in range(1, table.bots + 1)))
    faced = choices(record, 0)
    graded = [(faced[old.street], Verdict(*map(Candidate.from_json, (old.yours, old.best)))) for old in decisions]
    # As a glance, so that no diagnosis holds up the upgrade. A worker adds them later.
    new = keeping.draft(PlayedHand(record, 0, names), graded, Decision.Depth.GLANCE)
    kept = {name: getattr(hand, name) for name in ("id", "number", "rollout", "rollout_attempts", "created_at")}
    place = {"owner_id": table.owner_id, "session_id": table.session_id, "fingerprint": None}
    played = _copied(apps, "Hand", new.hand, kept | place)
    for old, decision in zip(decisions, new.decisions, strict=True):
        kept = {name: getattr(old, name) for name in ("id", "yours", "best", "analysis_id")}
        _copied(
            apps, "Decision", decision, kept | {"hand_id": hand.pk, "depth": "rollout" if old.rolled_out else "look"}
        )
    return played


def _copied(apps: Any, name: str, row: Any, changes: dict[str, Any]) -> Any:
    model = apps.get_model("hands", name)
    return model.objects.create(**{f.attname: getattr(row, f.attname) for f in model._meta.concrete_fields} | changes)


def count_on(apps: Any, editor: Any) -> None:
    """PostgreSQL's sequences do not notice ids that were given to them."""
    moved = [apps.get_model("hands", name) for name in ("Hand", "Decision")]
    for statement in editor.connection.ops.sequence_reset_sql(no_style(), moved):
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("hands", "0001_initial"), ("tables", "0002_analyses")]

    operations = [
        migrations.AddField(
            "table", "session", models.OneToOneField("hands.session", models.CASCADE, null=True, related_name="table")
        ),
        migrations.AddField("table", "stacks", models.JSONField(null=True, help_text="Table stakes, by seat.")),
        migrations.AddField(
            "table", "button_stays", models.BooleanField(default=False, help_text="While anyone is in Fantasyland.")
        ),
        migrations.AddField(
            "hand", "played", models.OneToOneField("hands.hand", models.CASCADE, null=True, related_name="deal")
        ),
        migrations.AddField(
            "hand", "verdicts", models.JSONField(default=list, help_text="On the player's sets, until the showdown.")
        ),
        converting(convert),
        migrations.RunPython(count_on),
        migrations.AlterField(
            "table", "session", models.OneToOneField("hands.session", models.CASCADE, related_name="table")
        ),
        migrations.RemoveConstraint("hand", "rolled_out_after_showdown"),
        migrations.RemoveField("hand", "rollout"),
        migrations.RemoveField("hand", "rollout_attempts"),
        migrations.DeleteModel("Decision"),
    ]
