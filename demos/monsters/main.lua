-- One base Monster, and three kinds that each override a part of it.
--
-- Click a monster. Then try editing, and save:
--   A colour below, and that monster changes in mid-stride.
--   One more line of monster(...), and it joins the others.
--   EYES in monster.lua to 1.5, and every kind that inherits its eyes goggles.
-- Or copy slime.lua, and make a kind of your own.
require("glade")

local herd = CreateEntity("herd")

---@param kind string
---@param x number
---@param z number
---@param properties table?
local function monster(kind, x, z, properties)
  local entity = CreateEntity(kind)
  SetParent(entity, herd)
  SetTransform(entity, { x, 0, z }, { 0, 180 - 6 * x, 0 })
  AttachScript(entity, kind .. ".lua", properties)
end

monster("cyclops", 0.2, -0.3)
monster("cyclops", 3.1, -1.6, { color = "#9a62e8", speed = 0.5 })
monster("slime", -1.7, 1.7)
monster("slime", 1.5, 2.3, { color = "#ffd23c" })
monster("slime", 3.3, 1.1, { color = "#ff78b4", speed = 2.4 })
monster("ghost", -3.5, 0.3)
monster("ghost", -1.8, -2.2)

local sparks = CreateEntity("sparks")
local camera = CreateCamera("camera")
camera.Camera.fov = 32
SetPosition(camera, 0, 2.9, 12)
LookAt(camera, 0, 1.45, 0)

---@param hit Hit
function OnClick(hit)
  sparks:SetPosition(hit.point)
  sparks:Emit(60)
end

function Update()
  DrawText("Click a monster", 20, 16, { color = "#c8d4f8" })
end
