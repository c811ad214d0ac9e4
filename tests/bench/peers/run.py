#!/usr/bin/python3
"""Measure one workload on one peer engine. See README.md.

usage: run.py install [peer...]
       run.py <peer> <workload> [N]
"""
import contextlib
import http.server
import json
import math
import os
import queue
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NoReturn

Json = dict[str, Any]
Command = Sequence[str | Path]

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "orrery-peers"
THREE_VERSION = "0.188.0"
PANDA_VERSION = "1.10.16"
TIMEOUT_S = float(os.environ.get("PEERS_TIMEOUT", 300))

DEFAULT_N = {"scripted": 10000, "hierarchy": 111110, "cubes": 10000, "lights": 256, "startup": 1,
             "shadows": 400, "points": 1000000, "particles": 100000}
COMMON = ["scripted", "hierarchy", "cubes", "lights", "startup", "startup-cold"]
WORKLOADS = {
    "godot3": COMMON + ["scripted-instanced", "scripted-server", "cubes-instanced", "lights-tiled",
                        "shadows"],
    "three": COMMON + ["scripted-instanced", "cubes-instanced", "lights-instanced",
                       "lights-clustered", "shadows", "points", "particles"],
    "panda3d": COMMON + ["cubes-instanced"],
}
X_PACKAGES = ["xvfb", "libgl1", "libgl1-mesa-dri"]
PACKAGES = {
    "godot3": X_PACKAGES + ["godot3-runner", "godot3-server"],
    "three": X_PACKAGES + ["chromium"],
    "panda3d": X_PACKAGES,
}


class Failure(Exception):
    """An engine could not be installed or measured."""


def fail(message: str) -> NoReturn:
    raise Failure(message)


def need(program: str) -> str:
    return shutil.which(program) or fail(f"{program} not found; see {HERE}/README.md")


def install(peers: Sequence[str]) -> None:
    def call(*command: str | Path) -> None:
        if subprocess.run(command, stdout=sys.stderr).returncode != 0:
            fail(f"could not install: {command[0]} failed")

    def present(package: str) -> bool:
        query = [need("dpkg-query"), "-W", "-f=${Status}", package]
        return subprocess.run(query, capture_output=True).stdout.endswith(b"ok installed")

    missing = sorted({p for peer in peers for p in PACKAGES[peer] if not present(p)})
    if missing:
        sudo = [need("sudo")] if os.geteuid() != 0 else []
        apt = [*sudo, "apt-get", "-o", "DPkg::Lock::Timeout=600"]
        call(*apt, "update")
        call(*apt, "install", "-y", "--no-install-recommends", *missing)
    three = CACHE / "three/node_modules/three/package.json"
    has_three = three.exists() and json.loads(three.read_text())["version"] == THREE_VERSION
    if "three" in peers and not has_three:
        call(need("npm"), "install", "--prefix", CACHE / "three", "--cache", CACHE / "npm",
             "--no-audit", "--no-fund", f"three@{THREE_VERSION}")
    if "panda3d" in peers and not (CACHE / "panda3d/bin/python").exists():
        call(need("micromamba"), "create", "-y", "-q", "-r", CACHE / "mamba",
             "-p", CACHE / "panda3d", "-c", "conda-forge", f"panda3d={PANDA_VERSION}")


