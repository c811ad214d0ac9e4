"""--record and --from."""
import json
import os
import pty
import re
import shutil
import signal
import subprocess

import numpy as np
import pytest

from harness import DEADLINE_S, PROGRAM, ROOT, read_png
from network import join, serve
from ui.desktop import wait_until

# Frame n is a flat grey of 20 n.
COUNTER = """
    Environment.skybox = false
    function Update() Environment.background = Color(1, 1, 1) * (GetFrame() * 20 / 255) end
"""
# All that a renderer might carry from one frame to the next: shadows, detail levels, text, a
# texture made in mid-run, things that come and go, and random numbers.
BUSY = """
    Render.bloom = 0.1
    SetTransform(CreatePlane(), {0, -1, 0}, {0, 0, 0}, 8)
    local sun = CreateLight("directional")
    sun:SetRotation(-50, 30, 0)
    sun.Light.shadows = true
    local monkey, last = CreateMonkey(), nil
    monkey:SetRotationSpeed(400)
    function Update()
        monkey:SetScale(math.abs(1.5 - GetFrame() / 5) + 0.05)
        DrawText("frame " .. GetFrame(), 2, 2)
        if last then Destroy(last) end
        last = CreateSphere()
        last:SetPosition(math.random() * 4 - 2, 0, 1)
        last:SetTexture(CreateTexture(4, 4, function() return math.random(), 0.5, 0.5 end))
    end
"""


def record(scene, target, *args, lua=COUNTER, frames=5, size="32x18", error="^recorded frames",
           status=0, **more):
    scene.write("main.lua", lua)
    return scene.command("main.lua", f"--record={target}", "--frames", frames, "--size", size,
                         "--msaa", 0, *args, error=error, status=status, **more)


def files_in(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir())}


def greys_in(folder):
    return {path.name: read_png(path)[0, 0, 0] for path in sorted(folder.iterdir())}


def decode(path):
    """A video's stream as ffprobe describes it, and its frames as [frame, y, x, RGB]."""
    stream = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-of", "json", "-show_streams", path]))["streams"][0]
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-fps_mode", "passthrough",
                                   "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
    shape = (-1, stream["height"], stream["width"], 3)
    return stream, np.frombuffer(raw, np.uint8).reshape(shape).astype(int)


def test_each_frame_is_saved_under_its_number_and_the_last_is_the_screenshot(scene):
    result = record(scene, "my films/été 100%d", "--screenshot", "last.png", frames=3)
    folder = scene.folder / "my films/été 100%d"
    assert greys_in(folder) == {"000001.png": 20, "000002.png": 40, "000003.png": 60}
    assert (folder / "000003.png").read_bytes() == (scene.folder / "last.png").read_bytes()
    assert (result.stdout, result.stderr) == ("", "recorded frames 1 to 3 in my films/été 100%d\n")


def test_the_manuals_way_to_split_a_film_gives_the_bytes_of_a_whole_run(scene):
    record(scene, "whole", lua=BUSY, frames=12, size="96x54")
    whole = files_in(scene.folder / "whole")
    assert len(set(whole.values())) == 12

    line = re.search(r"(?m)^ *(seq .*\| *parallel [^-].*)$",
                     (ROOT / "docs/recording.md").read_text())[1]
    line = line.replace("seq 1 600 3600", "seq 1 4 12").replace("599", "3").replace(
        "orrery my-scene", f"{PROGRAM.name} main.lua --size 96x54 --msaa 0")
    env = {**scene.env, "PATH": f"{PROGRAM.parent}:{scene.env['PATH']}", "HOME": str(scene.folder),
           "XDG_CACHE_HOME": str(scene.folder / "cold cache")}  # As on another machine.
    done = subprocess.run(line, shell=True, cwd=scene.folder, env=env, capture_output=True,
                          text=True, timeout=DEADLINE_S)
    assert done.returncode == 0, done.stderr
    parts = sorted(re.findall(r"frames (\d+ to \d+)", done.stderr))
    assert parts == ["1 to 4", "5 to 8", "9 to 12"]
    assert files_in(scene.folder / "film") == whole


def test_steps_are_recorded_and_a_restart_overwrites_nothing(scene):
    record(scene, "film", "--console", "--paused", stdin=":step 2\n:restart\n:step 1\n")
    assert greys_in(scene.folder / "film") == {"000001.png": 20, "000002.png": 40, "000003.png": 20}


@pytest.mark.parametrize("name", ["-y; touch $(pwned) é%d.mp4", "concat:a.WEBM", "a.gif"])
def test_a_video_has_every_frame_at_the_rate_of_dt_whatever_its_name(scene, name):
    record(scene, name, "--from", 2, "--dt", "1/25", size="33x18")
    stream, frames = decode(scene.folder / name)
    assert stream["r_frame_rate"] == "25/1" and stream["width"] in (33, 34)
    assert frames[:, 9, 9].mean(axis=1) == pytest.approx([40, 60, 80, 100], abs=3)
    assert sorted(files_in(scene.folder)) == sorted(["main.lua", name])


