from restoration.inscriptions.engine.drawing import relations
from restoration.inscriptions.engine.glyphnet import Edge, GlyphNet


def test_clusters_do_not_follow_chains_and_a_reversible_pair_makes_one():
    net = GlyphNet(Edge(*pair) for pair in ["每敏", "敏誨", "令命", "命令"])
    assert sorted("".join(sorted(forms)) for forms in net.clusters.values()) == ["令命", "敏每", "敏誨"]
    assert net.variants("每") == ["敏"]
    assert net.anchor("令") == net.anchor("命")


def test_a_pair_is_reversible_only_in_the_era_that_gives_it_both_ways():
    edges = [Edge("乍", "作", "shang"), Edge("作", "乍", "shang"), Edge("乍", "作", "western-zhou")]
    assert [(row["reversible"], row["eras"]) for row in relations(edges)] == [
        (True, ["shang"]),
        (False, ["western-zhou"]),
    ]
