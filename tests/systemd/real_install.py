"""The installer in a scratch Debian root, with the real apt, useradd and pip. It is too slow for CI.

    sudo python3 -m tests.systemd.real_install bookworm|trixie [amd64|arm64] [fresh|upgrade]...

It needs mmdebstrap, and for another architecture qemu-user-static and Linux 6.7. It installs what is committed.
All of it happens in namespaces of its own, so that its mounts and its emulator are not the machine's.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE = "7917b04"
HERE = Path(__file__).parent


def main(suite, architecture="amd64", *runs):
    with tempfile.TemporaryDirectory(prefix="letterbox-root-", dir="/var/tmp") as scratch:
        for name, commit in (("release", RELEASE), ("today", "HEAD")):
            archive = [
                "git",
                "-c",
                "safe.directory=*",
                "archive",
                f"--prefix={name}/",
                f"-o{scratch}/{name}.tar",
                commit,
            ]
            subprocess.run(archive, cwd=HERE.parents[1], check=True)
        script = [HERE / "in_scratch_root.sh", scratch, suite, architecture, *(runs or ("fresh", "upgrade"))]
        command = [
            "unshare",
            "--user",
            "sh",
            "-c",
            'echo; read -r _; exec unshare --mount --pid --fork bash "$@" >&2',
            "-",
        ]
        with subprocess.Popen([*command, *script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as inside:
            inside.stdout.readline()
            for users in ("uid_map", "gid_map"):
                Path(f"/proc/{inside.pid}/{users}").write_text("0 0 65536")
            inside.communicate(b"\n")
    return inside.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