def test_a_video_keeps_its_colours_and_is_shown_over_black(scene):
    record(scene, "a.mp4", frames=1,
           lua="Environment.skybox = false Environment.background = {1, 0.5, 0, 0.8}")
    assert decode(scene.folder / "a.mp4")[1][0, 9, 9] == pytest.approx([204, 102, 0], abs=4)


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv", "a.webm"])
def test_a_video_says_what_its_colours_are(scene, name):
    record(scene, name, frames=1)
    stream = decode(scene.folder / name)[0]
    assert [stream.get(f"color_{tag}") for tag in ("space", "primaries", "transfer", "range")] == [
        "bt709", "bt709", "iec61966-2-1", "tv"]


def wrap_ffmpeg(scene, script):
    """Puts a shell script in ffmpeg's place. The real one is $real."""
    scene.write("bin/ffmpeg", f"#!/bin/sh\nreal={shutil.which('ffmpeg')}\n{script}\n").chmod(0o755)
    scene.env["PATH"] = f"{scene.folder}/bin:{scene.env['PATH']}"


@pytest.mark.parametrize("name, lacking, codec", [
    ("a.mp4", "libx264|libopenh264", "mpeg4"), ("a.mkv", "libx264|libopenh264", "mpeg4"),
    ("a.webm", "libvpx-vp9|libsvtav1|libaom-av1", "vp8")])
def test_an_ffmpeg_that_lacks_the_usual_encoder_makes_a_sharp_film_and_says_so(
        scene, name, lacking, codec):
    noise = """
        Environment.skybox = false
        function Update()
          for i = 1, 300 do DrawText(math.random(999), math.random(320), math.random(180)) end
        end
    """
    wrap_ffmpeg(scene, f'for word; do case $word in {lacking}) exit 1; esac; done; exec $real "$@"')
    film = {"lua": noise, "frames": 30, "size": "320x180"}
    record(scene, "frames", **film)
    record(scene, name, **film, error=f"warning: this ffmpeg cannot use {lacking.split('|')[0]}, ")
    stream, frames = decode(scene.folder / name)
    assert stream["codec_name"] == codec
    error = frames[-1] - read_png(scene.folder / "frames/000030.png")[..., :3]
    assert 10 * np.log10(255 ** 2 / np.mean(error ** 2)) > 35  # PSNR, in decibels.


# It hangs in the trial of its encoder, while it is fed, or at the end.
@pytest.mark.parametrize("name, hang", [("a.mp4", ""), ("a.gif", ""), ("a.gif", "cat >/dev/null")])
def test_one_interrupt_ends_a_run_whose_ffmpeg_hangs(scene, name, hang):
    wrap_ffmpeg(scene, f"echo $$ >>pids\n{hang}\nexec sleep 1000")
    video = scene.write(f"out/{name}", b"old")
    live = scene.start("", args=["--headless", "--size", "640x360", "--msaa", 0, "--record", video])
    wait_until((scene.folder / "pids").exists, "ffmpeg starts")
    live.process.send_signal(signal.SIGINT)
    assert "ffmpeg hung, and was stopped" in live.finish(1).stderr
    assert files_in(video.parent) == {name: b"old"}
    for pid in (scene.folder / "pids").read_text().split():
        assert not os.path.exists(f"/proc/{pid}")


def test_an_interrupt_waits_for_an_ffmpeg_that_is_slow(scene):
    wrap_ffmpeg(scene, '$real "$@"; timeout --foreground 7 sha256sum /dev/zero; exit 0')
    live = scene.start("function Update() print(GetFrame()) end",
                       args=["--headless", "--size", "32x18", "--record", "a.gif", "--dt", 0.02])
    live.wait_for("^3$")
    live.process.send_signal(signal.SIGINT)
    assert len(live.finish(0).lines) == len(decode(scene.folder / "a.gif")[1])


def test_without_ffmpeg_it_says_so_before_running_anything(scene):
    scene.env["PATH"] = "/nowhere"
    result = record(scene, "a.mp4", lua="print('ran')", error="needs ffmpeg.*\n.*apt install",
                    status=1)
    assert result.stdout == "" and list(files_in(scene.folder)) == ["main.lua"]


@pytest.mark.parametrize("size", ["32x18", "640x360"])  # It fails at the end, or while being fed.
def test_a_failing_ffmpeg_is_quoted_and_leaves_the_old_video(scene, size):
    scene.write("bin/ffmpeg", "#!/bin/sh\necho 'Unknown encoder' >&2\nexit 1\n").chmod(0o755)
    scene.env["PATH"] = str(scene.folder / "bin")
    scene.write("out/a.mp4", b"old")
    record(scene, "out/a.mp4", size=size, error=r"'out/a\.mp4': ffmpeg failed: Unknown encoder",
           status=1)
    assert files_in(scene.folder / "out") == {"a.mp4": b"old"}


