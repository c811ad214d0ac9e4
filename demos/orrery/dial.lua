-- The engraving on the dial, in thin strokes and words.
local SIGNS = { "Aries", "Taurus", "Gemini", "Cancer", "Leo", "Virgo", "Libra", "Scorpio",
  "Sagittarius", "Capricorn", "Aquarius", "Pisces" } -- Try your own words, and more or fewer.

local dial = {}

---@param radius number
---@param degrees number From the front, anticlockwise.
---@return Vec3
local function at(radius, degrees)
  return Vec3(math.sin(math.rad(degrees)), 0, math.cos(math.rad(degrees))) * radius
end

---@param positions Vec3[]
---@param from Vec3
---@param to Vec3
---@param width number
local function stroke(positions, from, to, width)
  local along = (to - from):Normalized() * (width / 2)
  local side = Vec3(along.z, 0, -along.x)
  from, to = from - along / 2, to + along / 2
  table.move({ from - side, to - side, to + side, from - side, to + side, from + side },
    1, 6, #positions + 1, positions)
end

---The ring of degrees and signs.
---@return Entity
function dial.scale()
  local positions, words = {}, {}
  for degree = 0, 358, 2 do
    stroke(positions, at(degree % 10 == 0 and 2.03 or 2.07, degree), at(2.13, degree), 0.009)
    for _, radius in ipairs { 1.8, 2.03, 2.13 } do
      stroke(positions, at(radius, degree), at(radius, degree + 2), 0.009)
    end
  end
  for i, sign in ipairs(SIGNS) do
    local middle, edge = 360 * (i - 1) / #SIGNS, 360 * (i - 0.5) / #SIGNS
    stroke(positions, at(1.8, edge), at(2.03, edge), 0.014)
    words[i] = CreateText(sign:upper())
    words[i].Text.size, words[i].Material.shader = 0.135, "arc.glsl"
    words[i]:SetTransform(at(1.915, middle), { -90, middle, 0 })
  end
  local scale = CreateMesh { positions = positions }
  for _, word in ipairs(words) do word:SetParent(scale) end
  return scale
end

---A chart of made-up constellations.
---@return Entity
function dial.stars()
  local positions, random = {}, Random(7)
  local function star(centre, size)
    for point = 0, 270, 90 do
      table.move({ centre + at(size / 3, point - 90), centre + at(size, point),
        centre + at(size / 3, point + 90) }, 1, 3, #positions + 1, positions)
    end
  end
  for _ = 1, 260 do
    star(at(1.7 * math.sqrt(random:Float()), random:Range(0, 360)), random:Range(0.008, 0.022))
  end
  for degree = 0, 330, 30 do
    local last
    for i = 0, 3 do
      local place = at(random:Range(1.2, 1.66), degree + 6 * i)
      star(place, random:Range(0.03, 0.05))
      if last then stroke(positions, last, place, 0.005) end
      last = place
    end
  end
  return CreateMesh { positions = positions }
end

return dial
