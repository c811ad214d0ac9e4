-- The set that the still life stands in: three lamps, an inlaid floor and a fluted screen.
Environment.map = "environments/studio.hdr"
Environment.intensity = 0.5
Environment.rotation = 20
Environment.background = "#0b1c20"
Render.occlusion = false -- TRY true: light bounces, and the gold reflects.
Render.focus, Render.focusRadius = { 0, 1.1, 0 }, 2.15

local key = CreateLight("spot", "key light")
SetPosition(key, -3.5, 7.5, 7)
LookAt(key, 0, 1, 0)
key.Light.color, key.Light.intensity, key.Light.shadows = "#fff0dc", 400, true
key.Light.innerAngle, key.Light.outerAngle = 8, 30

local back = CreateLight("point", "back light") -- It lifts the screen behind the monkey.
SetPosition(back, -1, 1.5, -1.6)
back.Light.color, back.Light.intensity, back.Light.range = "#ffe0b0", 5, 2.6

local bounce = CreateLight("directional", "bounce") -- Stands in for the glow of the floor.
SetRotation(bounce, 50, 50, 0)
bounce.Light.color, bounce.Light.intensity = "#ff9c70", 1.1

local floor = CreatePlane("floor")
SetScale(floor, 200)
floor.Material.shader = "floor.glsl"
floor.Material.roughness, floor.Material.specular = 1, 0

local screen = CreateEntity("screen")
SetRotation(screen, 0, 32, 0) -- To face the view.
for i = -19, 19 do
  local x, z = 2.85 * math.sin(0.076 * i), -2.85 * math.cos(0.076 * i)
  local height = 0.3 + 2.7 * math.cos(0.08 * i) ^ 0.8
  local flute, cap = CreateCylinder(), CreateSphere()
  SetParent(flute, screen)
  SetTransform(flute, { x, height / 2, z }, { 0, 0, 0 }, { 0.22, height, 0.22 })
  SetColor(flute, "#17666c")
  SetRoughness(flute, 0.4)
  SetParent(cap, screen)
  SetTransform(cap, { x, height + 0.07, z }, { 0, 0, 0 }, 0.17)
  SetColor(cap, "#ffd488")
  SetMetallic(cap, 1)
  SetRoughness(cap, 0.35)
end
