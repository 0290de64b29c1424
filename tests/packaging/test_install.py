"""What `cmake --install` and CPack give."""

import dataclasses
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BINARY

BUILD = BINARY.parent

pytestmark = pytest.mark.plain_build


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(binary, tmp_path_factory):
    if not (BUILD / "cmake_install.cmake").is_file():
        pytest.skip(f"{BINARY} is not in a build folder")
    folder = tmp_path_factory.mktemp("prefix")
    output("cmake", "--install", BUILD, "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def options(binary):
    """Those that each command's help lists."""
    commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", output(binary, "--help"), re.MULTILINE)
    assert len(commands) > 20
    listed = re.compile(r"^  (?:-\w, )?(--[a-z-]+)", re.MULTILINE)
    return {command: set(listed.findall(output(binary, command, "--help"))) for command in commands}


def test_the_installed_program_needs_nothing_from_the_checkout(ttops, db, prefix):
    installed = dataclasses.replace(ttops.on(db), binary=prefix / "bin" / "ttops")
    samples = prefix / "share" / "doc" / "ttops" / "fixtures"
    installed("load", samples / "demo.json")
    installed("verify", samples / "demo.json")
    installed("load-results", samples / "results")
    installed("report", "report.html")
    assert len(installed("query", "most-executed", "limit=3", "--json").json()) == 3
    assert "<script" in Path("report.html").read_text(encoding="utf-8")
    assert (prefix / "lib" / "udev" / "rules.d" / "70-ttops-coral.rules").is_file()


def test_the_man_page_has_every_command_and_option_and_no_warning(prefix, options):
    command = ["man", "--warnings=w", "--local-file", prefix / "share" / "man" / "man1" / "ttops.1.gz"]
    result = subprocess.run(command, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin", "MANWIDTH": "200"})
    assert (result.returncode, result.stderr) == (0, "")
    sections = dict(re.findall(r"^   ttops ([a-z-]+)(.*?)(?=^ {0,3}\S)", result.stdout, re.MULTILINE | re.DOTALL))
    assert sections.keys() == options.keys()
    for name, text in sections.items():
        assert options[name] - {"--json", "--db", "--schema"} <= set(re.findall(r"--[a-z-]+", text))


def bash_offers(prefix, *words):
    script = 'source "$0"; COMP_WORDS=(ttops "$@"); COMP_CWORD=$#; _ttops; printf "%s\\n" "${COMPREPLY[@]}"'
    return set(output("bash", "-c", script, prefix / "share/bash-completion/completions/ttops", *words).splitlines())


# Types a line and a tab into an interactive zsh, and prints each match that its completion adds.
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -D -u; comppostfuncs=(exit)"
zpty -w shell 'compadd() {
    [[ ${@[1,(i)(-|--)]} == *-[OAD]\ * ]] && { builtin compadd "$@"; return }
    local -a hits; builtin compadd -O hits "$@"; local hit; for hit in $hits; print -r "<""<$hit>>"
    builtin compadd "$@" }'
zpty -w -n shell "$2"$'\t'
zpty -r shell
"""


def zsh_offers(prefix, *words):
    line = " ".join(("ttops", *words))
    typed = output("zsh", "-fc", ZSH, "zsh", prefix / "share/zsh/site-functions", line, timeout=60)
    return set(re.findall("<<(.*?)>>", typed))


@pytest.mark.parametrize("offers", [bash_offers, zsh_offers])
def test_completion(prefix, options, offers, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trace.json").touch()
    assert offers(prefix, "reconstruct-") == {name for name in options if name.startswith("reconstruct-")}
    assert offers(prefix, "correlate", "--") == options["correlate"] | {"--help"}
    assert offers(prefix, "db", "st") == {"status", "stop"}
    assert offers(prefix, "query", "most") == {"most-executed"}
    assert offers(prefix, "load", "tr") == {"trace.json"}
    assert offers(prefix, "load", "--machine-info", "pr") == {"probe"}
    assert offers(prefix, "load", "--sha", "tr") <= {""}


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")
def test_the_debian_package_names_what_it_needs(prefix, tmp_path):
    output("cpack", "-B", tmp_path, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip", cwd=BUILD)
    (package,) = tmp_path.glob("ttops_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    for name in "libpq5", "libyajl2", "libssl3", "libyaml-0-2", "libzstd1", "zlib1g", "postgresql":
        assert name in depends
    contents = output("dpkg-deb", "--contents", package)
    for path in "bin/ttops", "share/man/man1/ttops.1.gz", "share/zsh/vendor-completions/_ttops":
        assert f" ./usr/{path}\n" in contents
