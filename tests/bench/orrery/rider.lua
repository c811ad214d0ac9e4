function Init(self)
  self.home = GetPosition(self.entity)
  self.height = 0
end

function Update(self)
  SetPosition(self.entity, self.home.x, self.height, self.home.z)
  self.height = math.sin(GetWorldPosition(self.entity).x)
end
