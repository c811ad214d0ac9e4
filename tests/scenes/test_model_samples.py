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
for _, path in ipairs(ReadJSON("paths.json")) do
  local ok, model = pcall(CreateModel, path)
  if ok then
    local min, max = model:GetBounds()
    print(min.x, min.y, min.z, max.x, max.y, max.z, count(model))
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
        wanted = np.array([facts["bbox"]["min"], facts["bbox"]["max"]])
        assert np.abs(box - wanted.ravel()).max() <= 1e-4 * np.ptp(wanted, axis=0).max(), path
        assert entities > facts["scene_nodes"], path
        assert (bool(lights), cameras) == (bool(facts["lights"]), facts["cameras"]), path
