"""Cards from a screenshot. `reading.read_picture` is the way in; `files` alone can be imported without OpenCV."""
