from extractor.text.words import words_of
from tests.extractor.invented import MECAB


def test_numbers_fold_and_the_final_stop_goes():
    words = words_of(MECAB.analyse(["売上は1,079億８千８百万円、10.5％増。"])[0])
    assert words == ["売上", "は", "0", "円", "、", "0", "%", "増"]
