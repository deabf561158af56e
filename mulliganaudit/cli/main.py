"""The entry point. It imports nothing until it can catch Ctrl-C."""


def main() -> None:
    try:
        from ..stopping import ending_on_signals

        with ending_on_signals():
            from .process import run_app

            run_app()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
