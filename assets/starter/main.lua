-- The scene script. Run it with `orrery .`, then edit it and save: the scene changes as it runs.
-- Drag to look around. help(SetColor) prints what a function does.

local plinth = CreateCylinder("plinth")
plinth:SetTransform({ 0, -0.1, 0 }, { 0, 0, 0 }, { 3.2, 0.2, 3.2 })
plinth:SetColor("#8d96ab")
plinth:SetRoughness(0.45)

local monkey = CreateMonkey("monkey")
monkey:SetPosition(0, 1.2, 0)
monkey:SetScale(1.8)
monkey:SetColor("#ffc856")
monkey:SetMetallic(1)
monkey:SetRoughness(0.25) -- 0 is a mirror, and 1 is matt.
monkey:AttachScript("hover.lua", { height = 0.08, period = 5 })

local ring = CreateEntity("ring")
ring:SetRotationSpeed(12) -- Degrees a second. Its children go round with it.

local colors = { "#ff5d5d", "#ff9f43", "#ffe066", "#51cf66", "#22b8cf", "#4c6ef5", "#be4bdb" }
for i, color in ipairs(colors) do
  local turn = i / #colors
  local ball = CreateSphere("ball" .. i)
  ball:SetParent(ring)
  ball:SetPosition(1.3 * math.cos(2 * math.pi * turn), 0.35, 1.3 * math.sin(2 * math.pi * turn))
  ball:SetScale(0.36)
  ball:SetColor(color)
  ball.Material.roughness = 0.2
  ball:AttachScript("hover.lua", { phase = turn })
end

---Runs every frame.
function Update()
  DrawText("Edit main.lua and save", 16, 16)
end
