from django.apps import AppConfig


class JiaokanConfig(AppConfig):
    name = "jiaokan"

    def ready(self) -> None:
        from jiaokan import celery  # noqa: F401
