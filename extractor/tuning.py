"""Kato and Sakai, section 6: 3-fold cross-validation with Bayesian search, and a small grid for ELMo."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain, product
from typing import Any

from extractor.base.examples import labels_of
from extractor.base.settings import check_number
from extractor.base.splits import Split, folds
from extractor.errors import InputError
from extractor.methods import method_named
from extractor.metrics import score
from extractor.models.training import excluding, train
from extractor.progress import Progress, nth_portion, portion, silent
from extractor.sentences import FACTOR, Sentence

TRIALS = 20

Params = dict[str, Any]
_Objective = Callable[[Params, int, int], float]
"""From some settings, the number of their trial and the number of trials, to the F1 that they give."""

_FOLDS = 3
_NETWORK = ("units", "dropout", "learning_rate")
_SEARCHED = {
    "tfidf": ("ngrams",),
    "scdv": ("clusters",),
    "logistic": ("regularisation",),
    **dict.fromkeys(("mlp", "cnn", "lstm", "bilstm"), _NETWORK),
}
_RANGES: dict[str, tuple[Any, Any]] = {
    "ngrams": (1, 3),
    "clusters": (10, 80),
    "regularisation": (0.003, 3.0),
    "units": (32, 256),
    "dropout": (0.05, 0.6),
    "learning_rate": (0.0003, 0.01),
}
_ELMO_GRID: dict[str, tuple[float, ...]] = {"units": (100, 200), "learning_rate": (0.003, 0.001)}


def tune(
    sentences: Iterable[Sentence],
    method: str = "ensemble",
    *,
    trials: int = TRIALS,
    validation: Iterable[Sentence] = (),
    corpus: Iterable[Sentence] = (),
    seed: int = 0,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Params:
    """The `settings` for `train`, whose arguments this takes, that give the best F1 on unseen companies.

    The settings given stay as they are, and the defaults are always among those tried.
    """
    check_number("trials", trials)
    definition, fixed = method_named(method), dict(settings or {})
    defaults, parts = definition.settings(preset, fixed), list(chain(*definition.members))
    options |= {"validation": list(validation), "corpus": list(corpus), "seed": seed, "preset": preset}
    splits = _checked_folds(excluding(sentences, options["validation"]), seed)

    def objective(params: Params, done: int, total: int) -> float:
        step_progress = nth_portion(progress, done, total)
        return _cross_validate(splits, step_progress, method=method, settings=params | fixed, **options)

    if "elmo" in parts:
        grid = {name: values for name, values in _ELMO_GRID.items() if name not in fixed}
        return _grid_search(grid, objective, trials) | fixed
    searched = [name for part in parts for name in _SEARCHED.get(part, ()) if name not in fixed]
    if not searched:
        return fixed
    start = {name: getattr(defaults, name) for name in searched}
    return _bayesian_search(start, objective, trials, seed) | fixed


def _checked_folds(sentences: list[Sentence], seed: int) -> list[Split]:
    splits = folds(sentences, _FOLDS, seed)
    if any(not tested or len(set(labels_of(trained))) < 2 for trained, tested in splits):
        raise InputError("Tuning needs two different labels in more companies. Label some more first.")
    return splits


def _cross_validate(splits: list[Split], progress: Progress, **options: Any) -> float:
    """The F1 of all the folds' predictions together."""
    truth: list[str] = []
    predicted: list[str] = []
    for done, (trained, tested) in enumerate(splits):
        step_progress = nth_portion(progress, done, len(splits))
        model = train(trained, progress=portion(step_progress, 0, 0.9), **options)
        truth += labels_of(tested)
        predicted += model.decide(model.predict(tested, portion(step_progress, 0.9, 1)))
    return score(truth, predicted)["strict" if FACTOR in truth else "lenient"]["f1"] or 0.0


def _grid_search(grid: Mapping[str, Iterable[float]], objective: _Objective, trials: int) -> Params:
    candidates = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())][:trials]
    results = [objective(params, done, len(candidates)) for done, params in enumerate(candidates)]
    return candidates[results.index(max(results))]


def _bayesian_search(start: Params, objective: _Objective, trials: int, seed: int) -> Params:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(
        direction="maximize", sampler=optuna.samplers.TPESampler(n_startup_trials=5, seed=seed)
    )
    study.enqueue_trial(start)
    for done in range(trials):
        trial = study.ask()
        params: Params = {}
        for name, default in start.items():
            suggest: Any = trial.suggest_int if isinstance(default, int) else trial.suggest_float
            params[name] = suggest(name, *_RANGES[name], log=True)
        study.tell(trial, objective(params, done, trials))
    return study.best_params
