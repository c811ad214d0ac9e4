Properties = { radius = 0.5 }

function Init(self)
  local home = GetPosition(self.entity)
  self.x, self.z, self.angle = home.x, home.z, math.random() * 2 * math.pi
end

function Update(self, dt)
  local angle, radius = self.angle + dt, self.radius
  self.angle = angle
  SetPosition(self.entity, self.x + radius * math.cos(angle), 0, self.z + radius * math.sin(angle))
end
