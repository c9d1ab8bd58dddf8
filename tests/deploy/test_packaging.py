"""What `cmake --install` and the .deb deliver, used from outside the checkout."""

import re
import shutil
from pathlib import Path

import pytest
from sightline import Engine

import harness
from commands import HIDDEN_BY_A_WALL, find_program, run

BUILD = harness.BINARY.parent


def install(folder):
    run("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def build_deb(folder):
    find_program("dpkg-shlibdeps")
    run("cpack", "-B", folder, cwd=BUILD)
    (package,) = folder.glob("sightline_*.deb")
    return package


def unpack_deb(folder):
    package = build_deb(folder)
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libmicrohttpd" in depends and "libjansson" in depends
    run("dpkg-deb", "--extract", package, folder / "root")
    return folder / "root" / "usr"


@pytest.fixture(scope="module", params=[install, unpack_deb])
def prefix(request, tmp_path_factory):
    return request.param(tmp_path_factory.mktemp("prefix"))


@pytest.fixture
def consumer(tmp_path):
    return shutil.copytree(Path(__file__).with_name("consumer"), tmp_path / "consumer")


def test_the_daemon_serves(prefix, monkeypatch, tmp_path):
    monkeypatch.setattr(harness, "BINARY", prefix / "bin" / "sightline")
    monkeypatch.chdir(tmp_path)
    daemon = harness.Daemon()
    try:
        assert daemon.client().ask("/visible", HIDDEN_BY_A_WALL)["reason"] == "wall"
    finally:
        daemon.stop()


def test_the_manual_unit_and_licence_are_there(prefix):
    assert ".TH SIGHTLINE 1" in (prefix / "share/man/man1/sightline.1").read_text()
    assert "ExecStart=sightline" in (prefix / "lib/systemd/system/sightline.service").read_text()
    assert "MIT License" in (prefix / "share/doc/sightline/copyright").read_text()


@pytest.mark.parametrize("compiler", ["cc -std=c17", "c++ -x c++"])
def test_a_program_links_through_pkg_config(prefix, consumer, compiler):
    (description,) = prefix.rglob("sightline.pc")
    flags = run("pkg-config", "--cflags", "--libs", "sightline",
                env={"PKG_CONFIG_PATH": str(description.parent)})
    assert str(harness.ROOT) not in flags
    run(*compiler.split(), "-Wall", "-Werror", "main.c", *flags.split(), cwd=consumer)
    assert run(consumer / "a.out") == "0 1\n"


def test_the_program_in_the_manual_prints_what_the_manual_says(prefix, tmp_path):
    page = (harness.ROOT / "docs/library.md").read_text()
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S))
    (tmp_path / "game.c").write_text(blocks["c"])
    (description,) = prefix.rglob("sightline.pc")
    run("sh", "-c", blocks["sh"], env={"PKG_CONFIG_PATH": str(description.parent)}, cwd=tmp_path)
    assert run(tmp_path / "a.out") == blocks["text"]


def test_a_program_links_through_cmake(prefix, consumer):
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=consumer)
    run("cmake", "--build", "build", cwd=consumer)
    assert run(consumer / "build" / "consumer") == "0 1\n"


def test_every_symbol_of_the_library_has_the_prefix(prefix):
    (library,) = prefix.rglob("libsightline.a")
    lines = run("nm", "--extern-only", "--defined-only", library).splitlines()
    symbols = [words[2] for words in map(str.split, lines) if len(words) == 3]
    assert "sl_visible" in symbols
    assert [symbol for symbol in symbols if not symbol.startswith(("sl_", "SL_"))] == []


def test_the_engine_is_there(prefix):
    (library,) = prefix.rglob("libsightline-engine.so.1")
    assert Engine(library=library).visible(HIDDEN_BY_A_WALL)["reason"] == "wall"
    assert (prefix / "include/sightline/engine.h").is_file()
    assert (library.parent / "pkgconfig/sightline-engine.pc").is_file()


def test_the_library_exports_only_what_its_headers_declare(prefix):
    (library,) = prefix.rglob("libsightline.a")
    symbols = run("readelf", "--syms", "--wide", library)
    exported, hidden = (set(re.findall(rf"GLOBAL {visibility} +\d+ (\w+)", symbols))
                        for visibility in ("DEFAULT", "HIDDEN"))
    headers = "".join(header.read_text() for header in prefix.glob("include/sightline/*.h"))
    declared = set(re.findall(r"\w+", re.sub(r"/\*.*?\*/", "", headers, flags=re.DOTALL)))
    assert "sl_visible" in exported and exported <= declared
    assert hidden and not hidden & declared


@pytest.mark.slow
def test_the_library_can_be_shared(consumer, tmp_path):
    run(harness.ROOT / "deploy" / "build", tmp_path / "build", "-DBUILD_SHARED_LIBS=ON",
        "-DSIGHTLINE_DAEMON=OFF", "-DCMAKE_BUILD_TYPE=None")
    run("cmake", "--install", tmp_path / "build", "--prefix", tmp_path / "prefix")
    test_a_program_links_through_cmake(tmp_path / "prefix", consumer)
    assert "[libsightline.so." in run("readelf", "--dynamic", consumer / "build" / "consumer")
