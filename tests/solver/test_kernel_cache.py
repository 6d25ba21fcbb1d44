import os
import subprocess
import sys

PROGRAM = """
from solver.policy.jit import kernel

@kernel
def doubled(number):
    return 2 * number

print(doubled(21), "loaded" if doubled.stats.cache_hits else "compiled")
"""


def test_emptied_files_in_the_cache_are_compiled_again(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run():
        environment = os.environ | {"SETWISE_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, tmp_path / "program.py"], env=environment, text=True).strip()

    assert run() == "42 compiled"
    for file in (tmp_path / "cache").rglob("*.nb?"):
        file.write_bytes(b"")
    assert [run(), run()] == ["42 compiled", "42 loaded"]
