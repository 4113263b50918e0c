"""OpenEssayist's key words: the central lemmas in the graph of adjacent content words."""

import numpy as np

from secondreader.arrays import Floats, Ints
from secondreader.feedback.content import Content
from secondreader.groups import Groups

DAMPING = 0.85
ITERATIONS = 50
LARGEST_GRAPH = 1500  # betweenness takes nodes × edges, so it sees only the best-linked lemmas


def adjacent_terms(content: Content) -> tuple[Ints, Ints]:
    """The graph's edges: terms that follow each other in a sentence, once stop words are gone."""
    tokens = np.flatnonzero(content.term_of >= 0)
    terms, sentences = content.term_of[tokens], content.document.sentence_of[tokens]
    linked = (sentences[:-1] == sentences[1:]) & (terms[:-1] != terms[1:])
    pairs = np.sort([terms[:-1][linked], terms[1:][linked]], axis=0)
    width = max(len(content.terms), 1)
    return np.divmod(np.unique(pairs[0] * width + pairs[1]), width)


def pagerank(content: Content) -> Floats:
    first, second = adjacent_terms(content)
    sources, targets = np.concatenate([first, second]), np.concatenate([second, first])
    size = len(content.terms)
    shares = DAMPING / np.bincount(sources, minlength=size)[sources]
    ranks: Floats = np.ones(size)
    for _ in range(ITERATIONS):
        ranks = np.asarray(1 - DAMPING + np.bincount(targets, ranks[sources] * shares, size))
    return ranks


def betweenness(content: Content) -> Floats:
    import rustworkx

    edges = np.column_stack(adjacent_terms(content))
    degrees = np.bincount(edges.ravel(), minlength=len(content.terms))
    nodes = np.argsort(-degrees, kind="stable")[:LARGEST_GRAPH]
    node_of = np.full(len(degrees), -1)
    node_of[nodes] = np.arange(len(nodes))
    edges = node_of[edges]

    graph: rustworkx.PyGraph[int, None] = rustworkx.PyGraph()
    graph.add_nodes_from(nodes.tolist())
    graph.add_edges_from_no_data([(a, b) for a, b in edges[edges.min(axis=1) >= 0].tolist()])
    # On one thread, so that the sums are always taken in the same order.
    centrality = rustworkx.graph_betweenness_centrality(
        graph, normalized=False, parallel_threshold=LARGEST_GRAPH + 1
    )
    scores = np.zeros(len(degrees))
    scores[nodes] = [centrality[node] for node in range(len(nodes))]
    return scores + 1e-6 * content.counts  # which orders the many that lie on no path


CENTRALITIES = {"betweenness": betweenness, "pagerank": pagerank}


def elbows(descending: Floats, groups: Groups) -> Ints:
    """How many scores precede each bend: the point furthest below the line from first to last."""
    rows = np.arange(len(descending))
    first, last = descending[rows - groups.places], descending[rows + groups.remaining]
    below = (
        first
        + groups.places / groups.spread(np.maximum(groups.sizes - 1, 1)) * (last - first)
        - descending
    )
    bends = groups.sizes.copy()
    bends[groups.sizes > 0] = groups.places[groups.best(below)]
    return np.where(groups.maxima(below) > 1e-9, bends, groups.sizes)
