"""ReadCSV, on tables as spreadsheets save them."""
import pytest

SHOW = """
    for _, row in ipairs(ReadCSV("a.csv")) do
      local cells = {}
      for name, value in pairs(row) do
        cells[#cells + 1] = name .. "=" .. (math.type(value) and value or "<" .. value .. ">")
      end
      table.sort(cells)
      print((table.concat(cells, " "):gsub("\\n", "/")))
    end
"""
TABLES = {
    "plain": ("a,b\n1,x\n-2.5,1e3", ["a=1 b=<x>", "a=-2.5 b=1000.0"]),
    "windows": ("\ufeffa,é\r\n1,2\r\n", ["a=1 é=2"]),
    "quotes": ('a,"b,c"\n"say ""hi"", ok","two\r\nlines"\n"3",5"',
               ['a=<say "hi", ok> b,c=<two/lines>', 'a=3 b,c=<5">']),
    "semicolons": ("a;b\n1,5;x, y\n1.234,5;2,250", ["a=1.5 b=<x, y>", "a=1234.5 b=2.25"]),
    "a comma in each row": ("price, EUR;n\n1,5;2\n2,5;3",
                            ["n=2 price, EUR=1.5", "n=3 price, EUR=2.5"]),
    "semicolons and points": ("a;b\n1.234;2.5", ["a=1.234 b=2.5"]),
    "grouped with points": ("a;b\n1.234;2,5\n1.234.567;3", ["a=1234 b=2.5", "a=1234567 b=3"]),
    "grouped with commas": ('a,b\n"1,234",1\n"1,234,567",2', ["a=1234 b=1", "a=1234567 b=2"]),
    "quoted decimal commas": ('a,b\n"1,5","2,250"', ["a=1.5 b=2.25"]),
    "tabs": ("a\tb\tc\n1,5\t\tx y", ["a=1.5 c=<x y>"]),
    "empty rows": ("\na,b,\n\n1,2,\n,,\n3\n\n", ["a=1 b=2", "a=3"]),
    "a title": ("Towns of the north\n\na,b\n1,2", ["a=1 b=2"]),
    "a padded title": ("Towns, 2020;;\nmade by me;;\n;;\na;b;c\n1;2;3", ["a=1 b=2 c=3"]),
    "a note": ("Saved,today\na,b,c,d,e\n1,2,3,4,5\n1,2,3,4,6", ["a=1 b=2 c=3 d=4 e=5",
                                                                "a=1 b=2 c=3 d=4 e=6"]),
    "an index": (",a\n0,7", ["1=0 a=7"]),
    "years": ("town,2019\nx,1", ["2019=1 town=<x>"]),
    "one column": ("name\nAnn\nBo, Jr\nCy", ["name=<Ann>", "name=<Bo, Jr>", "name=<Cy>"]),
    "a hint": ("sep=;\na\n1,5", ["a=1.5"]),
    "spaces": ('a, b\n 1 , "x"', ["a=1 b=<x>"]),
    "no numbers": ("a,b,c,d,e,f\n007,0x10,nan,1.2.2020,10.100.200.100,123456789012345678901",
                   ["a=<007> b=<0x10> c=<nan> d=<1.2.2020> "
                    "e=<10.100.200.100> f=<123456789012345678901>"]),
    "grouped alone": ("a;b\nx;1.234\ny;1.234.567", ["a=<x> b=1234", "a=<y> b=1234567"]),
    "grouped with spaces": ("a;b\n1\u00a0234,5;1\u202f000", ["a=1234.5 b=1000"]),
    "an address": ("ip;load\n192.168.100.200;1,5", ["ip=<192.168.100.200> load=1.5"]),
    "a comment": ("# by x, on y, at z\nt,v\n1,2\n3,4", ["t=1 v=2", "t=3 v=4"]),
    "comments": ("# by x, on y\n# From: z\nt,v\n1,2", ["t=1 v=2"]),
    "a column of numbers": ("#,name\n1,x", ["#=1 name=<x>"]),
    "a title in B1": (",Sales report\n\nname,x\na,1", ["name=<a> x=1"]),
    "a table in B3": (",Sales,\n,,\n,name,x\n,a,1", ["name=<a> x=1"]),
    "a narrower title": ("Report,2024\nname,x,y,z\na,1,2,3", ["name=<a> x=1 y=2 z=3"]),
    "a title with a comma": ("Towns, by size\nname,x,y\na,1,2", ["name=<a> x=1 y=2"]),
    "a title above years": ("Sales,,\ntown,2019,2020\nx,1,2", ["2019=1 2020=2 town=<x>"]),
    "a last column with no name": ("name,x,\na,1,note", ["3=<note> name=<a> x=1"]),
    "a header alone": ("a,b\n", []),
    "empty": ("", []),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_is_read(scene, kind):
    text, rows = TABLES[kind]
    assert scene.run(SHOW, files={"a.csv": text.encode()}).lines == rows


@pytest.mark.parametrize("data, error", [
    (b'a,b\n1,2\n"open,3\n4,5', ":3: this quote is never closed"),
    (b"a,b,a\n1,2,3", ":1: the header names two columns 'a'"),
    (b"1,2\n3,4", ":1: this row should name the columns"),
    (b"a\n1,5\n2,5", ":2: this row should name the columns.*decimal commas"),
    (b"a,b\n1,2\n3,4\n5,6,7",
     ":4: this row has a cell in column 3, and the header on line 1 names 2"),
    (b'a,b\nx,"1,234"', ":2: the comma in 1,234 may be a decimal mark or may group thousands"),
    ("a,b\né,1".encode("cp1252"), ":2: this is not UTF-8"),
    ("a\tb".encode("utf-16"), "': it is UTF-16"),
    (b"a,b\n" + b"1,2\n" * 2500000, ":2500001: the table is over the limits of 5000000 cells"),
    (b"a;b\nx;1.234\ny;12.345", ":2: the point in 1.234 may be a decimal mark"),
    (b"name\nSmith; J\nDoe; K\nRoe; L", ":1: this row may be the header or a title"),
    (b"name,,,,\na,1,2,3,4\nb,5,6,7,8", ":1: this row may be the header or a title"),
    (b"My title\n\nname\nann\nbob", ":1: this row may be the header or a title"),
], ids=range(13))
def test_what_is_ambiguous_is_an_error_that_names_the_cause(scene, data, error):
    scene.run("ReadCSV('a.csv')", files={"a.csv": data}, args=["--time-limit", 10000],
              error="a.csv" + error)


def test_a_saved_table_is_read_again(scene):
    live = scene.start("local rows = ReadCSV('a.csv') function Update() print(rows[1].a) end",
                       files={"a.csv": "a\n1\n"})
    live.wait_for("1")
    scene.write("a.csv", "a\n7\n")
    live.wait_for("7")
