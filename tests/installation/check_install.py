"""Install Youin in a clean venv outside the checkout, and use it offline. The arguments go to `pip install`."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.server import Client, wait_for

FACTOR = "半導体製造装置の受注が好調に推移したことにより、売上高は増加しました。"
# Every Python process of the venv loads this. It notes and stops any attempt to go beyond the loopback.
OFFLINE = """
import sys
def refuse(event, arguments):
    address = arguments[1] if event == "socket.connect" else arguments if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in (None, "127.0.0.1", "::1", "localhost"):
        with open({log!r}, "a") as log:
            print(address, file=log)
        raise OSError("offline")
sys.addaudithook(refuse)
"""


def fetch(url):
    with build_opener(ProxyHandler({})).open(url) as response:
        return response.read().decode()


def check_extract(youin, folder):
    (folder / "note.txt").write_text(f"{FACTOR}次回は来月に訪問する予定です。", "utf-8")
    rows = subprocess.check_output([youin, "extract", "note.txt"]).splitlines()
    assert [json.loads(row)["text"] for row in rows] == [FACTOR], rows


def check_pages(url):
    page = fetch(url)
    assert "招待リンク" in page, page  # Youin's own catalogue, not Django's.
    assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
    assert {Path(asset).suffix for asset in assets} >= {".css", ".js"}, assets
    assert all(fetch(url + asset) for asset in assets)


def check_demo(client):
    (project,) = client.get("projects/")["results"]
    path = f"projects/{project['id']}/"
    assert client.post(path + "next/")[0]["company"].startswith("【架空】")
    assert client.get(path + "guideline/")["markdown"]
    assert any(row["down"] for row in client.get(path + "drivers/"))
    client.finish(client.post(path + "extractions/"))  # By the workers, this time.


def check_serve(youin, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [youin, "serve", "--demo", "--port", str(port)], stdout=output, stderr=output
        )
    try:
        wait_for(lambda: "/join/" in log.read_text() or server.poll() is not None)
        assert server.poll() is None, log.read_text()
        check_pages(f"http://127.0.0.1:{port}")
        check_demo(Client(port, subprocess.check_output([youin, "token", "a", "--admin"], text=True).strip()))
        assert Path(subprocess.check_output([youin, "backup", folder], text=True).strip()).is_file()
    finally:
        server.send_signal(signal.SIGINT)
        server.wait(60)
    assert "Traceback" not in log.read_text(), log.read_text()


def main(arguments):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "venv", with_pip=True)
        for variable in [
            variable for variable in os.environ if variable.startswith(("YOUIN_", "PYTHON", "DJANGO_"))
        ]:
            del os.environ[variable]
        subprocess.run(
            [folder / "venv/bin/pip", "install", "--quiet", "--no-compile", *arguments], check=True
        )
        (packages,) = folder.glob("venv/lib/python*/site-packages")
        (packages / "offline.py").write_text(OFFLINE.format(log=str(attempts := folder / "attempts")))
        (packages / "offline.pth").write_text("import offline\n")

        os.chdir(folder)
        os.environ["YOUIN_DATA_DIR"] = str(folder / "data")
        check_extract(folder / "venv/bin/youin", folder)
        check_serve(folder / "venv/bin/youin", folder)
        assert not attempts.exists(), f"It tried to reach {attempts.read_text()}"
    print("The installed Youin extracts, serves its demo and backs up, offline.")


if __name__ == "__main__":
    main(sys.argv[1:])
