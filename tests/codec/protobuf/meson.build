sources = ['test_wire.cpp']
comparisons = ['binary', 'binary binary']