@contextlib.contextmanager
def spawned(command: Command, stop: int = signal.SIGKILL,
            **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Run a command in a process group of its own, and end that group on leaving."""
    process = subprocess.Popen(command, start_new_session=True, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, text=True, errors="replace", **options)
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, stop)
        process.wait()


@contextlib.contextmanager
def display() -> Iterator[str]:
    """Yield $DISPLAY, or a private Xvfb's if that is unset."""
    if os.environ.get("DISPLAY"):
        yield os.environ["DISPLAY"]
        return
    command = [need("Xvfb"), "-displayfd", "1", "-screen", "0", "1440x900x24",
               "-nolisten", "tcp", "-noreset"]
    with spawned(command, signal.SIGTERM, stderr=subprocess.DEVNULL) as xvfb:
        assert xvfb.stdout
        yield ":" + (xvfb.stdout.readline().strip() or fail("Xvfb did not start"))


@contextlib.contextmanager
def page_server(job: Json, results: queue.Queue[Json]) -> Iterator[str]:
    """Serve the three.js page on loopback; the page posts its result and screenshot back."""
    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            if path.startswith("/files/"):
                self.directory = job["files"]
                return super().translate_path(path.removeprefix("/files"))
            self.directory = str((CACHE if path.startswith("/node_modules/") else HERE) / "three")
            return super().translate_path(path)

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/shot" and job["shot"]:
                Path(job["shot"]).write_bytes(body)
            elif self.path == "/result":
                results.put(json.loads(body))
            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def peer_command(peer: str, job: Json, home: Path, results: queue.Queue[Json],
                 stack: contextlib.ExitStack) -> Command:
    if peer == "godot3":
        project = home / "project"
        shutil.copytree(HERE / "godot3", project, dirs_exist_ok=True, copy_function=shutil.copyfile)
        project.chmod(0o755)
        if job["kind"] == "lights":  # the only workload in which the depth prepass pays
            override = "[rendering]\nquality/depth_prepass/enable=true\n"
            (project / "override.cfg").write_text(override)
        if job["kind"] == "shadows":
            (project / "override.cfg").write_text(
                "[rendering]\nquality/filters/msaa=2\nquality/directional_shadow/size=2048\n")
        return [need("godot3-server" if job["variant"] == "server" else "godot3-runner"),
                "--path", project, "--fixed-fps", "60", "--audio-driver", "Dummy",
                *["--disable-render-loop"] * (not job["draws"])]
    if not (CACHE / peer).exists():
        fail(f"{peer} is not installed: use 'run.py install {peer}'")
    if peer == "panda3d":
        return [CACHE / "panda3d/bin/python", HERE / "panda3d/main.py"]
    if not job["draws"]:
        for name in ("node.mjs", "workloads.mjs"):  # beside node_modules, so that 'three' resolves
            shutil.copyfile(HERE / "three" / name, CACHE / "three" / name)
        return [need("node"), CACHE / "three/node.mjs"]
    url = stack.enter_context(page_server(job, results))
    query = f"kind={job['kind']}&variant={job['variant']}&n={job['n']}&shot={bool(job['shot']):d}"
    return [need("chromium"), *["--no-sandbox"] * (os.geteuid() == 0),
            f"--user-data-dir={home}/chromium", "--disable-quic",
            "--use-gl=angle", "--use-angle=gl", "--ignore-gpu-blocklist", "--disable-gpu-vsync",
            "--disable-frame-rate-limit", "--disable-gpu-watchdog", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--password-store=basic", "--window-size=1280,720",
            f"--app={url}{job.get('page', '')}?{query}"]


def peak_rss_mb(session: int) -> float:
    """Sum of the peak RSS of every process that the peer started."""
    kb = 0
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.getsid(int(entry.name)) == session:
                lines = (entry / "status").read_text().splitlines()
                kb += sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM:"))
    return round(kb / 1024, 1)


def launch(peer: str, job: Json, home: Path, env: dict[str, str]) -> Json:
    """Start the peer once and return its result, with wall_ms and rss_mb added."""
    results: queue.Queue[Json] = queue.Queue()
    log: list[str] = []

    def read(stream: IO[str]) -> None:
        for line in stream:
            if line.startswith("RESULT "):
                results.put(json.loads(line[7:]))
            else:
                log.append(line)
        results.put({"error": "exited without a result\n" + "".join(log[-20:])})

    with contextlib.ExitStack() as stack:
        command = peer_command(peer, job, home, results, stack)
        start = time.perf_counter()
        process = stack.enter_context(spawned(command, env=env, cwd=home, stderr=subprocess.STDOUT))
        threading.Thread(target=read, args=[process.stdout], daemon=True).start()
        try:
            result = results.get(timeout=TIMEOUT_S)
        except queue.Empty:
            result = {"error": f"no result after {TIMEOUT_S:g} s\n" + "".join(log[-20:])}
        if "error" in result:
            fail(f"{peer}: {result['error']}")
        result["wall_ms"] = (time.perf_counter() - start) * 1000
        result["rss_mb"] = peak_rss_mb(process.pid)
        if job["kind"] == "startup":
            time.sleep(1)  # shader caches are written in the background
    return result


def expected_probe(kind: str, n: int, t: float) -> list[float] | None:
    """World position of the last entity at time t, or None where it is not checked."""
    if kind in ("scripted", "cubes"):
        side, i = math.ceil(math.sqrt(n)), n - 1
        half = (side - 1) / 2
        return [(i % side - half) * 1.5, math.sin(t + i * 0.001), (i // side - half) * 1.5]
    if kind == "hierarchy":
        x = z = angle = 0.0
        for subtree in (11111, 1111, 111, 11, 1):
            x, z = x + math.cos(angle), z - math.sin(angle)
            angle += (0.5 + (n - subtree) % 100 * 0.01) * t
        return [x, 0, z]
    return None


def check_probe(engine: str, job: Json, frames: int, probe: list[float]) -> None:
    expected = expected_probe(job["kind"], job["n"], frames / 60)
    if expected and not (len(probe) == 3 and math.dist(expected, probe) <= 0.01):
        fail(f"{engine}: last entity is at {probe}, expected {expected}")


def make_job(workload: str, n: int | None, shot: str | None) -> Json:
    kind, _, variant = workload.partition("-")
    if n is not None and kind in ("hierarchy", "startup") and n != DEFAULT_N[kind]:
        fail(f"{kind} has a fixed size")
    return {"kind": kind, "variant": variant, "n": n or DEFAULT_N[kind],
            "shot": os.path.abspath(shot) if shot else "",
            "draws": kind not in ("scripted", "hierarchy")}


@contextlib.contextmanager
def throwaway_home() -> Iterator[tuple[Path, dict[str, str]]]:
    """Yield a home and its environment: empty shader caches, and the real home left alone."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE, ignore_cleanup_errors=True) as home:
        env = {name: value for name, value in os.environ.items()
               if not (name.startswith("XDG_") and name.endswith("_HOME"))}
        env.setdefault("XAUTHORITY", str(Path.home() / ".Xauthority"))
        env.update(HOME=home, MESA_SHADER_CACHE_DIR=home, vblank_mode="0")
        yield Path(home), env


def measure(peer: str, workload: str, n: int | None, shot: str | None) -> Json:
    job = make_job(workload, n, shot)
    with contextlib.ExitStack() as stack:
        home, env = stack.enter_context(throwaway_home())
        env["PEERS_JOB"] = json.dumps(job)
        if job["draws"] or peer == "godot3":
            env["DISPLAY"] = stack.enter_context(display())
        result = launch(peer, job, home, env)
        if workload == "startup":
            result = launch(peer, job, home, env)
    check_probe(peer, job, result["frames"], result.get("probe", []))
    ms = result["wall_ms"] if job["kind"] == "startup" else statistics.median(result["samples"])
    return {"peer": peer, "version": result["version"], "workload": workload, "n": job["n"],
            "ms_per_frame": round(ms, 3), "rss_mb": result["rss_mb"],
            "renderer": result["renderer"]}


def main(args: list[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    if args[:1] == ["install"] and set(args[1:]) <= set(WORKLOADS):
        install(args[1:] or list(WORKLOADS))
    elif (len(args) in (2, 3) and args[1] in WORKLOADS.get(args[0], [])
          and all(size.isdecimal() and int(size) for size in args[2:])):
        n = int(args[2]) if args[2:] else None
        print(json.dumps(measure(args[0], args[1], n, os.environ.get("PEERS_SHOT"))))
    else:
        offers = [f"{peer}: {' '.join(names)}" for peer, names in WORKLOADS.items()]
        sys.exit("\n".join([__doc__, *offers]))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Failure as failure:
        sys.exit(f"run.py: {failure}")
