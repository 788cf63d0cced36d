import datetime

import pytest

from extractor.errors import InputError
from extractor.readers import preview, read, read_sentences
from tests.extractor.readers.samples import documents, inline_xbrl, outcome, page, save, texts, xbrl, zipped

NARRATIVE = page(
    "<p>１．経営成績等の概況……………………２</p><h2>（１）経営成績に関する説明</h2>"
    "<p>　当連結会計年度は、国内の設備投資が持ち直すなかで、主力の工作機械の販</p>"
    "<p>　　　売が<span>伸び</span>ました。<ruby>為替<rt>かわせ</rt></ruby>も\n追い風でした。</p>"
    "<table><tr><td><p>売上高</p></td><td><p>1,200</p></td></tr>"
    "<tr><td><p>増減の理由は</p></td><td><p>円安によるものです。</p></td></tr></table>"
    "<p>機械事業</p><p>受注が増えました。</p>"
)
SENTENCES = [
    "当連結会計年度は、国内の設備投資が持ち直すなかで、主力の工作機械の販売が伸びました。",
    "為替も追い風でした。",
    "円安によるものです。",
    "受注が増えました。",
]
SUMMARY = "XBRLData/Summary/tse-acedjpsm-12340-20240510312340-ixbrl.htm"
STATEMENT = "XBRLData/Attachment/0101010-acbs01-tse-acedjpfr-12340-2024-03-31-01-2024-05-10-ixbrl.htm"
TDNET = {
    SUMMARY: inline_xbrl(CompanyName="青葉機械株式会社", SecuritiesCode="12340", FilingDate="2024年５月10日"),
    STATEMENT: inline_xbrl(FilerNameInJapaneseDEI="青葉機械株式会社", SecurityCodeDEI="12340"),
    "XBRLData/Attachment/qualitative.htm": NARRATIVE,
    "XBRLData/Attachment/index.txt": "提出書類は次のとおりです。",
}
FILER = {
    "FilerNameInJapaneseDEI": "青葉機械株式会社",
    "SecurityCodeDEI": "12340",
    "FilingDateCoverPage": "2024-05-10",
    "CurrentPeriodEndDateDEI": "2024-03-31",
}
COVER = ("青葉機械株式会社", "1234", datetime.date(2024, 5, 10))
AUDIT = xbrl(IndependentAuditorsReportConsolidatedTextBlock="<p>当監査法人は監査を行った。</p>")


def cover(document):
    return document.company, document.code, document.date


def without(files, *endings):
    return {name: content for name, content in files.items() if not name.endswith(endings)}


def test_html_gives_whole_sentences_under_their_headings(tmp_path):
    (found,) = documents(save(tmp_path, "qualitative.htm", NARRATIVE))
    assert texts([found]) == SENTENCES
    assert [sentence.section for sentence in found.sentences] == ["（１）経営成績に関する説明"] * 3 + [
        "機械事業"
    ]


def test_bare_html_gives_what_its_own_text_says(tmp_path):
    body = "<p>青葉機械株式会社（1234）2024年３月期 決算短信</p><p>本日（2024年５月10日）公表しました。</p>"
    assert cover(documents(save(tmp_path, "a.htm", page(body), "utf-8"))[0]) == COVER


@pytest.mark.parametrize("files", [TDNET, without(TDNET, SUMMARY)], ids=["whole", "no summary"])
def test_a_tdnet_package_names_its_company(tmp_path, files):
    (found,) = documents(save(tmp_path, "a.zip", zipped(files)))
    assert (cover(found), texts([found])) == (COVER, SENTENCES)


def test_a_tdnet_package_without_folders_or_unpacked(tmp_path):
    flat = {name.rpartition("/")[2]: content for name, content in TDNET.items()}
    (found,) = documents(save(tmp_path, "a.zip", zipped(flat)))
    assert (cover(found), texts([found])) == (COVER, SENTENCES)
    for name, content in TDNET.items():
        save(tmp_path / "unpacked", name, content)
    assert [(s.company, s.text) for s in read_sentences([tmp_path / "unpacked"])] == [
        (COVER[0], t) for t in SENTENCES
    ]


