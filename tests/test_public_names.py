"""What users can name is promised for good, and public_names.txt lists it, a name to a line."""
import json
import re

import pytest

from harness import ROOT

LIST = ROOT / "tests/public_names.txt"
HEADERS = ["orrery.h", "core/error.h", "core/log.h", "reflect/declare.h", "reflect/value.h"]
# What those show only because the engine uses them too. Of core/base.h, only ORR_COUNT is public.
ENGINES_OWN = re.compile(r"""\b(OrrScripts | OrrCall\.scripts | OrrField\.(auxiliary|asset_kind)
    | ORR_TYPE_ASSET
    | OrrObjectType\.builtin | OrrComponentType\.(is_required|primary|auxiliary_field_count|merge)
    | OrrComponentType\.(editor_hints|predictors)
    | OrrAssetId | ORR_TYPE_(TEXTURE|MESH|ENVIRONMENT|SHADER) | orr_log_silent)\b""", re.VERBOSE)

DESCRIBE_SCRIPTS = """
    local function show(value)
      return type(value) == "string" and ("%q"):format(value) or tostring(value)
    end

    local function exports(path, value)
      if type(value) ~= "table" then
        return print("export " .. path)
      end
      for key, member in pairs(value) do
        exports(path .. "." .. key, member)
      end
    end

    for _, name in ipairs(ReadJSON("names.json")) do
      local globals = setmetatable({}, { __index = _G })
      local module = assert(load(ReadText(name .. ".lua"), name, "t", globals))()
      print("script " .. name .. ".lua")
      if module then
        exports(name, module)
      end
      for key, spec in pairs(globals.Properties or {}) do
        spec = type(spec) == "table" and spec or { default = spec }
        print(("property %s.%s%s%s"):format(name, key, spec.type and ": " .. spec.type or "",
          spec.default == nil and "" or " = " .. show(spec.default)))
      end
    end

    for key in pairs(require("class")(require("class")())) do
      if key:sub(1, 2) ~= "__" then
        print("export class()." .. key)
      end
    end
    print(require("class")().IsA and "export class():IsA")
"""


def value(item):
    mark = "..." if item.get("variadic") else "?" if item.get("optional") else ""
    default = f" = {json.dumps(item['default'])}" if "default" in item else ""
    return f"{item['name']}{mark}: {item['type']}{default}" + " (read-only)" * ("readOnly" in item)


def signature(name, params, results=()):
    return f"{name}({', '.join(params)})" + f" -> {', '.join(results)}" * bool(results)


def forms(function, owner=""):
    for form in function, *function["overloads"]:
        yield "function " + signature(owner + form["name"], map(value, form["params"]),
                                      [result["type"] for result in form["results"]])


def script_api(scene):
    api = json.loads(scene.command("api", "--format", "json").stdout)
    for function in api["functions"]:
        yield from forms(function)
    for callback in api["callbacks"]:
        yield "callback " + signature(callback["name"], map(value, callback["params"]))
    for item in api["components"] + api["types"]:
        kind = "type" if "methods" in item else "settings" if item["settings"] else "component"
        yield f"{kind} {item['name']}"
        yield from (f"field {item['name']}.{value(field)}" for field in item["fields"])
        for method in item.get("methods", []):
            yield from forms(method, item["name"] + ":")
    for item in api["enums"] + api["flags"]:
        yield from (f'value {item["name"]} "{choice["name"]}"' for choice in item["values"])
    yield from (f"variable {value(item)}" for item in api["variables"])
    yield from (f"constant {value(item)}" for item in api["constants"])
    declared = {item["name"] for items in api.values() for item in items}
    names = scene.run("for name in pairs(_G) do print(name) end").lines
    yield from (f"global {name}" for name in names if name not in declared)


def annotated_signature(path):
    """Of what a shipped module exports, from the comments that editors read; else just its name."""
    module = re.match(r"\w+", path)[0]
    source = (ROOT / "scripts" / f"{module}.lua").read_text()
    found = re.search(rf"((?:^---.*\n)+)(?:local )?function {re.escape(path)}\(", source, re.M)
    if not found:
        return path
    params = [f"{name}{mark}: {kind}" for name, kind, mark in
              re.findall(r"@param (\S+) (fun\(.*?\)|table<.*?>|\w+)(\??)", found[1])]
    return signature(path, params, re.findall(r"@return (\w+)", found[1]))


def shipped_scripts(scene):
    names = sorted(path.stem for path in (ROOT / "scripts").glob("*.lua"))
    for line in scene.run(DESCRIBE_SCRIPTS, files={"names.json": json.dumps(names)}).lines:
        kind, path = line.split(" ", 1)
        yield f"export {annotated_signature(path)}" if kind == "export" else line


