import pytest

from ui.desktop import Desktop


@pytest.fixture
def desktop(scene, request):
    desktop = Desktop(*getattr(request, "param", ()))
    scene.env["DISPLAY"] = desktop.name
    try:
        yield desktop
        scene.close()  # The program must not lose its display while it runs.
    finally:
        desktop.close()
