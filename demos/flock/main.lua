-- Six thousand flamingos wheel over a lagoon, each flown by its own script.
--
-- Drag to look around, and scroll to fly in among them. Then open bird.lua: one save there changes
-- every bird in mid-flight.
local flamingo = require("flamingo")

local BIRDS = 6000 -- TRY 300 or 30000: those that stay fly on undisturbed.
local PALE, DEEP = Color("#ffe6de"), Color("#ff4f6e") -- TRY "#ffb000" for the second: gold birds.

for _ = 1, BIRDS do
  local bird = flamingo.create()
  SetColor(bird, PALE:Lerp(DEEP, math.random()))
  AttachScript(bird, "bird.lua", { pace = 0.85 + 0.3 * math.random() })
end

local lagoon = CreatePlane("lagoon")
SetScale(lagoon, 4000)
lagoon.Material.shader = "lagoon.glsl"
lagoon.Material.roughness, lagoon.Material.specular = 1, 0
lagoon.Mesh.shadows = { "receive" }

local sun = CreateLight("directional", "sun")
SetRotation(sun, -58, -20, 0) -- TRY -20 for -58: a low sun throws the shadows far off.
sun.Light.color, sun.Light.intensity = "#fff0d8", 2.8
sun.Light.shadows = true -- TRY false, if your machine is slow.

Environment.intensity = 0.8
Environment.background = "#bfe6e2"
Environment.fogColor, Environment.fogDensity = Environment.background, 0.0002
Render.focus, Render.focusRadius = { 2, 4, 5 }, 19.5
