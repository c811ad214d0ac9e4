-- An entity script whose properties are, in some rounds, declared wrongly.
local dice, values = require("dice"), require("values")
require("calls").define_callbacks(_G, true)

Properties = {
  height = { default = 1, min = 0, max = 10 },
  speed = 1,
  target = { type = "entity" },
  tint = { type = "color", default = "#ffffff" },
  x = { default = "a", choices = { "a", "b" } },
  y = { type = "texture" },
  z = Vec3(0, 1, 0),
  r = { r = 1, g = 0, b = 0 },
}

if dice.one_in(2) then
  local name = dice.pick({ "height", "target", "tint", "x", "y" })
  local key = dice.pick({ "type", "default", "min", "max", "choices", "doc" })
  Properties[name][key] = values.hostile()
elseif dice.one_in(3) then
  Properties[dice.pick({ "speed", "speed", "entity", 1 })] = values.hostile()
elseif dice.one_in(8) then
  Properties = values.hostile()
end
