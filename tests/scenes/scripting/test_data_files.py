"""ReadText and ReadJSON."""
import pytest


def test_text_reads_alike_however_it_was_saved(scene):
    scene.run("assert(ReadText('é d/a.txt') == 'né\\ntwo\\n' and ReadText('empty') == '')",
              files={"é d/a.txt": "\ufeffné\r\ntwo\r\n".encode(), "empty": b""})


def test_json_keeps_every_kind_of_value(scene):
    assert scene.run("""
        local data = ReadJSON("a.json")
        print(data.int, data.real, data.exact, data.huge, data.tiny, data.no, data.gone)
        print(data.list[1], data.list[2], data.list[3].deep[1], next(data.empty),
          ReadJSON("b.json"))
        assert(data.text == "é\\0😀" and data.digits == '"99999999999999999999')
        assert(data ~= ReadJSON("a.json"))
    """, files={"b.json": "7", "a.json": b"\xef\xbb\xbf" + rb"""
        {"int": 3, "real": 3.0, "exact": 9007199254740993, "digits": "\"99999999999999999999",
         "huge": -100000000000000000000, "tiny": 0.00000000000000000000001, "no": false,
         "gone": null, "list": [1, null, {"deep": [true]}], "empty": {},
         "text": "\u00e9\u0000\ud83d\ude00"}
    """.replace(b"\n", b"\r\n")}).lines == [
        "3\t3.0\t9007199254740993\t-1e+20\t1e-23\tfalse\tnil", "1\tnil\ttrue\tnil\t7"]


def test_json_may_be_deeply_nested(scene):
    assert scene.run("""
        local at, depth = ReadJSON("a.json"), 0
        while at do at, depth = at[1].a, depth + 2 end
        print(depth)
    """, files={"a.json": '[{"a":' * 1000 + "null" + "}]" * 1000}).lines == ["2000"]


@pytest.mark.parametrize("text, error", [
    (b'{\r\n"a": 1,\r\n,}', "3: "),
    (b'[1,\n2 /* open\n]', "2: this comment has no closing"),
    (b"", "1: unexpected token near end of file"),
    (b"[99999999999999999999,\n1e999]", "2: real number overflow"),
    (b'[99999999999999999999,\n"\\', "2: "),
    (b"[" * 100000, "1: arrays and objects are nested more than 2048 deep"),
], ids=["comma", "comment", "empty", "overflow", "cut short", "deep"])
def test_broken_json_is_an_error_at_its_line(scene, text, error):
    scene.run("ReadJSON('a.json')", files={"a.json": text},
              error=r"^main\.lua:1: ReadJSON: a\.json:" + error)


def test_json_too_big_for_script_memory_is_an_error(scene):
    scene.run("ReadJSON('a.json')", files={"a.json": "[" + "{}," * 400000 + "0]"},
              args=["--memory-limit", 8], error="memory")


@pytest.mark.parametrize("function", ["ReadText", "ReadJSON"])
def test_data_outside_the_scene_needs_permission(scene, function):
    files = {"game/main.lua": f"print({function}('../data/a.json'))", "data/a.json": "5"}
    assert scene.run(files=files, path="game", error="--allow-read").lines == []
    assert scene.run(path="game", args=["--allow-read", "data"]).lines == ["5"]


def test_saving_a_data_file_reloads_the_scene(scene):
    live = scene.start("local n = ReadJSON('a.json').n function Update() print(n) end",
                       files={"a.json": '{"n": 1}'})
    live.wait_for("^1$")
    scene.write("a.json", '{"n": 2}')
    live.wait_for("^2$")


def test_json_may_have_comments_and_trailing_commas(scene):
    assert scene.run("local v = ReadJSON('a.json') print(#v.list, v.url)", files={
        "a.json": '// Mine.\n{"list": [1, /* 2, */ 3,], "url": "a//b,]",}'}).lines == ["2\ta//b,]"]
