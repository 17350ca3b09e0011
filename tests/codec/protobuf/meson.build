sources = ['test_wire.cpp']
