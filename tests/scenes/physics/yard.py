"""What the tests of physics build with."""

TOOLS = """
    local function place(entity, position, scale, rotation)
      entity:SetTransform(position, rotation or {0, 0, 0}, scale or 1)
      return entity
    end
    function Solid(entity, ...) AddCollider(place(entity, ...)) return entity end
    function Loose(entity, ...) AddBody(place(entity, ...)) return entity end
    function Floor(size) return Solid(CreatePlane("floor"), {0, 0, 0}, size or 200) end
    function Xyz(v) return v.x, v.y, v.z end
    function Bottom(entity) return GetBounds(entity).y end
    function Grid(cells, size, height)
      local positions, indices = {}, {}
      for z = 0, cells do
        for x = 0, cells do
          local u, v, at = (x / cells - 0.5) * size, (z / cells - 0.5) * size, #positions + 1
          positions[at] = Vec3(u, height and height(u, v) or 0, v)
          if x < cells and z < cells then
            table.move({ at, at + cells + 1, at + 1, at + 1, at + cells + 1, at + cells + 2 }, 1, 6,
              #indices + 1, indices)
          end
        end
      end
      return CreateMesh{ positions = positions, indices = indices }
    end
"""


def play(scene, lua, seconds, report, fps=60, **more):
    """The numbers that `report`, an expression, gives after so long."""
    frames = round(seconds * fps)
    return scene.run(f"""{TOOLS}{lua}
        local before = LateUpdate
        function LateUpdate(dt)
          if before then before(dt) end
          if GetFrame() == {frames} then print({report}) end
        end""", frames=frames, args=("--dt", 1 / fps), **more).numbers[-1]


def track(scene, lua, seconds, report, fps=60):
    """The same in every frame."""
    return scene.run(f"{TOOLS}{lua}\nfunction LateUpdate() print({report}) end",
                     frames=round(seconds * fps), args=("--dt", 1 / fps)).numbers
