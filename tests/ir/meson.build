sources = ['test_graph.cpp']
