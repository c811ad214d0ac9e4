std = "lua54"
max_line_length = 100

-- The engine's globals come from the stubs that `./dev lint` generates from the declarations.
local stubs = assert(io.open("build/stubs/orrery.lua"), "run ./dev lint luacheck"):read("*a")
globals = {}
read_globals = {}
not_globals = { "io", "os", "debug", "package", "dofile", "loadfile" }

for block in stubs:gmatch("(.-)\n\n") do
  local name, variable = block:match("\nfunction ([%w_]+)%("), block:match("\n([%w_]+) = ")
  local is_callback = block:find("the engine calls it", 1, true)
  if name or variable then
    table.insert((variable or is_callback) and globals or read_globals, name or variable)
  end
end
