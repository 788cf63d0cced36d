"""The commands that need no database: methods, train, evaluate, extract and pretrain."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

import extractor
from annotator.cli import main
from extractor import Sentence
from extractor.methods import METHODS
from tests.extractor.fast.corpora import corpus
from tests.extractor.invented import MECAB, comments, filings, write_rows

QUICK = ["--method", "tfidf-lr", "--analyser", "mecab"]


@pytest.fixture
def youin(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows(tmp_path / "labels.jsonl", filings())

    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    settings = {"window": 1, "context_weight": 0.1}
    extractor.train(filings(), "tfidf-lr", analyser=MECAB, settings=settings).save(folder)
    return folder


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_methods_lists_the_papers_twelve_and_the_encoder_name_first(youin):
    names = [line.split()[0] for line in youin("methods")[1].splitlines()]
    assert names == [*METHODS, "encoder"]
    assert len(METHODS) == 12


def test_train_then_evaluate(youin, tmp_path):
    (tmp_path / "words.txt").write_bytes("営業利益\r\n".encode("cp932"))
    options = [
        "--dictionary",
        "words.txt",
        "--preset",
        "paper",
        "--seed",
        3,
        "--set",
        "ngrams=3",
        "--threshold",
        0.4,
    ]
    assert youin("train", "labels.jsonl", *QUICK, "--out", "model", *options)[0] == 0
    model = extractor.load("model")
    assert (model.analyser.words, model.seed, model.settings.ngrams, model.threshold) == (
        ("営業利益",),
        3,
        3,
        0.4,
    )

    test = write_rows(tmp_path / "test.jsonl", [*filings([9]), Sentence("印のない文です。", "other")])
    status, out, err = youin("evaluate", test, "--model", "model")
    assert (status, json.loads(out)["n"], json.loads(out)["strict"]["f1"]) == (0, 24, 1)
    assert "1 of 25 sentences have no label" in err
    assert youin("evaluate", test, "--model", "model", "--format", "table")[1].count("1.000") == 6


def test_the_starter_is_the_default_and_can_be_built_on(youin):
    assert len(rows(youin("extract", "labels.jsonl")[1])) == 48
    assert json.loads(youin("evaluate", "labels.jsonl")[1])["strict"]["f1"] == 1
    assert youin("train", "labels.jsonl", *QUICK, "--on-starter", "--out", "m")[0] == 0
    assert extractor.load("m").base.method == "starter"


def test_train_with_tuning_and_validation(youin, tmp_path):
    validation = write_rows(tmp_path / "validation.jsonl", filings([20, 21]))
    status, out, err = youin(
        "train", "labels.jsonl", *QUICK, "--out", "m", "--tune", "--trials", 2, "--validation", validation
    )
    assert status == 0
    assert "regularisation" in err
    assert "validated on 48" in out


def test_train_with_no_labels_at_all(youin, tmp_path):
    unlabelled = write_rows(tmp_path / "filings.jsonl", [replace(s, label=None) for s in filings(range(12))])
    assert "No sentence in these files has a label" in youin("train", unlabelled, *QUICK, "--out", "m")[2]
    status, _, err = youin("train", unlabelled, *QUICK, "--out", "m", "--automatic")
    assert (status, "few factors" in err) == (0, True)
    assert (
        extractor.evaluate(extractor.load("m"), filings([14], labels=["factor", "wrong"]))["strict"]["f1"]
        > 0.7
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "labels.jsonl", "--out", "."], "is not a model"),
        (["train", "missing.jsonl", "--out", "m"], "missing.jsonl"),
        (["train", "labels.jsonl", "--out", "m", "--window", 99], "window must be"),
        (["train", "labels.jsonl", "--out", "m", "--set", "units=many"], "units must be"),
        (["train", "labels.jsonl", "--out", "m", "--dictionary", "missing.txt"], "missing.txt"),
        (
            ["train", "labels.jsonl", *QUICK, "--out", "m", "--automatic", "--clues", "clues.txt"],
            "too little",
        ),
        (["train", "labels.jsonl", "--out", "m", "--method", "encoder"], "--embeddings NAME"),
        (["evaluate", "labels.jsonl", "--model", "."], "There is no model"),
        (["pretrain", "labels.jsonl", "--out", "e", "--epochs", 0], "epochs must be"),
    ],
)
def test_bad_input_gives_one_plain_message(youin, tmp_path, arguments, cause):
    (tmp_path / "clues.txt").write_text("が絶好調\n", encoding="utf-8")
    status, out, err = youin(*arguments)
    assert (status, out) == (1, "")
    assert cause in err


def test_extract_prints_the_factors_or_everything_with_the_library_scores(youin, model, tmp_path):
    sentences = filings(range(10, 17), size=160)  # More than one batch.
    path = write_rows(tmp_path / "new.jsonl", [replace(s, label="wrong") for s in sentences])
    everything = rows(youin("extract", path, "--model", model, "--all")[1])
    assert [
        {name: row[name] for name in s.as_row()} for row, s in zip(everything, sentences, strict=True)
    ] == [s.as_row() for s in sentences]
    expected = extractor.load(model).predict(sentences)[:, 0]
    assert [row["p_factor"] for row in everything] == pytest.approx(expected, abs=1e-5)
    assert rows(youin("extract", path, "--model", model)[1]) == [
        row for row in everything if row["label"] == "factor"
    ]


def test_what_extract_prints_is_never_read_back_as_peoples_labels(youin, model, tmp_path):
    out = youin("extract", "labels.jsonl", "--model", model, "--all")[1]
    assert {row["label_source"] for row in rows(out)} == {"model"}
    (tmp_path / "out.jsonl").write_text(out, encoding="utf-8")
    status, _, err = youin("evaluate", "out.jsonl", "--model", model)
    assert (status, "No sentence in these files has a label" in err) == (1, True)
    status, again, err = youin("extract", "out.jsonl", "--model", model, "--all")
    assert (status, rows(again), "label_source" in err) == (0, rows(out), True)


def test_the_librarys_factors_say_that_a_model_gave_them(model, tmp_path):
    found = extractor.extract(write_rows(tmp_path / "new.jsonl", filings([10])), model=extractor.load(model))
    assert {sentence.as_row()["label_source"] for sentence in found} == {"model"}


def test_extract_takes_the_fast_path_on_a_large_input_unless_told_not_to(youin, model, tmp_path, monkeypatch):
    monkeypatch.setattr(extractor.fast.scorer, "PATIENCE", 0)
    path = write_rows(tmp_path / "many.jsonl", corpus())
    _, quick, notice = youin("extract", path, "--model", model)
    _, full, silence = youin("extract", path, "--model", model, "--full-model")
    assert ("10,000 sentences took the fast path" in notice, silence) == (True, "")
    assert [row["text"] for row in rows(quick)] == [row["text"] for row in rows(full)]


def test_one_bad_file_does_not_stop_the_others(youin, model, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 nothing more")
    status, out, err = youin("extract", "broken.pdf", "missing.txt", "labels.jsonl", "--model", model)
    assert (status, len(rows(out))) == (1, 48)
    assert "broken.pdf" in err
    assert "missing.txt" in err


def test_the_filters_are_off_until_asked_for_and_say_what_they_drop(youin, model, tmp_path):
    texts = ["受注が好調に推移したため。", "海外で冷凍食品の需要が、前期比の受注が、販売が、ためでした。"]
    path = write_rows(tmp_path / "two.jsonl", [Sentence(text, f"note-{n}") for n, text in enumerate(texts)])
    for flags, expected in (([], texts), (["--clue-filter"], texts[:1]), (["--short-filter"], texts[1:])):
        _, out, err = youin("extract", path, "--model", model, *flags)
        assert [row["text"] for row in rows(out)] == expected
        assert ("1 of them likely factors" in err) == bool(flags)
    dropped = rows(youin("extract", path, "--model", model, "--short-filter", "--all")[1])[0]
    assert dropped["filtered"]
    assert dropped["label"] != "factor"


def test_the_table_shows_text_as_text(youin, model, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    path = write_rows(
        tmp_path / "odd.jsonl", [Sentence("[/red]受注:smile:\x1b[2J\u202eが好調。", "d", company="[b]社")]
    )
    out = youin("extract", "--no-causes", path, "--model", model, "--all", "--format", "table")[1]
    assert "[/red]受注:smile:" in out
    assert "[b]社" in out
    assert not {"\x1b", "\u202e"} & set(out)


def test_the_table_shows_text_as_text_beside_its_causes(youin, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text = "原材料価格の高騰により、営業利益は[/red]:smile:\x1b[2J減少しました。"
    out = youin(
        "extract", write_rows(tmp_path / "odd.jsonl", [Sentence(text, "d")]), "--all", "--format", "table"
    )[1]
    assert "▼input" in out
    assert "[/red]:smile:" in out
    assert "\x1b" not in out


def test_extract_loads_neither_django_nor_torch_for_a_linear_model(youin, model):
    code = (
        "import sys; from annotator.cli import main; main(sys.argv[1:]);"
        "sys.exit(bool({'django', 'torch', 'sklearn'} & set(sys.modules)))"
    )
    out = subprocess.check_output(
        [sys.executable, "-c", code, "extract", "labels.jsonl", "--no-causes", "--model", model]
    )
    assert len(rows(out.decode())) == 48


def test_pretrained_embeddings_can_be_trained_on(youin, tmp_path):
    corpus = write_rows(
        tmp_path / "corpus.jsonl",
        [
            Sentence(a.text + b.text, a.document, b.position)
            for a in comments(20)
            for b in filings([0], size=9)
        ],
    )
    status, out, _ = youin(
        "pretrain", corpus, "--out", "own", "--analyser", "mecab", "--size", 16, "--epochs", 1
    )
    assert (status, "perplexity" in out) == (0, True)
    youin(
        "train",
        "labels.jsonl",
        "--method",
        "elmo-mlp",
        "--analyser",
        "mecab",
        "--embeddings",
        "own",
        "--out",
        "m",
    )
    assert extractor.load("m").members[0].features.elmo.size == 16
