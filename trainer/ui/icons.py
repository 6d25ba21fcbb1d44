"""Line icons on a 24 by 24 grid."""

from typing import Final

from django.utils.html import format_html
from django.utils.safestring import SafeString

PATHS: Final = {
    "arrow": "M5 12h14M13 6l6 6-6 6",
    "bolt": "M13 3 5 13.5h6.5L11 21l8-10.5h-6.5z",
    "book": "M12 6.5C10 5 7 4.5 3 5v13.5c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5V5c-4-.5-7 0-9 1.5zV20",
    "cards": "M10 3.5h9a1 1 0 0 1 1 1v13a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-13a1 1 0 0 1 1-1zM6 6.5l-3 1L6.5 21l3-.7",
    "chart": "M4 4v16h16M8 15l4-4.5 3 2.5 5-6",
    "check": "m5 12.5 4.5 4.5L19 7.5",
    "clock": "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3.5 2",
    "cross": "m6 6 12 12M18 6 6 18",
    "down": "m7 10 5 5 5-5",
    "download": "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
    "picture": "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.01",
    "exit": "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
    "flame": "M12 3c.5 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-3.5 2.5-5l1.5 2c1.5-2 2-5 2-9z",
    "list": "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
    "lock": "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
    "menu": "M4 7h16M4 12h16M4 17h16",
    "people": "M9 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM3 20a6 6 0 0 1 12 0M16 5.5a3 3 0 0 1 0 5.5M18 15a6 6 0 0 1 3 5",
    "person": "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20.5c.5-3.5 3-5.5 7-5.5s6.5 2 7 5.5",
    "plus": "M12 5v14M5 12h14",
    "pulse": "M3 12h4l2.5-6 5 12 2.5-6h4",
    "search": "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20",
    "sliders": "M4 7h16M4 17h16M9 4v6M15 14v6",
    "sun": "M7 16a5 5 0 0 1 10 0M3 16h18M7 20h10M12 4.5v3M4.5 8l2 2M19.5 8l-2 2",
    "target": "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM12 12h.01",
}


def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', PATHS[name])
