"""The yardstick: one route that writes its request durably to a file, on the same Flask and waitress."""

import secrets
import sys
from pathlib import Path

from flask import Flask, request

from grader.common.storage import write_whole
from grader.web.server import LOOPBACK, Server

app = Flask(__name__)


@app.post("/")
def keep() -> dict[str, str]:
    name = secrets.token_hex(8)
    write_whole(Path(sys.argv[2], name), request.get_data(), durable=True)
    return {"receipt": name}


if __name__ == "__main__":  # It is called as `grader serve` is.
    server = Server(app, LOOPBACK, 0)
    print(server.address, flush=True)
    server.run()
