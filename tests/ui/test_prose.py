import pytest

from trainer.ui.templatetags.prose import linked


def test_a_web_address_becomes_a_link_without_the_stop_after_it():
    assert linked("See https://example.com/a?b=1&c=2.") == (
        'See <a href="https://example.com/a?b=1&amp;c=2" target="_blank" rel="nofollow noopener noreferrer">'
        "https://example.com/a?b=1&amp;c=2</a>."
    )


@pytest.mark.parametrize(
    "text", ["<b>kings</b>", "javascript:alert(1)", "ann@example.com", "Kings.Then aces", 'https://a.com/"onclick="x']
)
def test_all_else_stays_text(text):
    shown = linked(text).replace('<a href="https://a.com/" target="_blank" rel="nofollow noopener noreferrer">', "")
    assert not set(shown.replace("</a>", "")) & set('<>"')
