from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "corpus.search"

    def ready(self) -> None:
        from corpus.search.indexing import follow_changes
        from corpus.signals import texts_changed

        texts_changed.connect(follow_changes)
