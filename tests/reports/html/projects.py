"""Small rankings whose shape the tests know."""

from tests.reports import samples

PHONE = (360, 740)
HOME = "https://github.com/example/fetcher"
BLOB = f"{HOME}/blob/{samples.REVISION}"


def ranking(*spots, **fields):
    """From each function's path, name, score and lines."""
    functions = (
        samples.function(
            rank, path=path, name=name, score=score, metrics=samples.metrics(lines - 9)
        )
        for rank, (path, name, score, lines) in enumerate(spots, 1)
    )
    return samples.report(functions, **fields)


def fetcher(**fields):
    return ranking(
        ("lib/net/tls.c", "handshake", 0.7, 100),
        ("lib/net/tls.c", "verify", 0.2, 100),
        ("lib/net/socket.c", "connect", 0.1, 100),
        ("lib/url.c", "parse", 0.05, 300),
        ("tool.c", "main", 0.01, 200),
        **fields,
    )
