"""The results as Markdown tables, beside the papers' own figures. Unfinished runs are left out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from benchmarks.papers.runs import KATO, KINDS, Result
from extractor.methods import METHODS
from extractor.metrics import figures
from extractor.sentences import FACTOR, LABELS, RELATED, WRONG

Results = Mapping[str, Result]
Row = Iterable[str]

KATO_TABLE_1 = {
    "entropy-mlp": (0.827, 0.724, 0.772),
    "scdv-mlp": (0.358, 0.724, 0.523),
    "word2vec-mlp": (0.462, 0.859, 0.601),
    "word2vec-lstm": (0.609, 0.834, 0.704),
    "elmo-mlp": (0.376, 0.945, 0.538),
    "elmo-lstm": (0.723, 0.847, 0.780),
}
KATO_TABLE_2 = {
    "elmo-mlp": [(0.376, 0.945, 0.538), (0.406, 0.945, 0.568), (0.413, 0.949, 0.575)],
    "elmo-lstm": [(0.723, 0.847, 0.780), (0.787, 0.859, 0.821), (0.796, 0.876, 0.835)],
}
KONDO_TABLES = {
    "paper: prior method": [(0.284, 0.108, 0.608), (0.33, 0.72, 0.45), (0.48, 0.68, 0.56)],
    "paper: ensemble": [(0.653, 0.203, 0.144), (0.55, 0.92, 0.69), (0.80, 0.86, 0.83)],
}
KONDO_RUNS = {
    "labelled/clue-keyword": "`clue-keyword`",
    "kondo/mix": "`ensemble`, paper preset and table 1's mix",
    "kondo/preset": "`ensemble`, paper preset, labels only",
    "labelled/ensemble": "`ensemble`, defaults",
}
SOURCES = ("automatic", "labelled")


def show(results: Results) -> None:
    for title, rows in {
        "Every method, with default settings: factor F1": every_method(results),
        "Kato's table 1: precision / recall / F1 on tanshin": kato_1(results),
        "Kato's table 2: precision / recall / F1 on tanshin": kato_2(results),
        "Kondo's tables 2 and 3, on the sentences that pass both filters": kondo(results),
        "Watchers-similar sentences: the share of factors": similarity(results),
    }.items():
        header, *body = map(list, rows)
        print(f"### {title}\n")
        print(*(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)), "", sep="\n")


def _joined(values: Iterable[float | None], digits: int = 3) -> str:
    return " / ".join("-" if value is None else f"{value:.{digits}f}" for value in values)


def every_method(results: Results) -> Iterator[Row]:
    yield "method", *KINDS, "threshold", "context weight", "training, s", "sentences/s"
    for method in METHODS:
        if result := results.get(f"labelled/{method}"):
            scores = [f"{result['tests'][kind]['strict']['f1']:.3f}" for kind in KINDS]
            chosen = [f"{result['chosen'][name]:g}" for name in ("threshold", "context_weight")]
            rate = round(result["sentences_a_second"], -2)
            yield f"`{method}`", *scores, *chosen, f"{result['seconds']:.0f}", f"{rate:,.0f}"


def _with_context(results: Results, method: str, window: int) -> Iterator[str]:
    for source in SOURCES:
        result = results.get(f"{source}/{method}")
        yield _joined(result["context"][window].values()) if result else ""


def kato_1(results: Results) -> Iterator[Row]:
    yield "method", "paper", "automatic labels", "labelled/train", "training on automatic labels, s"
    for method in KATO:
        automatic = results.get(f"automatic/{method}")
        seconds = f"{automatic['seconds']:.0f}" if automatic else ""
        yield f"`{method}`", _joined(KATO_TABLE_1[method]), *_with_context(results, method, 0), seconds


def kato_2(results: Results) -> Iterator[Row]:
    yield "method", "c", "paper", "automatic labels", "labelled/train"
    for method, published in KATO_TABLE_2.items():
        for window, paper in enumerate(published):
            yield f"`{method}`", str(window), _joined(paper), *_with_context(results, method, window)


def kondo(results: Results) -> Iterator[Row]:
    yield (
        "system",
        "extracted: factor / related / wrong",
        "factor: P / R / F1",
        "factor or related: P / R / F1",
        "recall of all factors",
    )
    for name, published in KONDO_TABLES.items():
        yield name, *(_joined(group, 2) for group in published), ""
    for run, name in KONDO_RUNS.items():
        if result := results.get(run):
            truth = [label for label, _ in result["filtered"]]
            said = [FACTOR if taken else WRONG for _, taken in result["filtered"]]
            extracted = Counter(label for label, taken in result["filtered"] if taken)
            # As in the paper, the lenient figures judge the same extracted sentences as the strict ones.
            both = figures(truth, said, {FACTOR}), figures(truth, said, {FACTOR, RELATED})
            judged = [(found["precision"], found["recall"], found["f1"]) for found in both]
            shares = [extracted[label] / max(1, extracted.total()) for label in LABELS]
            groups = shares, *judged, [extracted[FACTOR] / result["factors"]]
            yield name, *(_joined(group, 2) for group in groups)


def similarity(results: Results) -> Iterator[Row]:
    yield (
        "notes and filings of",
        "sentences",
        "all",
        "a random 500",
        "the top 500",
        "top / all",
        "top 500, factor or related",
    )
    for part, groups in results.get("kondo/similarity", {}).get("pools", {}).items():
        counts = {name: Counter(labels) for name, labels in groups.items()}
        share = {name: labels[FACTOR] / labels.total() for name, labels in counts.items()}
        useful = 1 - counts["top"][WRONG] / counts["top"].total()
        cells = [f"{value:.0%}" for value in share.values()]
        yield (
            f"labelled/{part}",
            f"{counts['all'].total():,}",
            *cells,
            f"{share['top'] / share['all']:.1f}",
            f"{useful:.0%}",
        )
