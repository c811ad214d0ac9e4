"""The mix itself, through --record F.wav."""
import subprocess
import wave

import numpy as np
import pytest
from pytest import approx

from console import Session
from network import join, serve
from ui.desktop import wait_until

RATE = 48000
TONE = """
    function Tone(hertz, seconds, phase)
      return CreateSound(seconds or 1,
        function(t) return math.sin(2 * math.pi * hertz * t + (phase or 0)) / 2 end)
    end
    eye = CreateCamera() eye:SetPosition(0, 0, 0) eye:LookAt(0, 0, -1)
"""


def read_wav(path):
    with wave.open(str(path)) as file:
        assert (file.getframerate(), file.getnchannels(), file.getsampwidth()) == (RATE, 2, 2)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2) / 32768


def record(scene, lua, seconds, args=(), **more):
    scene.run(TONE + lua, frames=round(seconds * 60), args=("--record", "out.wav", *args),
              error=r"\Arecorded frames .*\n\Z", status=0, **more)
    return read_wav(scene.folder / "out.wav")


def part(sound, start, end):
    return sound[round(start * RATE):round(end * RATE)]


def pitch(sound):
    left = sound[:, 0]
    return np.abs(np.fft.rfft(left * np.hanning(len(left)), 16 * RATE)).argmax() / 16


def level(sound):
    return np.sqrt(2 * (sound ** 2).mean(axis=0))


def encode(scene, name, source, *options):
    subprocess.run(["ffmpeg", "-loglevel", "error", "-y", "-f", "lavfi", "-i", source, *options,
                    scene.folder / name], check=True)


