"""The words that a form uses as captions, and what each introduces."""

import re
from functools import lru_cache

from extractor.readers import columns
from extractor.text import headings
from extractor.text.normalise import normalise

_NAMES = {
    "date": """
        (?: 訪問|面談|往訪|来店|来訪|面会|商談|打ち?合わ?せ?|接触|折衝|対応|活動|実施|開催|取材|ヒアリング
          | 作成|記録|報告|登録|入力|記入|記載|起票|提出 )? (?: 日付|日時|日|年月日 )
      | (?: visit|meeting )? date""",
    "company": """
        (?: (?: 訪問|往訪|面談|商談|相手|対象|お?取引|得意|融資|貸出 ) 先? )?
        (?: (?: 会社|企業|顧客 ) (?: 名称? )? | (?: 法人|事業者|事業所 ) 名称? )
      | (?: ご?訪問|往訪|面談|商談|相手|お?取引|お?得意|融資|貸出|与信 ) 先 (?: 様|名称? )?
      | (?: お客様|お客さま|債務者 ) 名? | [貴御]?社名 | 商号 | 屋号 | 先名 | 先方
      | (?: company|customer|client ) (?: name )?""",
    "detail": """
        [^ぁ-ん]{0,5} (?: 担当 | (?: 担当|面談|訪問|同行|同席|出席|参加|応対|対応|作成|報告|記入|記録 ) 者 ) 名?
      | (?: 訪問|面談|開催 )? (?: 場所|時間|方法|形態|相手|区分 )
      | 当方 | 当行 | 同行 | 氏名 | 役職 | 代表者名? | 業種 | 住所 | 所在地 | 電話 (?: 番号 )?
      | (?: 担当 )? (?: 支店|部署|部店 ) 名? | 店番 | 店名
      | (?: 顧客|取引先|管理|記録 ) (?: 番号|コード ) | cif (?: 番号 )? | no[.]?""",
    "text": """
        (?: [^ぁ-ん]{0,6} | 打ち?合わ?せ | 聞き取り )
        (?: 内容|所感|所見|コメント|メモ|概要|要旨|備考|事項|目的|摘要|詳細|本文|件名|議題|用件 )
      | (?: 次回|今後 ) の? (?: 予定|対応|方針|課題|アクション )
      | 業況 | (?: 面談|訪問 ) 結果 | notes? | memo | comments?""",
}
_PATTERNS = {field: re.compile(pattern, re.VERBOSE) for field, pattern in _NAMES.items()}
_DOUBTFUL = re.compile("お?(?:取引|得意)先|会社|企業|顧客|お客様|お客さま|先方|当方|当行")
_ANOTHER_FIRM = re.compile(
    "販売|仕入|納[入品]|調達|[親子]会社|関[連係]|競合|メイン|主[要力な]|紹介|銀行|金融|[元下]請|[外発受]注|株主|提携|保証"
    "|連絡|問い?合|宛|送付|提出|報告|回覧|配布|行き?先|出張|勤務|借入|振込|輸[出入]|委託|出資|移転"
)
_DECORATION = re.compile(r"\([^()]*\)|[\s※*:【】\[\]<>]|(?<=先)\d+")


def field_of(name: str) -> str:
    """The field that a caption introduces, or "" for words that are no known caption."""
    return _known_field(name) if len(name) <= 30 else ""


@lru_cache(maxsize=2_000)
def _known_field(name: str) -> str:
    key = _key(name)
    for field, pattern in _PATTERNS.items():
        if pattern.fullmatch(key):
            return field
    certain = (field for field in ("company", "code") if columns.header_rank(field, key) == columns.CERTAIN)
    return next(certain, "")


def is_doubtful(name: str) -> bool:
    """Whether a known caption may be a part of the text: 取引先 for the company's own customer, 先方 for a speaker."""
    return bool(_DOUBTFUL.fullmatch(_key(name)))


def is_of_another_firm(name: str) -> bool:
    """Whether an unknown caption, such as 仕入先, is plainly not for the company that was visited."""
    return bool(_ANOTHER_FIRM.search(name))


def _key(name: str) -> str:
    return _DECORATION.sub("", normalise(headings.without_marker(name.strip()))).casefold()
