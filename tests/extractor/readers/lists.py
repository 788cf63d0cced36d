"""Invented companies, in the forms in which JPX and EDINET publish their lists."""

import io
import zipfile

import xlwt

JPX_HEADER = (
    "日付,コード,銘柄名,市場・商品区分,33業種コード,33業種区分,17業種コード,17業種区分,規模コード,規模区分"
)
EDINET_HEADER = (
    "ＥＤＩＮＥＴコード,提出者種別,上場区分,連結の有無,資本金,決算日,提出者名,提出者名（英字）,提出者名（ヨミ）,"
    "所在地,提出者業種,証券コード,提出者法人番号"
)
PRIME, PERSON = "プライム（内国株式）", "個人（組合発行者を除く）"


def jpx_list():
    rows = [
        JPX_HEADER.split(","),
        [20250331, 1001, "架空ＴＯＰＩＸ連動型上場投信", "ETF・ETN", *"------"],
        [20250331, "130A", "乙食品", "グロース（内国株式）", 3050, "食料品", 1, "食品", "-", "-"],
        [20250331, 6001, "甲精機", PRIME, 3600, "機械", 8, "機械", 7, "TOPIX Small 2"],
        [20250331, 60015, "甲精機第１種優先株式", PRIME, 3600, "機械", 8, "機械", "-", "-"],
        [20250331, 9301, "丙倉庫", PRIME, 5200, "倉庫・運輸関連業", 12, "運輸・物流", 6, "TOPIX Small 1"],
    ]
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet1")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    book.save(file)
    return file.getvalue()


def edinet_code_list():
    def company(name, industry, code):
        return [
            "E90001",
            "内国法人・組合",
            "上場",
            "有",
            "100",
            " 3月31日",
            name,
            "X CO., LTD.",
            "カ",
            "架空市",
            industry,
            code,
            "",
        ]

    rows = [
        company("乙食品株式会社", "食料品", "130A0"),
        company("甲精機株式会社", "機械", "60010"),
        company("株式会社丙倉庫", "倉庫・運輸関連", "93010"),
        *[["E90002", PERSON, "", "", "", "", "架空　太郎", "", "カクウ　タロウ", "", PERSON, "", ""]] * 3,
    ]
    quoted = [",".join(f'"{cell}"' for cell in row) for row in rows]
    lines = ["ダウンロード実行日,2025年04月01日現在,件数,6件", EDINET_HEADER, *quoted, ""]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("EdinetcodeDlInfo.csv", "\r\n".join(lines).encode("cp932"))
    return file.getvalue()
