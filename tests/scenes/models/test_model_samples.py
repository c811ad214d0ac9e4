"""Khronos's sample and conformance models give what their expected.json says."""
import json

import numpy as np
import pytest

SURVEY = """
local function count(entity)
  local nodes, lights, cameras = 1, entity.Light and 1 or 0, entity.Camera and 1 or 0
  for _, child in ipairs(entity:GetChildren()) do
    local n, l, c = count(child)
    nodes, lights, cameras = nodes + n, lights + l, cameras + c
  end
  return nodes, lights, cameras
end
-- A mesh on an entity that is no part of a model has no skin and no morph.
local function make_static(entity)
  for _, child in ipairs(entity:GetChildren()) do make_static(child) end
  if entity.Mesh then
    local plain = CreateCube()
    plain:SetParent(entity)
    plain.Mesh.source = entity.Mesh.source
    entity:RemoveComponent("Mesh")
  end
end
local function static_bounds(model)
  make_static(model)
  return model:GetBounds()
end
for _, path in ipairs(ReadJSON("paths.json")) do
  local ok, model = pcall(CreateModel, path)
  if ok then
    local min, max = model:GetBounds()
    local nodes, lights, cameras = count(model)
    local low, high = static_bounds(model)
    print(min.x, min.y, min.z, max.x, max.y, max.z, low.x, low.y, low.z, high.x, high.y, high.z,
          nodes, lights, cameras)
    model:Destroy()
  else
    print("refused", GetEntityCount(), model)
  end
end
"""


@pytest.mark.parametrize("group", ["gltf", "gltf-generator"])
def test_every_sample_has_its_bounds_or_is_refused(scene, shared, group):
    folder = (shared / "testdata" / group).resolve()
    expected = json.loads((folder / "expected.json").read_text())
    lines = scene.run(SURVEY, args=["--allow-read", folder, "--time-limit", 12000],
                      files={"paths.json": json.dumps([str(folder / p) for p in expected])}).lines
    assert len(lines) == len(expected)
    for line, (path, facts) in zip(lines, expected.items()):
        if not facts["should_load"]:
            assert line.startswith("refused\t0\t") and path in line
            continue
        assert not line.startswith("refused"), line
        *box, entities, lights, cameras = map(float, line.split())
        for key, found in ("bbox", box[:6]), ("bbox_static", box[6:]):
            wanted = np.array([facts[key]["min"], facts[key]["max"]])
            allowed = 1e-4 * np.ptp(wanted, axis=0).max()
            assert np.abs(found - wanted.ravel()).max() <= allowed, (path, key)
        assert entities > facts["scene_nodes"], path
        assert (bool(lights), cameras) == (bool(facts["lights"]), facts["cameras"]), path
