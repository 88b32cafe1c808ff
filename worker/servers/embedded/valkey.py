"""The embedded Valkey. It saves nothing: PostgreSQL has the truth, and the dispatcher refills the queues."""

import signal
from urllib.parse import quote

from worker.servers.embedded.daemon import Daemon
from worker.servers.embedded.programs import install


class Valkey(Daemon):
    name, pid_file, stop_signal = "valkey", "valkey.pid", signal.SIGTERM

    def url(self) -> str:
        return f"unix://{quote(str(self.places.socket_folder(self.name)))}/valkey.sock"

    def command(self) -> list[str]:
        self.places.folder(self.name)
        listening = ["--port", "0", "--unixsocket", "valkey.sock", "--unixsocketperm", "700"]
        quiet = ["--save", "", "--loglevel", "warning", "--locale-collate", "C"]
        return [str(install(self.places.cache) / "valkey-server"), *listening, *quiet, "--pidfile", self.pid_file]

    def answers(self) -> bool:
        from redis import Redis, RedisError

        try:
            with Redis.from_url(self.url(), socket_timeout=5, retry=None) as client:
                return bool(client.ping())
        except RedisError:
            return False
