-- A file whose top level makes calls, and then fails.
local values = require("values")
values.act(5)
error(values.hostile())
