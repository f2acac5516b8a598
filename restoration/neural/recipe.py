"""The settings of a training run."""

from dataclasses import dataclass

NET_USES = ("none", "replace", "inject")


@dataclass(frozen=True)
class Recipe:
    epochs: int = 14  # of task-adaptive pretraining, on inscriptions
    dapt_epochs: int = 0  # of domain-adaptive pretraining, on pre-Qin texts
    dapt_graphs: int = 0  # train on a sample of this size; 0 means all
    net: str = "inject"
    injected: float = 0.05  # the share of graphs with variants that are swapped for one
    masked: float = 0.28
    spans: float = 0.1  # the chance that a graph is masked together with the one before it
    unpunctuated: float = 0.2  # the share of lines shown without their punctuation
    frozen_layers: int = 6
    dapt_frozen_layers: int = 6
    learning_rate: float = 1.5e-4
    graph_learning_rate: float = 8e-4  # for the weights that belong to one graph, which are seldom updated
    weight_decay: float = 0.01
    dropout: float = 0.0
    batch_tokens: int = 384
    batch_lines: int = 64
    held_out: float = 0.06  # lines kept from the encoder, on which members are weighed and calibrated
    combine: bool = True  # with the counts and the closest inscriptions; otherwise the encoder alone
    seed: int = 0


PRESETS = {
    "default": Recipe(),
    "paper": Recipe(
        epochs=3,
        dapt_epochs=1,
        injected=0.15,
        masked=0.15,
        spans=0.0,
        unpunctuated=0.0,
        frozen_layers=0,
        learning_rate=5e-5,
        graph_learning_rate=5e-5,
        dropout=0.1,
        batch_tokens=4096,
        batch_lines=8,
        held_out=0.0,
        combine=False,
    ),
    "counts": Recipe(epochs=0),
}
