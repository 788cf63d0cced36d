"""Which column holds what, judged by the headers and by the first rows."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from extractor.errors import InputError
from extractor.readers import fields
from extractor.readers.documents import LabelsBy
from extractor.text.attributes import COLUMN_PREFIX
from extractor.text.dates import is_ambiguous, parse_date
from extractor.text.normalise import normalise
from extractor.text.split import JAPANESE, has_japanese

# For each field: the headers that mean it for certain, then those that may, if the cells agree.
_HEADERS = {
    "document": (
        "document|doc|docid|document(?:id|name|no)|文書|文書(?:id|番号|名)|書類管理番号",
        "id|.*(?:記録|面談|訪問|日報|報告|管理|レコード|note|record|report)(?:id|番号|no)",
    ),
    "position": ("", "position|位置|文番号|文の位置"),
    "page": ("", "page|ページ|頁"),
    "section": ("section", "セクション|見出し"),
    "label_source": ("labelsource", ""),
    "p_factor": ("pfactor", ""),
    "causes_source": ("causessource", ""),
    "causes": ("causes", ""),
    "label": ("labels?|ラベル|正解ラベル", "分類|判定|区分|class|category|cats"),
    "code": ("証券コード|銘柄コード|securit(?:y|ies)code|stockcode|seccode|ticker", "code|コード番号"),
    "date": (
        "",
        ".*(?:date|日付|日時|日|(?:年|対象|訪問|面談|報告)月度?)|date.*|timestamp|月度?|(?:year)?month",
    ),
    "company": (
        "company|companyname|(?:会社|企業|取引先|訪問先|顧客|法人|提出者|銘柄)名称?|社名|商号|会社|企業|取引先|訪問先",
        ".*(?:会社|企業|取引先|訪問先|面談先|顧客|得意先|融資先|貸出先|債務者|法人|相手先|往訪先|与信先|お客様|お客さま|事業者|事業所)(?:名|名称)?"
        "|先名|(?:customer|client|firm|issuer|account|organi[sz]ation|corp|corporation)(?:name)?",
    ),
    "text": (
        "text|sentence|本文|テキスト|文|文章",
        ".*(?:text|body|content|comment|note|memo|description|remark|detail)s?|data"
        "|.*(?:内容|コメント|メモ|所感|所見|記録|詳細|概要|状況|備考|理由|記述|事項|業況|本文|摘要|説明|経緯)",
    ),
}
_PATTERNS = {field: [re.compile(pattern or "(?!)") for pattern in pair] for field, pair in _HEADERS.items()}
OTHER_DATES = re.compile(
    "更新|次回|予定|期限|期日|生年|設立|創業|決算|完了|出力|取引開始|update|due|next|birth|created_at"
)
_VISIT_DATES = re.compile(
    "訪問|面談|往訪|来店|来訪|面会|商談|打合|打ち合|接触|折衝|対応|活動|実施|開催|取材|visit|meeting"
)
_ENTRY_DATES = re.compile(
    "登録|作成|入力|記入|記録|記載|報告|起票|提出|承認|前回|初回|creat|regist|entry|entered|input"
)
_MODEL_OUTPUT = re.compile("pred|model|suggest|auto|llm|gpt|(?<![a-z])ai(?![a-z])|予測|推定|推論|モデル|自動")
_OF_MODEL = "(?:pred(?:icted|iction)?|model|llm|ai|予測|判定|判断|モデルの?)?"
_REMARKS = {
    "predicted_score": re.compile(f"{_OF_MODEL}(?:score|confidence|probability|スコア|確信度|信頼度|確率)"),
    "predicted_reason": re.compile(f"{_OF_MODEL}(?:reason|reasoning|rationale|explanation|理由|根拠)"),
}
GOLD_SET_EXTRAS = (
    *("id", "before", "after", "decided_by", "votes", "strategy", "annotators", "split"),
    *("guideline_version", "individual_votes", "ruling"),
)
_NUMBERED = re.compile("コード|番号|code|id|no")
_DECORATION = re.compile(r"\([^()]{0,20}\)|【[^【】]{0,10}】(?=.)|[\s_\-.*※:【】]")
PROSE = re.compile(f"[。｡]|[{JAPANESE}][はがをでにの、].{{3}}")
_SPANS = re.compile(r"\[?\{.*?\bstart['\"]:")  # They quote the text.
LEGAL_FORMS = ("株式会社", "有限会社", "合同会社")
_LEGAL_FORM = re.compile("|".join(LEGAL_FORMS) + "|[(（][株有][)）]|[㈱㈲]")

POSSIBLE, CERTAIN = 1, 2
ENTERED, DATED, VISITED = 0, 1, 2
"""What a date is of, from the worst for a note to the best: when it was entered, unstated, or the visit."""

Cells = Sequence[str]
T = TypeVar("T")


def header_rank(field: str, header: str) -> int:
    """How sure it is that a header means the field: CERTAIN, POSSIBLE or 0."""
    if len(header) > 40:
        return 0
    whole = normalise(header).casefold()
    upper, _, lower = whole.rpartition(" / ")  # The two rows of a header.
    names = [_DECORATION.sub("", name) for name in (whole, lower, "" if _NUMBERED.search(lower) else upper)]
    certain, possible = _PATTERNS[field]
    if any(map(certain.fullmatch, names)):
        return CERTAIN
    return POSSIBLE if any(map(possible.fullmatch, names)) else 0


def undecorated(header: str) -> str:
    return _DECORATION.sub("", normalise(header).casefold())


def date_kind(header: str) -> int:
    name = normalise(header).casefold()
    if _ENTRY_DATES.search(name):
        return ENTERED
    return VISITED if _VISIT_DATES.search(name) else DATED


def is_month(header: str) -> bool:
    return undecorated(header).endswith(("月", "月度", "month"))


def is_header(cell: str) -> bool:
    return not is_value(cell) and any(header_rank(field, cell) for field in _PATTERNS)


def is_value(cell: str) -> bool:
    """Whether a cell is plainly data: a sentence, a company, a date or a number."""
    cell = cell.strip()
    return (
        len(cell) > 40
        or "。" in cell
        or bool(_LEGAL_FORM.search(cell) or re.search(f"[{JAPANESE}][はがをで、]", cell))
        or is_date(cell)
        or fields.whole_number(cell) is not None
    )


def names_company(cell: str) -> bool:
    return len(cell) < 40 and bool(_LEGAL_FORM.search(cell)) and not PROSE.search(cell)


def propose(headers: Cells, rows: Sequence[Cells]) -> dict[str, int]:
    """The column of each field that the table seems to have."""
    own = (index for index, header in enumerate(headers) if not header.startswith(COLUMN_PREFIX))
    free = {index: filled_cells(rows, index) for index in own}
    if any("銘柄" in header for header in headers):  # Elsewhere a bare コード is a customer's or a product's.
        headers = ["証券コード" if header == "コード" else header for header in headers]
    chosen: dict[str, int] = {}
    if _are_sentence_rows(headers, rows):  # Our own names hold even for a column that starts empty.
        chosen = {field: headers.index(field) for field in _PATTERNS if field in headers}
        free = {i: cells for i, cells in free.items() if headers[i] not in (*chosen, *GOLD_SET_EXTRAS)}
    for field in [field for field in _PATTERNS if field not in chosen and field != "text"]:
        _choose(field, headers, free, chosen)
    _choose("predicted", headers, free, chosen)
    if chosen.keys() & {"label", "predicted"}:
        _choose("predicted_score", headers, free, chosen)
        # Before the text, which a model's reasons may outdo in length. But 理由 may be the only text there is.
        texts = [index for index, cells in free.items() if _score("text", headers[index], cells)]
        if "text" in chosen or any(not _score("predicted_reason", headers[index], ()) for index in texts):
            _choose("predicted_reason", headers, free, chosen)
    if "text" not in chosen:
        _choose("text", headers, free, chosen)
    return chosen


def _choose(field: str, headers: Cells, free: dict[int, list[str]], chosen: dict[str, int]) -> None:
    scores = {index: _score(field, headers[index], cells) for index, cells in free.items()}
    if any(scores.values()):
        chosen[field] = max(scores, key=lambda index: scores[index])
        del free[chosen[field]]


def without_idle_remarks(layout: dict[str, T], labels_by: LabelsBy) -> dict[str, T]:
    """A score and a reason are read only where a model may have given them."""
    if labels_by == "model" or layout.keys() & {"predicted", "label_source", "p_factor"}:
        return layout
    return {field: column for field, column in layout.items() if field not in _REMARKS}


def _are_sentence_rows(headers: Cells, rows: Sequence[Cells]) -> bool:
    if not {"document", "position", "text"} <= set(headers):
        return False
    index = headers.index("position")
    return share([row[index] for row in rows if index < len(row)], _CELL_CHECKS["position"]) >= 0.5


def filled_cells(rows: Sequence[Cells], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and not fields.is_blank(row[index])]


def _score(field: str, header: str, cells: Cells) -> float:
    if field in _REMARKS:
        return bool(_REMARKS[field].fullmatch(undecorated(header)))
    if field == "predicted":
        return _is_model_output(header) and share(cells, fields.known_label) >= 0.5
    rank = header_rank(field, header)
    if field == "text":
        return _text_score(rank, cells)
    if field == "label" and _is_model_output(header):
        return 0
    if field == "causes":  # Under that header there may also be words.
        return 3 if rank and (not cells or any(cell.lstrip().startswith(("[", "{")) for cell in cells)) else 0
    if rank == CERTAIN:
        return 3
    if field == "date":
        return 0 if OTHER_DATES.search(header.casefold()) else _date_score(rank, header, cells)
    if field == "label":
        return 1 + rank if share(cells, fields.known_label) >= 0.8 else 0
    if field == "company":
        named = share(cells, names_company)
        numbered = share(cells, str.isdigit) > 0.5
        return rank + named if (rank and not numbered) or named >= 0.5 else 0
    return rank if rank and share(cells, _CELL_CHECKS[field]) >= 0.5 else 0


def _is_model_output(header: str) -> bool:
    return bool(_MODEL_OUTPUT.search(normalise(header).casefold()))


_CELL_CHECKS: dict[str, Callable[[str], object]] = {
    "document": lambda cell: len(cell) > 5 or not cell.isdigit(),  # 1, 2, 3 only count the rows.
    "position": lambda cell: cell.strip()[:1].isdigit(),  # And not a job title.
    "page": lambda cell: fields.whole_number(cell) is not None,
    "section": lambda cell: "。" not in cell,
    "code": fields.read_code,
}


def _date_score(rank: int, header: str, cells: Cells) -> float:
    def is_dated(cell: str) -> bool:
        if rank:
            return is_date(cell) or is_ambiguous(cell)
        # Without a header to say so, a plain number is not taken for a count of days.
        return is_date(cell) and not cell.strip().replace(".", "", 1).isdigit()

    if not cells:
        return rank / 10
    return 1 + rank + date_kind(header) / 4 if share(cells, is_dated) >= 0.5 else 0


def _text_score(rank: int, cells: Cells) -> float:
    """How much prose a column holds. A header that suggests text counts for a lot, but not for everything."""
    if rank == CERTAIN:
        return 1e9 + len(cells)
    prose = sum(min(len(cell), 300) for cell in cells if PROSE.search(cell) and not _SPANS.match(cell))
    if rank:
        return 3 * prose + sum(1 for cell in cells if has_japanese(cell)) + 0.1
    return prose if share(cells, PROSE.search) >= 0.3 else 0


def share(cells: Cells, holds: Callable[[str], object]) -> float:
    return sum(1 for cell in cells if holds(cell)) / len(cells) if cells else 0


def is_date(cell: str) -> bool:
    try:
        return parse_date(cell) is not None
    except InputError:  # Ambiguous, but a date: reading the row will say so.
        return True
