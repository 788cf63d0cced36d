"""Which language the pages are in."""


def test_pages_are_in_the_browsers_language_and_can_be_switched(project, annotator):
    def screen(language):
        return annotator.browser.get(
            annotator.url("label/", root=""), headers={"Accept-Language": language}
        ).text

    assert "元に戻す" in screen("ja")
    assert "Undo" in screen("en-US")
    annotator.browser.post("/language/", {"language": "ja"})
    assert "元に戻す" in screen("en-US")
