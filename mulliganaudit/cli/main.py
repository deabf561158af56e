"""The entry point. It imports nothing until it can catch Ctrl-C."""


def main() -> None:
    try:
        from ..stopping import ending_on_signals

        with ending_on_signals():
            from .process import run_app

            run_app()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def __getattr__(name: str) -> object:
    """``app``, for those who run or list the commands in their own process."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .app import app

    return app
