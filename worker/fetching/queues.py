"""The two RQ queues. A job holds only a lease and the ids of its addresses, and Redis keeps nothing of it after."""

from contextlib import suppress
from uuid import UUID

from redis import AuthenticationError, Redis, RedisError, ResponseError
from rq import Queue
from rq.serializers import JSONSerializer
from rq.suspension import is_suspended

from ingest.errors import NewsrakeError
from worker.servers.waiting import UnreachableError

BATCH = 32
JOB = "worker.fetching.job.process"
ANSWER_SECONDS = 30
"""Longer than a worker waits for a job. RQ raises a shorter limit only for connections that it opens itself."""


def connect(url: str) -> Redis:
    try:
        redis = Redis.from_url(url, socket_connect_timeout=5, socket_timeout=ANSWER_SECONDS, retry=None)
        redis.ping()
        with suppress(ResponseError):  # A user who may not ask is given the benefit of the doubt.
            if redis.info("cluster").get("cluster_enabled"):
                raise NewsrakeError("Redis is in cluster mode, which RQ cannot use; name a single server in redis_url")
    except (AuthenticationError, ResponseError, ValueError) as error:
        raise NewsrakeError(f"cannot use Redis: {error}") from None
    except RedisError as error:
        raise UnreachableError(f"cannot reach Redis: {error}") from None
    return redis


def refuse_if_suspended(redis: Redis) -> None:
    """RQ's switch is one for the whole Redis database, so another application may have thrown it."""
    if is_suspended(redis):
        raise NewsrakeError(
            "`rq suspend` has stopped all workers on this Redis database; run `rq resume`, "
            "or give newsrake a database number of its own in redis_url"
        )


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
