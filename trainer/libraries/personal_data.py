from trainer.accounts.export import Exported
from trainer.libraries.models import Library, Opening, PlannedOpening

TABLES = [
    Exported(Library, by="owner"),
    Exported(
        Opening,
        by="library__owner",
        without=["analysis"],
        more=lambda opening: {
            "candidates": [each.to_json() for each in opening.analysis.shown_as(opening.position).measured]
        },
        related=["analysis", "library"],
    ),
    Exported(PlannedOpening, by="library__owner"),
]
