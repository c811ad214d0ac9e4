-- The fuzzer's scene. It keeps a few scripted entities about, whose callbacks make calls too.
local dice, values = require("dice"), require("values")
require("calls").define_callbacks(_G, false)

-- fuzz.c calls this in the rounds that have a short time limit.
function AllowRunaways() values.may_run_away = true end -- luacheck: globals AllowRunaways

local function add_actor()
  local entity = values.right({ type = "Entity" })
  SetParent(entity, dice.one_in(2) and values.right({ type = "Entity" }) or nil)
  for _, script in ipairs({ "typed.lua", "actor.lua", "bob.lua" }) do
    if not dice.one_in(3) then values.keep(AttachScript(entity, script)) end
  end
end

function Update()
  pcall(add_actor)
  values.act(70)
end

function LateUpdate()
  values.act(150)
end

values.keep(Vec3(1, 2, 3))
Update()