def test_a_silent_scene_records_silence_of_its_length(scene):
    sound = record(scene, "", 0.5)
    assert sound.shape == (RATE // 2, 2) and not sound.any()


def test_pitch_volume_and_timing_to_the_frame(scene):
    sound = record(scene, """local tone = Tone(440, 0.5) Audio.volume = 0.5
        function Update() if GetFrame() == 31 then PlaySound(tone, { pitch = 2,
          volume = 0.8 }) end end""", 1)
    heard = np.flatnonzero(np.abs(sound[:, 0]) > 0.01) / RATE
    assert (heard[0], heard[-1]) == approx((0.5, 0.75), abs=0.003)
    assert pitch(part(sound, 0.51, 0.74)) == approx(880, abs=0.5)
    assert level(part(sound, 0.51, 0.74)) == approx([0.2, 0.2], rel=0.02)


@pytest.mark.parametrize("name, rate", [("a.wav", 22050), ("a.ogg", 44100), ("A.FLAC", 96000),
                                        ("a.mp3", 44100)])
@pytest.mark.parametrize("seconds", [2, 30])
def test_each_format_plays_in_stereo_and_skips(scene, name, rate, seconds):
    encode(scene, name,
           f"aevalsrc=0.5*sin(2*PI*t*if(lt(t\\,1)\\,300\\,600))|0:s={rate}:d={seconds}")
    sound = record(scene,
                   f"music = PlaySound('{name}') After(0.5, function() music.time = 1.2 end)", 1)
    assert [pitch(part(sound, *span)) for span in ((0.1, 0.45), (0.55, 1))] == approx([300, 600],
                                                                                      abs=1)
    assert level(part(sound, 0.6, 1)) == approx([0.5, 0], abs=0.03)


def test_a_sound_in_space_pans_and_falls_off(scene):
    sound = record(scene, """local e = CreateEntity() PlaySound(Tone(500), { at = e, loop = true })
        function Update()
          e:SetPosition(({ {-2, 0, 0}, {2, 0, 0}, {0, 0, -2}, {0, 0, -8},
            {0, 0, -2} })[(GetFrame() - 1) // 12 + 1])
          if GetFrame() == 49 then eye:SetRotation(0, 90, 0) end
        end""", 1)
    left, right, near, far, turned = (level(part(sound, i / 5 + 0.05, i / 5 + 0.19))
                                      for i in range(5))
    assert left[0] > 4 * left[1] and right == approx(left[::-1], abs=0.005)
    assert turned == approx(right, abs=0.005)
    assert near[0] == approx(near[1]) and far == approx(near / 4, rel=0.02)


@pytest.mark.parametrize("mover, speed, ratio", [("e", 30, 343.3 / 313.3),
                                                 ("e", -30, 343.3 / 373.3),
                                                 ("eye", -30, 373.3 / 343.3)])
def test_the_doppler_effect(scene, mover, speed, ratio):
    sound = record(scene, f"""e = CreateEntity() e:SetPosition(0, 0, -50)
        PlaySound(Tone(1000), {{ at = e, loop = true, radius = 50 }})
        function Update(dt) {mover}:SetPosition({mover}:GetPosition() + Vec3(0, 0,
          {speed} * dt)) end""", 1)
    assert pitch(part(sound, 0.1, 1)) == approx(1000 * ratio, abs=2)


@pytest.mark.parametrize("lua", [
    "PlaySound(Tone(100, 0.3, 1.5))", "PlaySound(Tone(100, 0.1025), { loop = true })",
    "s = PlaySound(Tone(100)) After(0.21, function() s:Stop() end)",
    "s = PlaySound(Tone(103)) Every(0.1, function() s.volume = 1 - s.volume end)",
    "s = PlaySound(Tone(103)) After(0.2, function() s.time = 0.704 end)",
    "PlaySound(Tone(103), { loop = true }) After(0.2, Restart)"])
def test_nothing_clicks(scene, lua):
    sound = record(scene, lua, 0.6)
    assert np.abs(sound).max() > 0.45 and np.abs(np.diff(sound[:, 0], prepend=0)).max() < 0.016


def test_a_seamless_loop_stays_so(scene):
    left = record(scene, "PlaySound(Tone(400, 0.05), { loop = true })", 1)[4800:, 0]
    assert np.abs(left[120:] - left[:-120]).max() < 0.002


def test_a_fade_and_the_handle(scene):
    sound = record(scene, """s = PlaySound(Tone(600), { loop = true }) SetTimeScale(0)
        function Update()
          if GetFrame() == 31 then assert(math.abs(s.time - 0.5) < 1e-6) s:Stop(1) end
          assert(s.playing == (GetFrame() < 91) or GetFrame() == 91)
          if GetFrame() == 170 then s.volume = 1 s:Stop() assert(GetEntityCount() == 1) end
        end""", 3)
    assert level(part(sound, 0.95, 1.05))[0] == approx(0.25, abs=0.015) and not part(sound, 1.53,
                                                                                     3).any()


@pytest.mark.parametrize("ending, is_heard", [("ClearScene()", [False, True, True]),
                                              ("Destroy(level)", [False, False, True]),
                                              ("Destroy(e)", [False, True, True])])
def test_what_outlasts_what(scene, ending, is_heard):
    handles = "assert(a.playing == {} and b.playing == {} and c.playing == {})".format(
        *map(str.lower, map(str, is_heard)))
    scene.run(TONE + f"""tone = Tone(440, 2) c = PlaySound(tone, {{ loop = true }})
        level = LoadScene(function()
          e = CreateEntity() a, b = PlaySound(tone, {{ at = e, loop = true }}), PlaySound(tone,
            {{ loop = true }})
          jingle = PlaySound(tone, {{ at = e }})
        end)
        assert(#level:GetChildren() == 1)
        After(0.1, function() {ending} end) After(0.2,
          function() {handles.replace("b.playing == true", "true")
            if ending == "ClearScene()" else handles} assert(jingle.playing) end)
    """, frames=20)


def test_thousands_of_sounds_neither_fail_nor_distort_the_file(scene):
    sound = record(scene, "local tone = Tone(440, 3) "
                   "function Update() for _ = 1, 300 do PlaySound(tone) end end", 0.5)
    assert 0.3 < np.abs(sound).max() <= 1
    scene.run(TONE +
              "local tone = Tone(440, 0.1) for _ = 1, 5000 do PlaySound(tone, { loop = true }) end",
              error="over the limit of 4096 sounds that loop")


def test_the_users_own_settings_change_no_recording(scene):
    lua = "PlaySound(Tone(440), { at = {1, 0, -1}, pitch = 1.1 })"
    plain = record(scene, lua, 0.3)
    scene.write("home/.alsoftrc", "volume-adjust = -12\nresampler = point\n"
                "stereo-mode = headphones\nhrtf = true\ncf_level = 5\n")
    scene.env["HOME"] = str(scene.folder / "home")
    assert (record(scene, lua, 0.3) == plain).all()


def test_after_a_seek_music_goes_on_from_the_right_place(scene):
    scene.write("main.lua", "PlaySound(CreateSound(3, function(t) "
                "return math.sin(t * (1 + t // 1) * 600 * math.pi) / 2 end))")
    scene.command("run", "main.lua", "--no-render", "--console", "--paused", "--record", "out.wav",
                  stdin=":step 150\n:seek 60\n:step 30\n",
                  error="recorded frames 1 to 180", status=0)
    sound = read_wav(scene.folder / "out.wav")
    assert [pitch(part(sound, at, at + 0.4)) for at in (0.1, 2.05, 2.55)] == approx([300, 900,
                                                                                     600], abs=1)


def test_a_save_starts_nothing_twice_and_is_heard(scene):
    encode(scene, "a.wav", "sine=300:d=5")
    session = Session(scene,
                      TONE + "music = PlaySound('a.wav', { volume = 1 }) PlaySound(Tone(900, 0.1))",
                      args=("--no-render", "--frames", 0, "--record", "out.wav"))
    session.step(90)
    session.touch()
    session.edit("volume = 1", "volume = 2")
    assert session.number("music.time") == approx(1.5)
    session.step(30)
    encode(scene, "a.wav", "sine=500:d=5")
    session.do(":reload", ":step 30")
    session.edit("music = PlaySound('a.wav', { volume = 2 })", "")
    session.step(30)
    session.live.finish()
    sound = read_wav(scene.folder / "out.wav")
    assert level(part(sound, 1.52, 2)) == approx(2 * level(part(sound, 1, 1.5)), rel=0.01)
    assert pitch(part(sound, 2.05, 2.5)) == approx(500, abs=1) and not part(sound, 2.52, 3).any()


@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
def test_a_film_has_its_sound_in_step(scene, name):
    scene.write("main.lua",
                TONE + "function Update() if GetFrame() == 41 then PlaySound(Tone(700)) end end")
    scene.command("run", "main.lua", "--frames", 70, "--from", 11, "--size", "64x64", "--record",
                  name, error="recorded", status=0)
    subprocess.run(["ffmpeg", "-loglevel", "error", "-i", name, "-ar", str(RATE), "back.wav"],
                   cwd=scene.folder, check=True)
    sound = read_wav(scene.folder / "back.wav")
    assert np.flatnonzero(np.abs(sound[:, 0]) > 0.1)[0] / RATE == approx(0.5, abs=0.008)
    assert sorted(path.name for path in scene.folder.iterdir()) == ["back.wav", "main.lua", name]


def speakers(scene):
    """Has OpenAL write what the speakers would play, and returns a function that reads it."""
    path = scene.folder / "speakers.raw"
    scene.write("speakers.conf", f"channels = stereo\nsample-type = int16\n"
                f"frequency = {RATE}\n[wave]\nfile = {path}\n")
    scene.env.update(ALSOFT_DRIVERS="wave", ALSOFT_CONF=str(scene.folder / "speakers.conf"))
    return lambda: np.frombuffer(path.read_bytes()[68:][:(path.stat().st_size - 68) // 4 * 4],
                                 "<i2").reshape(-1, 2) / 32768


def wait_to_hear(read, condition):
    wait_until(lambda: condition(read()[-RATE // 5:]), "the speakers")


def test_the_speakers_play_and_a_pause_is_silent(scene):
    read = speakers(scene)
    live = scene.start(TONE + "PlaySound(Tone(440), { loop = true }) "
                       "After(0.3, function() print('on') end)",
                       args=("--no-render", "--console"))
    live.wait_for("on")
    for line, wanted in ((":pause", 0), (":play", 0.5)):
        live.converse(line)
        wait_to_hear(read, lambda last,
                     wanted=wanted: len(last) and level(last)[0] == approx(wanted, abs=0.01))


def test_with_no_device_there_is_one_notice_and_mute_has_none(scene):
    scene.env["ALSOFT_DRIVERS"] = "wave"
    scene.write("main.lua",
                TONE + "Every(0.02, function() PlaySound(Tone(440, 0.01)) end) After(0.2, Quit)")
    scene.command("run", "main.lua", "--no-render",
                  error=r"\Aorrery: there will be no sound: .*\n\Z", status=0)
    scene.command("run", "main.lua", "--no-render", "--mute")


def test_a_client_hears_the_servers_sounds(scene):
    encode(scene, "music.ogg", "sine=300:d=20")
    server = serve(scene,
                   TONE + "music = PlaySound('music.ogg', { loop = true }) blip = Tone(800, 0.02)")
    client = join(scene, server, args=("--no-render", "--console", "--record",
                                       scene.folder / "out.wav"))
    client("start = GetFrame()")
    client.until("GetFrame() > start + 40")
    server("music:Stop() After(0.5, function() PlaySound(blip) "
           "After(0.9, function() Render.bloom = 1 end) end)")
    client.until("Render.bloom == 1")
    client.finish()
    sound = read_wav(scene.folder / "out.wav")
    heard = np.flatnonzero(np.abs(sound[:, 0]) > 0.02)
    assert pitch(sound[heard[0]:][:RATE // 4]) == approx(300, abs=1)
    assert pitch(sound[heard[-1] - 900:heard[-1]]) == approx(800, abs=10)


@pytest.mark.parametrize("content, cause", [(b"", "no whole WAV"),
                                            (b"RIFF" + bytes(200), "no whole WAV")])
def test_a_damaged_file_is_named(scene, content, cause):
    scene.run("--\nPlaySound('bad.wav')", files={"bad.wav": content},
              error=f"main.lua:2: .*sound 'bad.wav': it is {cause}")


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.flac", "a.mp3"])
def test_a_file_that_is_cut_off_plays_as_far_as_it_goes(scene, name):
    encode(scene, name, "sine=400:d=30")
    scene.write(name, (scene.folder / name).read_bytes()[:30000])
    assert pitch(record(scene, f"PlaySound('{name}')", 0.25)) == approx(400, abs=2)


def test_a_pitch_that_the_mixer_could_not_play_is_refused(scene):
    scene.run("PlaySound(CreateSound(1, math.sin), { pitch = 16 })", error="pitch.* 8")


@pytest.mark.parametrize("speed", [0.25, 5, 8])
def test_a_sound_is_as_loud_at_any_pitch(scene, speed):
    sound = part(record(scene, f"PlaySound(Tone(100, 9), {{ pitch = {speed} }})", 0.5), 0.05, 0.45)
    assert pitch(sound) == approx(100 * speed, rel=0.01)
    assert level(sound) == approx([0.5, 0.5], rel=0.02)


def test_a_sound_component_that_has_ended_plays_again(scene):
    encode(scene, "a.wav", "aevalsrc=0.5*sin(2*PI*t*300):d=0.2")
    sound = record(scene, """local door = AddComponent(CreateEntity(), "Sound")
        door.source, door.radius = "a.wav", 0
        After(0.5, function() door.playing = true end)""", 1)
    assert [level(part(sound, at, at + 0.1))[0] for at in (0.3, 0.55, 0.8)] == approx([0, 0.5, 0],
                                                                                      abs=0.02)


@pytest.mark.parametrize("name", ["a.mp3", "a.flac"])
def test_a_long_file_that_was_cut_off_loops_where_it_ends(scene, name):
    encode(scene, name, "aevalsrc=0.5*sin(2*PI*t*300):d=60")
    data = (scene.folder / name).read_bytes()
    scene.write(name, data[:len(data) // 30])
    sound = record(scene, f"PlaySound('{name}', {{ loop = true }})", 3)
    assert level(part(sound, 2.5, 3))[0] == approx(0.5, rel=0.1)