def test_a_tdnet_package_without_narrative_suggests_the_pdf(tmp_path):
    with pytest.raises(InputError, match="PDF"):
        list(read(save(tmp_path, "a.zip", zipped(without(TDNET, "qualitative.htm")))))


def test_a_revised_forecast_gives_its_reasons(tmp_path):
    facts = inline_xbrl(CompanyName="青葉機械", ReasonForForecastCorrection="<p>円安で増収となります。</p>")
    found = documents(save(tmp_path, "a.zip", zipped({"tse-rvfc-12340-20240510312340-ixbrl.htm": facts})))
    assert texts(found) == ["円安で増収となります。"]


@pytest.mark.parametrize("root", ["", "S100TEST/"])
@pytest.mark.parametrize(
    "block", ["ManagementAnalysisOfResultsTextBlock", "OverviewOfBusinessResultsTextBlock"]
)
def test_an_edinet_package_gives_its_narrative_once_and_no_audit(tmp_path, root, block):
    inner = "<p>受注が増えました。</p>"
    blocks = {
        block: f"<h3>１【業績等の概要】</h3><p>円安で増収となりました。</p>{inner}",
        "InnerTextBlock": inner,
    }
    files = {
        f"{root}XBRL/PublicDoc/jpcrp.xbrl": xbrl(**FILER, **blocks),
        f"{root}XBRL/PublicDoc/0101010_honbun_ixbrl.htm": page(inner),
        f"{root}XBRL/AuditDoc/jpaud.xbrl": AUDIT,
        "XbrlSearchDlInfo.csv": "書類管理番号,書類名",
    }
    (found,) = documents(save(tmp_path, "a.zip", zipped(files)))
    assert (cover(found), found.details) == (COVER, {"period": "2024-03-31"})
    assert texts([found]) == ["円安で増収となりました。", "受注が増えました。"]
    assert found.sentences[0].section == "１【業績等の概要】"


def test_an_audit_report_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="auditor"):
        list(read(save(tmp_path, "a.xbrl", AUDIT)))


def test_edinets_csv_has_its_headings_and_tables_cut_from_the_sentences(tmp_path):
    run_on = (
        "３ 【経営者による分析】（１）経営成績の状況当連結会計年度は、円安で増収となりました。"
        "売上高1,200 1,300営業利益80 95  なお、受注は堅調です。①機械事業機械事業は増益でした。"
    )
    rows = [
        ("要素ID", "値"),
        *((f"jp:{name}", value) for name, value in FILER.items()),
        ("jp:ATextBlock", run_on),
    ]
    path = save(tmp_path, "a.csv", "".join(f'"{name}"\t"{value}"\r\n' for name, value in rows), "utf-16")
    (found,) = documents(path)
    assert (cover(found), preview(path)) == (COVER, [])
    assert [(sentence.section, sentence.text) for sentence in found.sentences] == [
        ("（１）経営成績の状況", "当連結会計年度は、円安で増収となりました。"),
        ("（１）経営成績の状況", "なお、受注は堅調です。"),
        ("①機械事業", "機械事業は増益でした。"),
    ]


def test_xml_entities_are_not_resolved(tmp_path):
    other = save(tmp_path, "other.txt", "別のファイルです。")
    declared = f'<!DOCTYPE x [<!ENTITY file SYSTEM "{other.as_uri()}"><!ENTITY word "展開されました。">]>'
    content = declared + xbrl(ATextBlock="増収となりました。HERE").replace("HERE", "&word;&file;")
    assert texts(documents(save(tmp_path, "a.xbrl", content))) == ["増収となりました。"]


def read_html(tmp_path, lines, markup="<p>{}</p>"):
    return texts(documents(save(tmp_path, "a.htm", page("".join(map(markup.format, lines))))))


