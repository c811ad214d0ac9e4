local stage = require("stage")

local count, last = 0, nil

local function grow(parent, depth)
  for _ = 1, 10 do
    local node = CreateEntity()
    SetParent(node, parent)
    SetPosition(node, 1, 0, 0)
    SetRotationSpeed(node, math.deg(0.5 + 0.01 * (count % 100)))
    count, last = count + 1, node
    if depth > 1 then
      grow(node, depth - 1)
    end
  end
end

grow(nil, 5)

LateUpdate = stage.probe(last)
