import pytest

from extractor.errors import InputError
from extractor.text.dictionary import MAX_BYTES, MAX_WORDS, read_words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp"])
@pytest.mark.parametrize(
    "text",
    [
        "貸倒引当金\n\n　Ｍ＆Ａ \nのれん償却\n貸倒引当金",
        '貸倒引当金,名詞,"回収できない\r\n見込みの額"\r\n"Ｍ＆Ａ",名詞\r\n,\r\nのれん償却,名詞\r\n',
        "貸倒引当金\t名詞\r\nＭ＆Ａ\t名詞\r\nのれん償却\t名詞\r\n",
        "社内用語集\n\nNo,分類,用語\n1,会計,貸倒引当金\n2,取引,Ｍ＆Ａ\n3,会計,のれん償却\n",
        "1,貸倒引当金\n2,Ｍ＆Ａ\n3,のれん償却\n",
        "単語\n貸倒引当金\nＭ＆Ａ\nのれん償却\n",
    ],
    ids=["lines", "csv", "tsv", "header", "numbered", "titled"],
)
def test_every_way_of_saving_a_list_gives_the_same_words(text, encoding):
    assert read_words(text.encode(encoding)) == ["貸倒引当金", "M&A", "のれん償却"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc-jp"])
@pytest.mark.parametrize("word", ["営業損失", "営業活動", "物流", "連結業績", "のれん", "β版"])
def test_a_single_word_is_never_garbled(word, encoding):
    try:
        assert read_words(f"{word}\n".encode(encoding)) == [word]
    except InputError as error:
        assert encoding == "euc-jp"
        assert "save it as UTF-8" in str(error)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no words"),
        (b" \n,\n", "no words"),
        (("受注\n" + "長" * 51).encode(), "Row 2 is not a word"),
        (b"PK\x03\x04\x14\x00", "Row 1 is not a word"),
        ('受注\n"売上\n利益\n'.encode(), "Row 2 has a stray quotation mark"),
        ("\n".join(map(str, range(MAX_WORDS + 1))).encode(), "50000 words at most"),
        (b"a" * (MAX_BYTES + 1), "10 MB at most"),
        ('[\n "受注残",\n "粗利"\n]'.encode(), "This is JSON"),
        ("取引先,面談内容\n架空商事,受注が増えた。".encode(), "not clear which column"),
        ("No,名前\n1,受注残".encode(), "not clear which column"),
        ("受注が増えた。\n".encode(), "Row 1 is not a word"),
        (b"1\n2\n", "no words"),
    ],
    ids=[
        "empty",
        "blank",
        "prose",
        "workbook",
        "quote",
        "many",
        "large",
        "json",
        "notes",
        "unknown header",
        "sentences",
        "numbers",
    ],
)
def test_a_file_that_is_no_word_list_is_refused_with_the_reason(data, message):
    with pytest.raises(InputError, match=message):
        read_words(data)
