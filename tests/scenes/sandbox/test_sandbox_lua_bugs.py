"""Lua's own faults do not reach scripts: wrong code, a missed barrier, a collector that stalls."""
import pytest

LONG_TIME = ["--time-limit", 60000]
MANY_CONSTANTS = "local _ = {" + ", ".join(f"{i}.5" for i in range(300)) + "}"


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("ending", ['repeat until collectgarbage("step")',
                                    "repeat local _ = {} until not witness[2]"])
def test_a_write_to_newindex_through_newindex_keeps_its_value(scene, when, ending):
    """At each point of a cycle. The table becomes a metatable before that cycle, or in it."""
    result = scene.run(f"""
        ballast, holder = {{}}, {{}}
        for i = 1, 20000 do ballast[i] = {{{{}}}} end
        local witness, lost = setmetatable({{}}, {{__mode = "v"}}), 0
        local function write(proxy)
          witness[1], witness[2] = {{}}, {{}}
          proxy.__newindex = witness[1]
        end
        local function clear_stack() local a, b, c, d, e, f, g, h, i, j, k, l end
        for steps = 1, 300, 3 do
          local meta = {{}}
          local proxy = {when == "before" and "setmetatable({}, meta)" or "nil"}
          meta.__newindex = meta
          collectgarbage()
          for _ = 1, steps do collectgarbage("step") end
          write(proxy or setmetatable({{}}, meta))
          clear_stack()
          {ending}
          if not witness[1] then lost = lost + 1 end
          meta.__newindex = nil
        end
        print(lost)
    """, args=LONG_TIME)
    assert result.lines == ["0"]


LOADERS = {
    "file": lambda source: source,
    "string": lambda source: f"assert(load([==[{source}]==]))()",
    "reader": lambda source: f"assert(load(([==[{source}]==]):gmatch('..?.?')))()",
}


@pytest.mark.parametrize("loader", LOADERS)
def test_bitwise_operations_are_right_among_many_constants(scene, loader):
    operands = {"(six or 1)": 6, "(none or six)": 6, "((six and 3 or 4))": 3, "(6 or 3)": 6,
                "(six < 7 and six or 0)": 6, "(six or id(1))": 6, "(id(six or 1))": 6,
                "(list or none)[1]": 9, "(six or 1) + 1": 7, "(2 ~ (six or 1))": 4}
    cases = {f"{left} {op} {operand}": getattr(number, f"__{name}__")(value)
             for operand, value in operands.items()
             for left, number in [("1029", 1029), ("K", 1031), ("(1 << 10) + 2", 1026)]
             for op, name in [("|", "or"), ("&", "and"), ("~", "xor")]}
    source = MANY_CONSTANTS + """
        local six, list, id, none = 6, {9}, function(...) return ... end
        local K <const> = 1031 -- | (a or b
    """ + "\n".join(f"print({case})" for case in cases) + """
        print("| (a or b)", 1 | (setmetatable({}, {__bor = function(a) return a end}) or 2))
        print(select(2, pcall(function() error("line") end)):match(":(%d+):"))"""
    result = scene.run(LOADERS[loader](source))
    assert result.lines == [*map(str, cases.values()), "| (a or b)\t1", str(len(cases) + 5)]


def test_a_comparison_can_index_an_upvalue(scene):
    result = scene.run("""
        local names, one = {[true] = "yes", [false] = "no"}, 1
        local function read(a, b)
          return names[a < b], names[a == 1], names[not (a >= b)], names[(b ~= "x")],
                 names[true and a <= one], names[a < b and b < a], a < b and names and one
        end
        local function write(a, b) names[a < b] = a end
        print(read(1, 2))
        print(read(2, 1))
        write(3, 4) write(6, 5)
        print(names[true], names[false])
    """)
    assert result.lines == ["yes\tyes\tyes\tyes\tyes\tno\t1", "no\tno\tno\tyes\tno\tno\tfalse",
                            "3\t6"]


def test_break_closes_the_value_of_a_generic_for(scene):
    result = scene.run("""
        local kept
        local closer = setmetatable({}, {__close = function() print("closed") end})
        for key in next, {7}, nil, closer do
          kept = function() return key end
          break
        end
        print(kept())
    """)
    assert result.lines == ["closed", "1"]


@pytest.mark.parametrize("link", [".a", "[k]", "[t.a]", "[k or 1]"])
def test_a_chain_too_long_for_lua_to_name_is_refused(scene, link):
    scene.run(f"local t, k = {{}}, 'a' t.a = t t[t] = t\nreturn t{link * 200000}.b.c",
              args=LONG_TIME, error=r"^main.lua:2: too many fields .*limit is 200")


def test_chains_within_the_limit_run(scene):
    result = scene.run("local t = {n = 5} t.a = t local u = t\n" + "u = u.a\n" * 1000
                       + f"print(u{'.a' * 199}.n)\n" * 3)
    assert result.lines == ["5"] * 3


def test_overlong_utf8_is_invalid(scene):
    result = scene.run(r"""
        local accepted = 0
        for _, first in ipairs({"\xFE", "\xFF"}) do
          for count = 0, 9 do
            for byte = 0x80, 0xBF do
              local s = first .. string.char(byte):rep(count)
              if utf8.len(s, 1, -1, true) or pcall(utf8.codepoint, s, 1, 1, true)
                 or pcall(function() for _ in utf8.codes(s, true) do end end) then
                accepted = accepted + 1
              end
            end
          end
        end
        print(accepted)
    """)
    assert result.lines == ["0"]


# Lua alone takes minutes for each collection of these.
CHAINS = {
    "one table": ("local function step(key) return links[key] end",
                  "links[keys[i]] = keys[i + 1]"),
    "through closures": ("local function step(key) return links[key] and links[key]() end",
                         "local key = keys[i + 1] links[keys[i]] = function() return key end"),
    "many tables": ("""local all = {}
                       for i = 1, 64 do all[i] = setmetatable({}, weak) end
                       local function step(key) return all[key[1] % 64 + 1][key] end""",
                    "all[keys[i][1] % 64 + 1][keys[i]] = keys[i + 1]"),
}


@pytest.mark.parametrize("case", CHAINS)
@pytest.mark.parametrize("collect", ["collectgarbage()",
                                     "repeat local _ = ('x'):rep(9999) until not other[1]"])
def test_a_chain_of_weak_keys_is_collected_in_linear_time(scene, case, collect):
    step, link = CHAINS[case]
    result = scene.run(f"""
        local weak = {{__mode = "k"}}
        local links, cache = setmetatable({{}}, weak), setmetatable({{}}, weak)
        local other = setmetatable({{}}, {{__mode = "v"}})
        {step}
        local function build(count)
          local keys = {{}}
          for i = 1, count do
            local j = math.random(i)
            keys[i] = keys[j]
            keys[j] = {{i}}
          end
          for i = 1, count - 1 do {link} end
          local dead = {{}}
          cache[dead], other[1], other[2] = {{dead}}, {{}}, keys[count]
          return keys[1]
        end
        local function length(key)
          local count = 0
          while key do key, count = step(key), count + 1 end
          return count
        end
        local first = build(300000)
        {collect}
        print(length(first), next(cache), other[2] ~= nil)
        first = nil
        collectgarbage()
        print(other[2])
    """, args=LONG_TIME)
    assert result.lines == ["300000\tnil\ttrue", "nil"]
