"""Presses Tab in real shells, and reads the man page as man shows it.

Usage: completions.py PHONG
"""

import os
import pty
import re
import select
import subprocess
import sys
import tempfile
from pathlib import Path

# What is typed before Tab, and the line after it.
CASES = {
    "phong ren": "phong render",
    "phong render --shadi": "phong render --shading",
    "phong render --shading gou": "phong render --shading gouraud",
    "phong render --cull=b": "phong render --cull=back",
    "phong render --shadows=of": "phong render --shadows=off",
    "phong render --shadows pa": "phong render --shadows part.stl",
    "phong render --size pa": "phong render --size pa",
    "phong render --asset-root p": "phong render --asset-root pictures",
    "phong render -o pa": "phong render -o part.stl",
    "phong info --js": "phong info --json",
    "phong render --js": "phong render --js",
    "phong batch --skip": "phong batch --skip-failed",
    "phong --generate z": "phong --generate zsh",
}


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_until(terminal, pattern):
    shown = ""
    while not (found := re.search(pattern, shown)):
        assert select.select([terminal], [], [], 30)[0], shown
        shown += os.read(terminal, 4096).decode()
    return found


def type_lines(shell, setup):
    """Gives each line as the shell has completed it. No line is typed before its prompt."""
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(shell[0], shell, {**os.environ, "TERM": "dumb", "HOME": str(Path.cwd())})
    os.write(terminal, f'{setup}; PS1=rea\'\'dy; phong() {{ echo "<"phong $*">"; }}\n'.encode())
    read_until(terminal, "ready")
    for typed in CASES:
        os.write(terminal, f"{typed}\t\n".encode())
        yield read_until(terminal, r"(?s)<(phong .*?)>.*ready")[1]
    os.close(terminal)
    os.waitpid(child, 0)


def ask_fish():
    """fish also offers options that merely hold the letters, after those that start with them."""
    for typed in CASES:
        before, word = typed.rsplit(" ", 1)
        offers = run("fish", "--no-config", "-c", f"source fish; complete -C '{typed}'")
        fitting = [line.split("\t")[0] for line in offers.splitlines() if line.startswith(word)]
        yield f"{before} {min(fitting, key=len, default=word)}"


def check_shells(phong):
    Path("pictures").mkdir()
    Path("part.stl").touch()
    for kind, name in ("bash", "bash"), ("zsh", "_phong"), ("fish", "fish"):
        Path(name).write_text(run(phong, "--generate", kind))
    for name, lines in {
        "bash": type_lines(["bash", "--norc"], "source ./bash"),
        "zsh": type_lines(["zsh", "-f"], "fpath+=$PWD; autoload compinit; compinit -u -D"),
        "fish": ask_fish(),
    }.items():
        completed = [line.rstrip("/=") for line in lines]
        assert completed == list(CASES.values()), (name, completed)


def check_man_page(phong):
    """It holds every line that --help has for an option."""
    Path("phong.1").write_text(run(phong, "--generate", "man"))
    result = subprocess.run(
        ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "phong.1"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not result.stderr, result.stderr
    page = " ".join(result.stdout.split())
    for command in "render", "info", "batch", "explain":
        lines = re.findall(r"^  -.*(?:\n {30,}.*)?", run(phong, command, "--help"), re.MULTILINE)
        assert len(lines) > 5
        for line in lines:
            assert " ".join(line.split()) in page, line


if __name__ == "__main__":
    program = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check_man_page(program)
        check_shells(program)
