from math import inf

graph = {
    "A": {"B": 7, "C": 2},
    "B": {"A": 7, "C": 3, "D": 2},
    "C": {"A": 2, "B": 3, "E": 9},
    "D": {"B": 2, "E": 1, "F": 8},
    "E": {"C": 9, "D": 1, "F": 4},
    "F": {"D": 8, "E": 4},
}
dist = dict.fromkeys(graph, inf)
dist["A"] = 0
prev, todo = {}, list(graph)
while todo:
    u = min(todo, key=dist.get)
    todo.remove(u)
    for v, w in graph[u].items():
        if dist[u] + w < dist[v]:
            dist[v] = dist[u] + w
            prev[v] = u
