-- Layers of cubes, of which one stays awake. ../bullet/bare.cpp has the same.
local job = require("job")

---@param side integer Cubes along a layer.
---@param gap number Between their centres.
---@return fun() update
return function(side, gap)
  local slab = CreateCube()
  slab:SetTransform({0, -0.5, 0}, {0, 0, 0}, {1000, 1, 1000})
  AddCollider(slab)

  local first
  for i = 0, job.n - 1 do
    local cube, y = CreateCube(), i // side // side
    local shift = y % 3 * 0.3
    cube:SetPosition(i % side * gap + shift, 0.5 + y * 1.1, i // side % side * gap + shift)
    AddBody(cube)
    first = first or cube
  end
  return function() first:ApplyForce(0, -0.001, 0) end
end
