-- The mechanism. One shaft carries a pinion for each planet. Each pinion drives a wheel on the
-- column, and each wheel its planet's arm. Every pair has the same number of teeth in all, so every
-- pair spans the same gap, and the share that the wheel has sets the planet's pace.
local parts = require("parts")
local shapes = require("shapes")
local brass, fit = parts.brass, parts.fit

local TEETH = 84 -- Of a wheel and its pinion together.
local LOWEST, HIGHEST, ARMS, SUN = 0.13, 0.88, 1.42, 2.02 -- Heights above the dial.
local STEEL, COPPER = "#b9bec7", "#eda57c"

---@class Planet
---@field name string
---@field teeth integer Of its wheel.
---@field distance number From the sun.
---@field size number Its diameter.
---@field angle number Where it is, in degrees.
---@field stone string
---@field veins string
---@field bands number?
---@field moons integer?
---@field ring boolean?

---@class Gear
---@field axle Entity It stands still, at the gear's centre.
---@field entity Entity
---@field teeth integer
---@field angle number
---@field driver Gear? The gear that it meshes with.
---@field bearing number? Where round the driver it is, in degrees.

---@class Machine
---@field orbits {name: string, planet: Planet, wheel: Gear, arm: Entity}[]
---@field driven Gear[] Each comes after its driver.

local clockwork = {}

---@param parent Entity
---@param position Vec3Like
---@param teeth integer
---@param colour string?
---@return Gear
local function cut(parent, position, teeth, colour)
  local axle = fit(CreateEntity(), parent, position)
  local entity = brass(shapes.gear(teeth), axle, nil, colour)
  return { axle = axle, entity = entity, teeth = teeth, angle = 0 }
end

---Cuts a gear, and sets it just where its teeth engage another's.
---@param machine Machine
---@param driver Gear
---@param g {teeth: integer, bearing: number, tilt: number?, colour: string?}
---@return Gear
local function engage(machine, driver, g)
  local contact = QuatFromEuler(0, g.bearing, 0) * Vec3(driver.teeth * shapes.PITCH, 0, 0)
  local hinge = fit(CreateEntity(), driver.axle, contact)
  SetRotation(hinge, 0, g.bearing, g.tilt or 0)
  local gear = cut(hinge, { g.teeth * shapes.PITCH, 0, 0 }, g.teeth, g.colour)
  gear.driver, gear.bearing = driver, g.bearing
  table.insert(machine.driven, gear)
  return gear
end

---The train of gears from the lowest wheel out to the handle.
---@param machine Machine
---@param wheel Gear
local function crank(machine, wheel)
  local idler = engage(machine, wheel, { teeth = 16, bearing = 222, colour = STEEL })
  local crown = engage(machine, idler, { teeth = 28, bearing = -52, colour = COPPER })
  brass(parts.arbor(LOWEST + 0.035), idler.axle, { 0, -LOWEST, 0 })
  brass(parts.arbor(LOWEST + 0.035), crown.axle, { 0, -LOWEST, 0 })

  local upright = engage(machine, crown, { teeth = 34, bearing = -48, tilt = 90 })
  local height = LOWEST + upright.teeth * shapes.PITCH
  brass(parts.arbor(0.24), upright.axle, { 0, -0.21, 0 }, STEEL)
  SetRotation(brass(parts.baluster(height, 0.12), upright.axle, { -height, -0.14, 0 }), 0, 0, -90)
  local handle = shapes.lathe { 0.03, 0, 0.018, 0.04, 0.024, 0.1, 0.048, 0.18, 0.052, 0.22,
    0.035, 0.26, 0, 0.27 }
  parts.stone(fit(handle, upright.entity, { 0.27, 0.01, -0.075 }), "#e8dcc0", "#d6c5a0")
end

