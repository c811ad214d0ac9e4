-- A lantern of living lace, cut from a plain sphere by one GLSL function.
--
-- lace.glsl decides, at every pixel, where there is metal and where a hole. The engine does the
-- rest: lighting, glow, and the shadows on the floor. Edit either file and save it while it runs.
local FLAME = "#ff9d3c" -- Try "#4ad8ff".
local SPEED = 0.35 -- How fast the pattern flows. Try 2, or 0.

local lantern = CreateSphere("lantern")
SetTransform(lantern, { 0, 1.6, 0 }, { 0, 0, 31.7 }, 2.2) -- Tilted to put a flower on top.
SetRotationAxis(lantern, 0.526, 0.851, 0) -- It turns about that flower.
SetRotationSpeed(lantern, 5)
SetColor(lantern, "#b9803f")
SetMetallic(lantern, 1)
SetRoughness(lantern, 0.35)
lantern.Material.alphaMode = "mask" -- So that the shader's alpha makes holes.
lantern.Material.shader = "lace.glsl"
lantern.Mesh.shadows = { "cast" }

-- Each of these is a `uniform` in lace.glsl.
SetUniform(lantern, "detail", 24) -- Try 12 for big flowers, or 33 for filigree.
SetUniform(lantern, "metal", 0.58) -- The share that is solid. Try 0.2, and 0.8.
SetUniform(lantern, "ember", FLAME)

local flame = CreateSphere("flame")
SetTransform(flame, GetPosition(lantern), { 0, 0, 0 }, 2.18)
flame.Material.color, flame.Material.specular = "#000000", 0 -- It only glows.
SetEmissive(flame, FLAME, 4)
flame.Material.shader = "flame.glsl"
flame.Mesh.shadows = {} -- The light inside it must get out.

local light = CreateLight("point", "light")
SetParent(light, flame)
light.Light.color, light.Light.intensity, light.Light.shadows = FLAME, 70, true

local floor = CreatePlane("floor")
SetScale(floor, 200)
SetColor(floor, "#a8a49c")
SetRoughness(floor, 1)
floor.Mesh.shadows = { "receive" } -- Nothing is below it.

local moon = CreateLight("directional", "moon")
LookAt(moon, 2, -2, -1)
moon.Light.color, moon.Light.intensity = "#2f86ff", 0.6

Environment.map, Environment.intensity = "environments/sunset.hdr", 0.1
Environment.skybox, Environment.background = false, "#060a1c"
Environment.fogColor, Environment.fogDensity = Environment.background, 0.05
Render.toneMap, Render.bloom = "aces", 0.6
Render.focus, Render.focusRadius = { 0, 1, 0 }, 1.85

local phase = 2.65 -- It is summed here, so that a new SPEED does not make the pattern jump.
SetUniform(lantern, "phase", phase)

---@param dt number
function Update(dt)
  phase = phase + SPEED * dt
  SetUniform(lantern, "phase", phase)
end
