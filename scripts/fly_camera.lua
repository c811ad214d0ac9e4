-- Flies its entity: W, A, S and D move, E and Q rise and sink, Shift hurries, and a drag with the
-- left or right button looks around.
Properties = {
  speed = { default = 5, min = 0, doc = "Metres a second." },
  boost = { default = 4, min = 0, doc = "Multiplies the speed while Shift is held." },
  sensitivity = { default = 0.2, min = 0, doc = "Degrees for each pixel dragged." },
}

---@class FlyCamera
---@field entity Entity
---@field speed number
---@field boost number
---@field sensitivity number
---@field dragging boolean? Whether a button was down in the frame before.

---@param more Key
---@param less Key
---@return integer
local function axis(more, less)
  return (IsKeyDown(more) and 1 or 0) - (IsKeyDown(less) and 1 or 0)
end

---@param self FlyCamera
---@param dt number
function Update(self, dt)
  local angles, across, down = GetRotation(self.entity), GetMouseMotion()
  local dragging = IsMouseDown("left") or IsMouseDown("right")
  -- The motion of the frame in which the button went down may have come before the press.
  if dragging and self.dragging and (across ~= 0 or down ~= 0) then
    local pitch = math.max(-89, math.min(angles.x - down * self.sensitivity, 89))
    angles = Vec3(pitch, angles.y - across * self.sensitivity, 0)
    SetRotation(self.entity, angles)
  end
  self.dragging = dragging

  local way = QuatFromEuler(angles) * Vec3(axis("d", "a"), 0, axis("s", "w"))
    + Vec3(0, axis("e", "q"), 0)
  local distance = self.speed * (IsKeyDown("shift") and self.boost or 1) * dt
  SetPosition(self.entity, GetPosition(self.entity) + way:Normalized() * distance)
end
