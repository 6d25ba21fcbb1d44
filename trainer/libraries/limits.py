"""Limits on what a player may generate or upload. The operator's commands have none."""

from typing import Final

MOST_NAME_CHARACTERS: Final = 80
MOST_LIBRARIES: Final = 50
MOST_GENERATED: Final = 2_000
MOST_GENERATED_TAIWANESE: Final = 500  # all 105 sets are kept, and an export must fit the import limit
MOST_HAND_LIST_BYTES: Final = 1_000_000
MOST_IMPORTED: Final = 5_000
MOST_IMPORT_BYTES: Final = 40_000_000
MOST_LISTED_ERRORS: Final = 20
