"""A load test that sends nothing. Each user reports the same requests once, so every figure is known beforehand."""

from locust import User, constant, task

# Method, name, milliseconds, bytes and error.
_REQUESTS = [
    ("GET", "/basket", 45, 812, None),
    ("GET", "/basket", 45, 812, None),
    ("GET", "/catalogue", 23, 5120, None),
    ("GET", "/catalogue", 27, 5120, None),
    ("GET", "/catalogue", 29, 5120, None),
    ("GET", "/catalogue", 31, 5120, None),
    ("POST", "/checkout", 88, 264, None),
    ("POST", "/checkout", 96, 264, RuntimeError("card declined")),
    ("POST", "/checkout", 96, 264, RuntimeError("card declined")),
]


class Shopper(User):
    host = "http://shop.test"
    wait_time = constant(3600)

    @task
    def shop(self) -> None:
        for method, name, milliseconds, size, error in _REQUESTS:
            self.environment.events.request.fire(
                request_type=method,
                name=name,
                response_time=milliseconds,
                response_length=size,
                exception=error,
                context={},
            )
        raise LookupError("no voucher for this basket")
