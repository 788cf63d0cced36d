import pytest

from extractor.gold import USUAL_LICENCES, Terms, card_for_download, data_card, draw_pseudonyms
from tests.extractor.gold.invented import FACTS


def test_pseudonyms_follow_no_order_and_are_drawn_anew():
    first, second = (draw_pseudonyms([*range(30), 0]) for _ in range(2))
    assert sorted(first.values()) == [f"A{number:02}" for number in range(1, 31)]
    assert first != second
    assert sorted(first, key=first.get) != list(range(30))


def test_each_usual_licence_has_the_hubs_identifier_by_either_name():
    for name, identifier in USUAL_LICENCES.items():
        assert Terms(name).for_hub() == Terms(identifier).for_hub() == {"license": identifier}


@pytest.mark.parametrize(
    ("licence", "name"), [("CC BY 4.0（社内に限る）", "custom"), ("Research Only, v2", "research-only-v2")]
)
def test_any_other_licence_is_other(licence, name):
    assert Terms(licence).for_hub() == {"license": "other", "license_name": name}


def test_a_guideline_with_the_cards_own_heading_is_left_out_whole():
    card = data_card(FACTS | {"guideline": {1: "秘密\n\n## Guideline\n\n秘密"}})
    assert card_for_download(card) == card
    assert "秘密" not in card_for_download(card, with_guideline=False, terms=Terms("MIT"))
