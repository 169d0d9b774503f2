"""Reading the table's socket as the page does."""

import json


def frames_in(text):
    """The frame, and then the answer that came inside it, if one did."""
    frame = json.loads(text)
    answer = frame.pop("answer", None)
    return [frame, answer] if answer else [frame]
