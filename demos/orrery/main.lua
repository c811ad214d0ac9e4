-- A brass clockwork orrery, with every gear cut and turned by the script.
--
-- Drag to look around and scroll to zoom. Then edit this file and save it while it runs: what you
-- changed changes, and the planets carry on from where they are.
local clockwork = require("clockwork")
local parts = require("parts")
local room = require("room")

local SPEED = 10 -- Degrees a second, of the shaft that drives every planet. Try 90, or -30.
local METAL = "#ecc582" -- Try "#f2a183" for copper, or "#dfe3e8" for silver.
local ENAMEL = "#12305c" -- The dial. Try "#4a0d14".
local SUNLIGHT = "#ff9a38" -- Try "#6fb4ff" for a hotter star.

-- Try giving Mars `moons = 2` or `ring = true`, or take the dashes from Neptune's lines.
-- `teeth` recuts a planet's pair of gears, from 20 (fast) to 74 (slow), and they still mesh.
local PLANETS = {
  { name = "mercury", teeth = 28, distance = 0.5, size = 0.15, angle = 185,
    stone = "#4a4542", veins = "#b8ada0" },
  { name = "venus", teeth = 36, distance = 0.75, size = 0.26, angle = 322,
    stone = "#c98434", veins = "#f2d9a6" },
  { name = "earth", teeth = 44, distance = 1.21, size = 0.36, angle = 200, moons = 1,
    stone = "#0a3591", veins = "#4fae84" },
  { name = "mars", teeth = 53, distance = 1.64, size = 0.24, angle = 20,
    stone = "#8f1f0e", veins = "#d9703d" },
  { name = "jupiter", teeth = 62, distance = 2.26, size = 0.6, angle = 160, moons = 3,
    stone = "#8a4a26", veins = "#e8d3b0", bands = 1 },
  { name = "saturn", teeth = 70, distance = 3.25, size = 0.5, angle = 12, ring = true,
    stone = "#b08547", veins = "#e6d3a8", bands = 1 },
  -- { name = "neptune", teeth = 74, distance = 4.1, size = 0.4, angle = 130, moons = 1,
  --   stone = "#1747c9", veins = "#8fcfff", bands = 1 },
}

local base = CreateEntity("orrery")
SetRotation(base, 0, 32, 0) -- To face the opening view.
parts.metal = METAL
local machine = clockwork.build(base, PLANETS, SUNLIGHT)
room.build(base, ENAMEL)

---@param dt number
function Update(dt)
  clockwork.turn(machine, SPEED * dt)
end
