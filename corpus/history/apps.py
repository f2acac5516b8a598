from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class HistoryConfig(AppConfig):
    name = "corpus.history"

    def ready(self) -> None:
        from common.commands import database_ready
        from corpus.history.stamps import add_triggers, drop_triggers, restore_triggers

        pre_migrate.connect(drop_triggers, sender=self)
        post_migrate.connect(add_triggers, sender=self)
        database_ready.connect(restore_triggers)
