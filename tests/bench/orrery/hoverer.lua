function Update(self)
  local at = GetPosition(self.entity)
  local hit = Raycast({ at.x, at.y - 1, at.z }, { 0, -1, 0 })
  SetPosition(self.entity, at.x, hit.point.y + 3 + math.sin(GetTime() + at.x), at.z)
end
