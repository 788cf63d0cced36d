import datetime

from tests.extractor.readers.samples import documents, docx, paragraph, save, texts


def test_captions_describe_a_note_and_begin_the_next(tmp_path):
    content = "訪問先：甲社\n訪問日：R6.4.1\n・円安で増収\n\n"
    content += "訪問先：乙社\n訪問日：R6.4.2\n取引先：大手からの受注が増加\n以上\n"
    found = documents(save(tmp_path, "a.txt", content, "cp932"))
    assert [(document.name, document.company, document.date, texts([document])) for document in found] == [
        ("a.txt", "甲社", datetime.date(2024, 4, 1), ["・円安で増収"]),
        ("a.txt (2)", "乙社", datetime.date(2024, 4, 2), ["取引先：大手からの受注が増加"]),
    ]


def test_a_very_long_text_becomes_several_documents_and_loses_nothing(tmp_path):
    found = documents(save(tmp_path, "a.txt", "円安で増収。\n" * 25_000))
    assert [len(document.sentences) for document in found] == [20_000, 5_000]


def test_a_word_document_gives_what_its_reader_sees(tmp_path):
    def row(*cells):
        return "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) + "</w:tr>"

    edited = (
        "<w:p><w:r><w:t>円安で</w:t></w:r><w:del><w:r><w:delText>減収</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:ruby><w:rt><w:r><w:t>ぞうしゅう</w:t></w:r></w:rt>"
        "<w:rubyBase><w:r><w:t>増収</w:t></w:r></w:rubyBase></w:ruby></w:r></w:ins>"
        "<w:r><w:br/><w:t>来期は横ばい</w:t></w:r></w:p>"
    )
    body = (
        f"<w:tbl>{row('訪問先', '甲社', '訪問日', '2024/4/1')}{row('所感', '社長は強気')}</w:tbl>"
        + paragraph("足元の動き", '<w:pStyle w:val="1"/>')
        + edited
        + paragraph("受注好調", "<w:numPr/>")
    )
    (found,) = documents(save(tmp_path, "a.docx", docx(body)))
    assert (found.company, found.date) == ("甲社", datetime.date(2024, 4, 1))
    assert [(sentence.section, sentence.text) for sentence in found.sentences] == [
        ("所感", "社長は強気"),
        ("足元の動き", "円安で増収"),
        ("足元の動き", "来期は横ばい"),
        ("足元の動き", "受注好調"),
    ]
