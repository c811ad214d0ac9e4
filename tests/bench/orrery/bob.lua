Properties = { x0 = 0.0, z0 = 0.0, phase = 0.0 }

function Init(self)
  self.t = 0
end

function Update(self, dt)
  self.t = self.t + dt
  SetPosition(self.entity, self.x0, math.sin(self.t + self.phase), self.z0)
  SetRotation(self.entity, 0, math.deg(self.t), 0)
end
