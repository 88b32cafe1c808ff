"""The two RQ queues. A job holds only a lease and the ids of its addresses, and Redis keeps nothing of it after."""

from uuid import UUID

from redis import Redis, RedisError
from rq import Queue
from rq.serializers import JSONSerializer

from ingest.errors import NewsrakeError

BATCH = 32
JOB = "worker.fetching.job.process"


def connect(url: str) -> Redis:
    try:
        redis = Redis.from_url(url, socket_connect_timeout=5, socket_timeout=30, retry=None)
        redis.ping()
    except (RedisError, ValueError) as error:
        raise NewsrakeError(f"cannot reach Redis: {error}") from None
    return redis


class Queues:
    def __init__(self, redis: Redis, installation: str) -> None:
        self.redis = redis
        self.fresh, self.backlog = (
            Queue(f"newsrake-{installation[:8]}-{name}", redis, serializer=JSONSerializer)
            for name in ("fresh", "backlog")
        )

    def lengths(self) -> list[int]:
        with self.redis.pipeline(transaction=False) as pipe:
            pipe.llen(self.fresh.key)
            pipe.llen(self.backlog.key)
            return list(pipe.execute())

    @staticmethod
    def send(queue: Queue, lease: UUID, ids: list[int]) -> None:
        # A job has no time limit: each download and each page has its own.
        jobs = [
            Queue.prepare_data(
                JOB, (str(lease), ids[at : at + BATCH]), timeout=-1, result_ttl=0, failure_ttl=60, description=""
            )
            for at in range(0, len(ids), BATCH)
        ]
        if jobs:
            queue.enqueue_many(jobs)