def test_a_warning_from_ffmpeg_is_passed_on_and_the_video_is_kept_as_private_as_the_old(scene):
    wrap_ffmpeg(scene, 'echo "no version information" >&2; exec $real "$@"')
    (video := scene.write("a.mp4", b"old")).chmod(0o600)
    scene.write("a.mp4.partial1.mp4", b"another run's")
    record(scene, "a.mp4", error="warning: ffmpeg says: no version information")
    assert len(decode(video)[1]) == 5 and video.stat().st_mode & 0o777 == 0o600
    assert (scene.folder / "a.mp4.partial1.mp4").read_bytes() == b"another run's"


def test_a_full_disk_is_named_for_a_video(scene):
    (scene.folder / "a.mp4").symlink_to("/dev/full")
    record(scene, "a.mp4", error=r"^orrery: cannot write 'a\.mp4': the disk is full", status=1)


def test_a_full_disk_stops_the_run_and_says_where_to_go_on(scene):
    (scene.folder / "film").mkdir()
    (scene.folder / "film/000003.png").symlink_to("/dev/full")
    record(scene, "film", error=r"000003\.png': No space left.*\n.*--from 3 ", status=1)
    assert sorted(os.listdir(scene.folder / "film")) == ["000001.png", "000002.png", "000003.png"]


@pytest.mark.parametrize("args, ending, status", [([], signal.SIGHUP, 0),
                                                  (["--frames", 10 ** 9], signal.SIGINT, 1)])
def test_an_interrupt_leaves_a_video_that_plays_and_fails_only_a_batch(scene, args, ending, status):
    live = scene.start("function Update(dt) print(GetFrame(), dt) end",
                       args=["--headless", "--size", "32x18", "--dt", 0.02, "--record", "a.mp4",
                             *args])
    live.wait_for(r"^3\t0.02$")
    live.process.send_signal(ending)
    result = live.finish(status)
    assert len(decode(scene.folder / "a.mp4")[1]) == len(result.lines)


def test_a_reader_that_goes_away_leaves_a_video_that_plays(scene):
    scene.write("main.lua", "function Update() print(1) print(2) end")
    subprocess.run(f"'{PROGRAM}' main.lua --record a.mp4 --frames 999999 --size 16x16 | head -n 6",
                   shell=True, cwd=scene.folder, env=scene.env, timeout=DEADLINE_S,
                   capture_output=True)
    assert len(decode(scene.folder / "a.mp4")[1]) >= 3


def test_a_client_keeps_its_video_when_the_server_goes(scene):
    server = serve(scene, "CreateCube()")
    video = scene.folder / "a.mp4"
    client = join(scene, server, args=["--headless", "--size", "32x18", "--console", "--paused",
                                       "--record", video])
    client.send(":step 3")
    client.send("print('stepped')")
    client.wait_for("stepped")
    server.finish()
    client.wait_for_error("recorded frames 1 to 3")
    assert len(decode(video)[1]) == 3


def test_the_editor_changes_no_frame_and_those_not_drawn_are_not_timed(scene):
    scene.write("main.lua", COUNTER)
    scene.command("edit", "main.lua", "--record", "film", "--from", 9, "--frames", 9, "--size",
                  "640x360", "--msaa", 0, "--stats", "stats.json", error="^recorded", status=0)
    assert read_png(scene.folder / "film/000009.png").shape == (360, 640, 4)
    stats = json.loads((scene.folder / "stats.json").read_text())
    assert stats["frames"] == 9 and stats["render_ms"]["median"] == stats["render_ms"]["p99"]


def test_a_terminal_gets_a_progress_bar_that_makes_way_for_prints(scene):
    scene.write("main.lua", "function Update() print('tick') end")
    ours, theirs = pty.openpty()
    command = "main.lua --record film --frames 4 --size 16x16".split()
    subprocess.run([PROGRAM, *command], cwd=scene.folder, env=scene.env, stdout=theirs,
                   stderr=theirs, timeout=DEADLINE_S, check=True)
    os.close(theirs)
    shown = ""
    while "recorded" not in shown:
        shown += os.read(ours, 65536).decode()
    os.close(ours)
    assert f"[{'#' * 15:30}] Frame 2 of 4, " in shown
    assert [line.split("\r")[-1] for line in shown.split("\r\n")][:4] == ["tick"] * 4


@pytest.mark.parametrize("target, cause", [("main.lua", "cannot make the folder"),
                                           ("absent/a.mp4", "no folder 'absent'")])
def test_nowhere_to_write_is_found_before_running(scene, target, cause):
    assert record(scene, target, lua="print('ran')", error=cause, status=1).stdout == ""


def test_a_scene_that_quits_before_the_first_frame_leaves_no_video(scene):
    record(scene, "a.mp4", "--from", 3, "--stats", "stats.json", error="nothing was recorded",
           lua="function Update() Quit() end", status=1)
    assert list(files_in(scene.folder)) == ["main.lua", "stats.json"]
