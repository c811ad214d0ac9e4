-- The scene of the server that is fuzzed.
SetClientScript("player.lua")
local cart = CreateCube("cart")
SetTexture(cart, "dot.png")
for i = 1, 3 do
  local wheel = CreateSphere()
  SetParent(wheel, cart)
  SetPosition(wheel, i, 0, 0)
end

function OnConnect(client)
  local avatar = CreateCone()
  SetScopeObject(client, avatar, 3)
  SendEvent("you", avatar, { to = client })
  SendEvent("all", { [cart] = Vec3(1, 2, 3), [true] = Quat(), [0.5] = Color("#ff0000"), { {} } })
end

function OnEvent(name, data)
  if GetFrame() % 4 == 0 then SendEvent(name, data) end
end

local function paint() return GetTime() % 1, 0, 0 end

function Update()
  SetPosition(cart, GetFrame() % 16, 0, 0)
  if GetFrame() % 8 == 7 then SetTexture(cart, CreateTexture(1, 1, paint)) end
end