@pytest.mark.parametrize("width", [24, 33, 48])
@pytest.mark.parametrize("markup", ["<p>{}</p>", "<p>　{}</p>", "<div>　　{}</div>", "　{}<br/>"])
def test_html_with_an_element_for_each_printed_line(tmp_path, width, markup):
    sentences = [
        "当連結会計年度は、国内の設備投資が持ち直すなかで、半導体製造装置向け精密部品の販売数量が伸び、増収となりました。",
        "一方、鋼材価格や電力料金、物流費用の上昇を販売価格に転嫁しきれず、営業利益は前年同期実績を下回りました。",
    ] * 3
    text = "".join(sentences)
    lines = [text[start : start + width] for start in range(0, len(text), width)]
    assert read_html(tmp_path, ["（１）経営成績に関する説明", *lines], markup) == sentences


def test_an_indented_paragraph_does_not_continue_a_long_heading(tmp_path):
    heading = "２．基準日が当第２四半期連結累計期間に属する配当のうち、効力発生日が末日後となるもの"
    assert read_html(tmp_path, [heading, "　該当事項はありません。"]) == ["該当事項はありません。"]


@pytest.mark.parametrize("markup", ["<p>・{}</p>", "<p>①{}</p>", "<ul><li>{}</li></ul>", "<p>{}</p>"])
def test_items_that_end_in_a_noun_are_kept_if_they_say_something(tmp_path, markup):
    items = [
        "倉庫の売却に伴い固定資産売却益12億円を計上",
        "値上げの浸透により営業利益は過去最高",
        "減損損失５億円の計上",
    ]
    lines = [markup.format(item) for item in [*items, "会計方針の変更を反映した純資産", "販売用不動産"]]
    found = read_html(tmp_path, ["<p>当連結会計年度の要因は次のとおりです。</p>", *lines], "{}")
    assert [text.lstrip("・①") for text in found[1:]] == items


REVISION = {
    "tse-rvdf-12340-20240510312340-ixbrl.htm": inline_xbrl(
        CompanyName="青葉機械株式会社",
        SecuritiesCode="12340",
        PreviousReportingDate="2024年２月９日",
        ReportingDateOfDividendForecastCorrection="2024年５月10日",
        NoteToDividends="予想は確約ではありません。",
        ReasonForDividendForecastCorrection="<p>円安で増益となるため、増配します。</p>",
    ),
    "tse-rvdf-12340-20240510312340.xsd": "<schema/>",
}


def test_a_revised_dividend_has_its_date(tmp_path):
    assert cover(documents(save(tmp_path, "a.zip", zipped(REVISION)))[0]) == COVER


@pytest.mark.parametrize(
    "files",
    [
        REVISION,
        {name.rpartition("/")[2]: content for name, content in TDNET.items()},
        without(TDNET, "qualitative.htm"),
        without(TDNET, "qualitative.htm", SUMMARY),
    ],
    ids=["revision", "no folders", "no narrative", "statements only"],
)
def test_an_unpacked_package_reads_as_its_zip_does(tmp_path, files):
    def result(path):
        skipped = []
        sentences = [(s.company, s.code, s.date, s.text) for s in read_sentences([path], skipped.append)]
        return sentences, [str(skip.error) for skip in skipped]

    for name, content in files.items():
        save(tmp_path / "unpacked", name, content)
    assert result(tmp_path / "unpacked") == result(save(tmp_path, "a.zip", zipped(files))) != ([], [])


def test_a_text_that_edinets_csv_has_cut_short_is_reported(tmp_path):
    value = ("円安で増収となりました。" * 3000)[:30_000]
    found, (skipped,) = outcome(
        save(tmp_path, "a.csv", f'"要素ID"\t"値"\n"jp:ATextBlock"\t"{value}"\n', "utf-16")
    )
    assert len(texts(found)) == 2500
    assert (skipped.is_notice, skipped.error.values) == (True, {"limit": 30_000, "count": 1})
