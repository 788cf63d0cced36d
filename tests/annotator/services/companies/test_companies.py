from tests import notes


def mention(owner, *names_and_codes):
    rows = [
        {"company": name, "code": code, "text": f"{name}{code}の売上は{len(owner.texts())}割増えた。"}
        for name, code in names_and_codes
    ]
    owner.upload("n.jsonl", notes.jsonl(rows))


def companies(owner, **query):
    return {row["name"]: row for row in owner.get("companies/", **query)["results"]}


def counts(owner):
    return sorted((row["name"], row["code"], row["documents"]) for row in owner.get("companies/")["results"])


def test_spellings_of_a_name_are_one_company(owner):
    mention(owner, ("株式会社ＡＢＣ", ""), ("(株)ABC", ""))
    mention(owner, ("㈱　ａｂｃ", ""))
    assert counts(owner) == [("株式会社ＡＢＣ", "", 3)]
    assert list(companies(owner, q="(株)abc")) == ["株式会社ＡＢＣ"]


def test_a_code_wins_over_a_name(owner):
    mention(owner, ("旧名株式会社", "1111"), ("新名株式会社", "1111"), ("旧名株式会社", "2222"))
    assert counts(owner) == [("旧名株式会社", "1111", 2), ("旧名株式会社", "2222", 1)]


def test_a_company_known_by_name_or_by_code_alone_learns_the_other(owner):
    mention(owner, ("甲株式会社", ""), ("", "2222"))
    mention(owner, ("甲(株)", "1111"), ("乙株式会社", "2222"))
    assert counts(owner) == [("乙株式会社", "2222", 2), ("甲株式会社", "1111", 2)]


def test_a_merge_holds_for_later_imports(owner):
    mention(owner, ("甲商事", "1111"), ("甲ホールディングス", ""))
    found = companies(owner)
    owner.submit(f"/companies/{found['甲商事']['id']}/merge/", into=found["甲ホールディングス"]["id"])
    mention(owner, ("甲商事", ""))
    assert counts(owner) == [("甲ホールディングス", "1111", 3)]


def test_a_rename_reaches_the_screen_and_later_imports(owner):
    mention(owner, ("甲商事", ""))
    owner.next()
    owner.call("patch", f"/companies/{companies(owner)['甲商事']['id']}/", 200, name="甲物産")
    assert owner.next()[0]["company"] == "甲物産"
    mention(owner, ("甲商事", ""), ("甲物産", ""))
    assert counts(owner) == [("甲物産", "", 3)]


def test_a_rename_cannot_take_another_companys_name_nor_a_merge_leave_the_project(owner):
    mention(owner, ("甲商事", ""), ("乙商事", ""))
    first = companies(owner)["甲商事"]["id"]
    owner.call("patch", f"/companies/{first}/", 409, name="乙商事")
    owner.post(f"/companies/{first}/merge/", 400, into=first)
    owner.post(f"/companies/{first}/merge/", 404, into=first + 100)
