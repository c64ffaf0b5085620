import json

import networkx as nx

from idpcs.graph.queries import export

CATALOGUE = 'msgid "Collect all the berries"\nmsgstr "收集所有漿果"\n'


def test_the_json_loads_in_networkx_with_kinds_paths_and_lines(tower):
    tower.write({"zh.po": CATALOGUE, "odd.gd": 'const A = preload("res://gone.gd")\n'})
    graph = nx.node_link_graph(json.loads(json.dumps(export.node_link(*export.everything(tower.graph)))))
    assert all("kind" in fields for fields in graph.nodes.values())
    bounce = "res://player/player.gd#function:bounce"
    assert graph.nodes[bounce] == {
        "kind": "function",
        "name": "bounce",
        "path": "res://player/player.gd",
        "line": 19,
    }
    call = graph.edges["res://levels/level.gd#function:spring", bounce, 0]
    assert call == {"kind": "calls", "status": "resolved", "file": "res://levels/level.gd", "line": 7}
    assert graph.has_edge("system:player", "res://player/player.tscn")
    assert graph.has_edge("res://ui/hud.tscn#node:Look", "message:Collect all the berries")
    assert graph.nodes["broken:res://gone.gd"] == {"kind": "broken", "name": "res://gone.gd"}


def test_the_overview_has_files_and_a_close_up_has_the_neighbours(tower):
    elements, edges = export.overview(tower.graph)
    assert all(element.id == element.path for element in elements)
    assert ("res://levels/level.tscn", "res://ui/hud.tscn", "instantiates") in [edge[:3] for edge in edges]
    elements, _ = export.around(tower.graph, "res://levels/level.gd#function:start", 1)
    assert {element.name for element in elements} == {"start", "spring", "level.gd"}


def test_names_stay_text_in_mermaid_and_a_large_drawing_is_cut(tower):
    tower.write({'a"] --> <b> 圖.gd': "extends Player\n"})
    assert '["script: a#34;#93; --#62; #60;b#62; 圖.gd"]' in export.mermaid(*export.overview(tower.graph))
    tower.write({f"many/{number}.gd": "extends Player\n" for number in range(520)})
    drawing = export.mermaid(*export.overview(tower.graph))
    assert drawing.count("-->") == export.MOST_DRAWN_EDGES
    assert "more: draw around one element" in drawing
