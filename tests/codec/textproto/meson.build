sources = ['test_textproto.cpp']
