"""How a project reads its text."""

from annotator.db.queries import compiled
from annotator.models import Clue, Project, UserWord
from extractor.text.analyser import Analyser

_clues = compiled(
    lambda project_id, state: (
        Clue.objects.filter(project=project_id, state=state).order_by("text").values_list("text")
    )
)


def analyser(project: Project) -> Analyser:
    return Analyser(project.analyser, user_words(project))


def user_words(project: Project) -> list[str]:
    return list(UserWord.objects.filter(project=project).order_by("id").values_list("text", flat=True))


def clues(project: Project, state: str = Clue.State.ACCEPTED) -> list[str]:
    return [text for (text,) in _clues(project.pk, str(state))]


def filter_clues(project: Project) -> list[str] | None:
    """The clue filter's list, or None while that filter is off."""
    return clues(project) if project.clue_filter else None
