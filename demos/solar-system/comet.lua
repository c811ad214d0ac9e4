-- An entity script. Each entity that it is attached to gets a `self` of its own.
Properties = { period = 30.0, eccentricity = 0.6, size = 7.5 }

---@class Comet
---@field entity Entity
---@field period number Seconds for one orbit.
---@field eccentricity number 0 is a circle.
---@field size number Half the orbit's length.
---@field angle number The eccentric anomaly, in radians.

---@param self Comet
function Init(self)
  self.angle = 1.55
  local nozzle = CreateEntity("tail")
  SetParent(nozzle, self.entity)
  SetRotation(nozzle, 90, 0, 0) -- Particles go along its +Y, which is then behind the comet.
  local tail = AddComponent(nozzle, "Particles")
  tail.rate, tail.lifetime, tail.speed, tail.spread, tail.gravity = 400, 1, 3, 5, 0
  tail.drag, tail.size, tail.endSize, tail.additive = 0, 0.12, 0.4, true
  tail.color, tail.endColor = "#a6e6ff50", "#4080ff00"
end

---@param self Comet
---@param dt number
function Update(self, dt)
  local e = self.eccentricity
  self.angle = self.angle + dt * 2 * math.pi / self.period / (1 - e * math.cos(self.angle))
  local along = self.size * (math.cos(self.angle) - e)
  local across = self.size * math.sqrt(1 - e * e) * math.sin(self.angle)
  SetPosition(self.entity, -along, -0.4 * across, across)
  LookAt(self.entity, 0, 0, 0) -- So the tail streams away from the sun.
end