---Puts a planet, with its moons and ring, on the end of its arm.
---@param p Planet
---@param arm Entity
---@param height number
local function mount(p, arm, height)
  local seat = height - p.size / 2 - 0.17
  brass(shapes.arm(p.distance, seat, 0.022), arm)
  brass(parts.baluster(0.19, 0.055), arm, { p.distance, seat, 0 })

  local globe = fit(CreateSphere(p.name), arm, { p.distance, height, 0 })
  parts.stone(globe, p.stone, p.veins, p.bands)
  SetScale(globe, p.size)
  SetRotationSpeed(globe, 20)

  if p.ring then
    for _, band in ipairs { { 0.62, 0.67 }, { 0.69, 0.88 }, { 0.92, 1.02 } } do
      local a, b = band[1], band[2]
      local outline = { a, 0, b, 0, b, 0.012, a, 0.012, a, 0 }
      local ring = fit(shapes.lathe(outline, 64), arm, { p.distance, height, 0 })
      SetScale(parts.stone(ring, p.stone, p.veins, 1), p.size)
      SetRotation(ring, 12, 0, 16)
    end
  end

  for i = 1, p.moons or 0 do
    local reach, drop = p.size / 2 + 0.035 + 0.04 * i, p.size / 2 + 0.02 + 0.025 * i
    local pivot = fit(CreateEntity(p.name .. " moon " .. i), arm, { p.distance, height - drop, 0 })
    SetRotation(pivot, 0, 125 * i + 10, 0)
    SetRotationSpeed(pivot, 50 / i)
    brass(shapes.arm(reach, drop, 0.008), pivot)
    local moon = fit(CreateSphere(), pivot, { reach, drop, 0 })
    SetScale(parts.stone(moon, "#f5efe4", "#b8b0a8"), 0.075)
  end
end

---@param base Entity
---@param position Vec3Like
---@param colour string
local function sun(base, position, colour)
  local globe = fit(CreateSphere("sun"), base, position)
  SetScale(parts.stone(globe, "#000000", "#000000"), 0.66)
  SetEmissive(globe, colour, 4)
  SetRotationSpeed(globe, 6)
  globe.Material.specular, globe.Mesh.shadows = 0, {}
  local light = fit(CreateLight("point", "sunlight"), base, position).Light
  light.color, light.intensity = Color(colour):Lerp(Color(1, 1, 1), 0.4), 3.5
end

---@param base Entity What it stands on.
---@param planets Planet[] From the sun outwards.
---@param sunlight string
---@return Machine
function clockwork.build(base, planets, sunlight)
  local machine = { orbits = {}, driven = {} } ---@type Machine
  for i, p in ipairs(planets) do
    local down = (i - 1) / math.max(1, #planets - 1)
    local wheel = cut(base, { 0, HIGHEST + (LOWEST - HIGHEST) * down, 0 }, p.teeth)
    local pinion = engage(machine, wheel,
      { teeth = TEETH - p.teeth, bearing = -6, colour = i % 2 == 0 and COPPER or nil })
    if i == #planets then
      brass(parts.arbor(HIGHEST + 0.035), pinion.axle, { 0, -LOWEST, 0 }, STEEL)
      crank(machine, wheel)
    end

    -- The arms' sleeves nest, one inside the next.
    local height, r = ARMS - 0.29 * down, 0.06 + 0.06 * down
    local arm = fit(CreateEntity(p.name .. " arm"), base, { 0, height, 0 })
    brass(shapes.lathe { r - 0.02, -0.1, r - 0.02, -0.025, r + 0.02, -0.018, r + 0.02, 0.018,
      r, 0.025, 0, 0.025 }, arm)
    mount(p, arm, SUN - height)
    machine.orbits[i] = { name = p.name, planet = p, wheel = wheel, arm = arm }
  end

  brass(shapes.lathe { 0.2, 0, 0.2, 0.04, 0.07, 0.08, 0.07, ARMS - 0.3 }, base, nil, STEEL)
  brass(parts.baluster(SUN - 0.3 - ARMS, 0.11), base, { 0, ARMS, 0 })
  sun(base, { 0, SUN, 0 }, sunlight)
  clockwork.turn(machine, 0)
  return machine
end

---@param machine Machine
---@param degrees number How far the pinions' shaft turns.
function clockwork.turn(machine, degrees)
  for _, orbit in ipairs(machine.orbits) do
    local planet, wheel = orbit.planet, orbit.wheel
    planet.angle = planet.angle + degrees * (TEETH - wheel.teeth) / wheel.teeth
    wheel.angle = planet.angle
    SetRotation(wheel.entity, 0, planet.angle % 360, 0)
    SetRotation(orbit.arm, 0, planet.angle % 360, 0)
  end
  for _, gear in ipairs(machine.driven) do
    -- Count the teeth that have passed the point of contact. Half a tooth more puts a gap there.
    local passed = (gear.driver.angle - gear.bearing) * gear.driver.teeth / 360
    gear.angle = 180 - (passed + 0.5) * 360 / gear.teeth
    SetRotation(gear.entity, 0, gear.angle % 360, 0)
  end
end

return clockwork