def program(scene):
    usage = scene.command("--help").stdout
    for words in re.findall(r"^  orrery (\w+(?: \[?[A-Z]{2}\S*)?)", usage, re.M):
        yield f"command {words}"
    for words in re.findall(r"^  (--[\w-]+(?: \S+)?)", usage, re.M):
        yield f"option {words}"
    refusal = scene.command("api", "--format", "?", error="", status=2).stderr
    for name in re.split(", | or ", re.search("needs (.*), not", refusal)[1]):
        yield f"option --format {name}"
    refusal = scene.run("", args=["--console"], stdin=":?\n", error="", status=0).stderr
    for name in re.findall(r" (:\w+)", refusal):
        yield f"console {name}"


def c_members(struct, body):
    for member in filter(None, map(str.strip, body.split(";"))):
        pointer = re.fullmatch(r"(.*\(\*)(\w+)(\).*)", member)
        if pointer:
            yield f"{pointer[1]}{struct}.{pointer[2]}{pointer[3]}"
            continue
        kind, names = re.fullmatch(r"(.*?) ?(\*?\b\w+(?:\[\w+\])?(?:, .*)?)", member).groups()
        for name in names.split(", "):
            yield f"{kind} " + re.sub(r"^\*?", rf"\g<0>{struct}.", name)


def c_declarations(header):
    text = re.sub(r"/\*.*?\*/", "", (ROOT / "engine" / header).read_text(), flags=re.S)
    yield from re.findall(r"^(#define \w+(?:\(.*?\))?)", text, re.M)
    text = " ".join(re.sub(r'^#.*|extern "C" \{|ORR_PRINTF\(.*?\)', "", text, flags=re.M).split())
    text = re.sub(r"static inline (.*?\)) \{.*?\}", r"\1;", text)
    text = re.sub(r"(?<=[{;] )(?:struct|union) \{([^{}]*)\} (\w+);",
                  lambda inner: re.sub(r"(\w+);", rf"{inner[2]}_DOT_\1;", inner[1]), text)
    text = re.sub(r"union \{([^{}]*)\};", r"\1", text)
    for head, body in re.findall(r"([^;{}]+)(?:\{(.*?)\}[^;]*)?;", text):
        words = head.split()
        if not body:
            yield " ".join(words)
        elif "enum" in words:
            yield from (f"{words[-1]} {name}" for name in re.findall(r"\bORR_\w+", body))
        else:
            yield from (line.replace("_DOT_", ".") for line in c_members(words[-1], body))


def c_interface(_scene):
    yield from (f"c {line}" for line in c_declarations("core/base.h") if "ORR_COUNT" in line)
    for header in HEADERS:
        yield from (f"c {line}" for line in c_declarations(header) if not ENGINES_OWN.search(line))


def promises_kept_by(line):
    """The line itself, and those of the same function before it gained parameters or results."""
    found = re.fullmatch(r"((function|callback|export) [\w.:]+)\((.*?)\)(?: -> (.*))?", line)
    if not found:
        return {line}
    name, kind, params, results = found.groups("")
    params = re.split(r", (?=\w+(?:\?|\.\.\.)?: )", params) if params else []
    results = results.split(", ") if results else []
    required = len(params)
    while required and (kind == "callback" or re.match(r"\w+[?.]", params[required - 1])):
        required -= 1
    return {signature(name, params[:count], results[:result_count])
            for count in range(required, len(params) + 1)
            for result_count in range(len(results) + 1)}


def test_every_promised_name_is_kept_and_every_public_name_is_listed(scene):
    listed = [line for line in LIST.read_text().splitlines() if line and line[0] != "#"]
    present = [line for part in (script_api, shipped_scripts, program, c_interface)
               for line in part(scene)]
    kept = set().union(*map(promises_kept_by, present))
    broken = [line for line in listed if line not in kept]
    unlisted = [line for line in present if line not in listed]
    advice = []
    if broken:
        advice += ["Users rely on these, which are gone or changed. Bring them back, unless every "
                   "old use still works:", *broken, ""]
    if unlisted:
        advice += [f"To promise these for good, add them to tests/{LIST.name}:", *unlisted]
    if advice:
        pytest.fail("\n".join(advice), pytrace=False)


@pytest.mark.parametrize("old, new, is_kept", [
    ("function F(a: number)", "function F(a: number, b?: Vec3Like = [0, 0, 0])", True),
    ("function F(a: number)", "function F(a: number, b...: any) -> Entity", True),
    ("callback OnF(a: number)", "callback OnF(a: number, b: number)", True),
    ("function F(a: number)", "function F(a: number, b: number)", False),
    ("function F(a?: number)", "function F(a: number)", False),
    ("function F(a: number, b?: string)", "function F(a: number)", False),
    ("function F(a: number, b: string)", "function F(b: string, a: number)", False),
    ("function F(a?: number = 1)", "function F(a?: number = 2)", False),
    ("function F() -> Vec3", "function F()", False),
])
def test_a_function_may_only_gain(old, new, is_kept):
    assert (old in promises_kept_by(new)) == is_kept
